#include "profile/profile.h"
#include "support/fixes.h"
#include "support/paths.h"
#include "support/test.h"

using namespace clyde;
using namespace clyde::test;

namespace {

/// `body` starts on line 4.
std::string profiledKernel(const QString& body)
{
    return "kernel void k(global const float* x, global float* y, int n)\n{\n    int i = get_global_id(0), l = "
           "get_local_id(0);\n" +
           body.toStdString() + "\n}\n";
}

std::string profiledLaunch(const QString& sizes = "global = 16384, local = 256")
{
    return "format = 1\nsources = 'k.cl'\nparams.n = 16384\nbuffers.x = { type = 'float', shape = 524288, random = [0, "
           "1] }\n"
           "buffers.y = { type = 'float', shape = 524288, fill = 0 }\nsteps = [{ kernel = 'k', " +
           sizes.toStdString() + " }]\n";
}

/// "uncoalesced:4 bank-conflict:7 "
std::string summaryOf(const Profile& profile)
{
    std::string text;
    for (const Advice& advice : profile.advice)
        text += fmt::format("{}:{} ", nameOf(advice.cause), advice.finding.location.line);
    return text;
}

constexpr auto columnsOfTile =
    "local float t[32][32];\nfor (int k = 0; k < 4; ++k) t[l / 32 + 8 * k][l % 32] = x[i];\n"
    "barrier(CLK_LOCAL_MEM_FENCE);\nfloat sum = 0;\nfor (int k = 0; k < 32; ++k) sum += t[l % 32][k];\ny[i] = sum;";

} // namespace

class ProfileTest : public QObject {
    Q_OBJECT

    ScratchFolder m_folder;
    Session m_session;

    Profile profileOf(const std::string& source, const std::string& experiment = profiledLaunch())
    {
        m_folder.write("k.cl", source);
        const ProfileReport profiled =
            profileExperiment(m_session, {.files = {m_folder.write("k.toml", experiment)}, .device = "simulator"});
        if (!profiled.profile)
            qFatal("no profile: %s", profiled.report.diagnostics.back().message.c_str());
        return *profiled.profile;
    }

private slots:
    void namesTheCauseAndNotItsCure_data()
    {
        QTest::addColumn<QString>("slow");
        QTest::addColumn<QString>("cured");
        QTest::newRow("uncoalesced:5 ") << "float sum = x[i];\ny[i] = sum + x[i * 32];"
                                        << "float sum = x[i];\ny[i] = sum + x[i + n];";
        QTest::newRow("bank-conflict:8 ") << columnsOfTile << QString(columnsOfTile).replace("[32][32]", "[32][33]");
        const QString paths = "float v = x[i];\nif (WHO & 1)\nfor (int k = 0; k < 9; ++k) v = sin(v);\nelse\nfor (int "
                              "k = 0; k < 9; ++k) v = exp(-v);\ny[i] = v;";
        QTest::newRow("divergence:5 ") << QString(paths).replace("WHO", "i") << QString(paths).replace("WHO", "i / 32");
        QTest::newRow("double-precision:4 ") << "y[i] = pow(x[i] + 1, 2.2f) * exp(x[i] * 0.3) * log(x[i] + 1.1);"
                                             << "y[i] = pow(x[i] + 1, 2.2f) * exp(x[i] * 0.3f) * log(x[i] + 1.1f);";
        const QString array = "float v[24], sum = 0;\nfor (int k = 0; k < END; ++k) v[k] = k * x[i];\nfor (int k = 0; "
                              "k < END; ++k) sum += v[23 - k];\ny[i] = sum;";
        QTest::newRow("private-array:5 ")
            << QString(array).replace("END", "n / 682") << QString(array).replace("END", "24");
        QTest::newRow("atomic-contention:4 ") << "atomic_inc((global int*)y + (int)(x[i] * 8));"
                                              << "atomic_inc((global int*)y + i);";
        const QString window =
            "local float t[512];\nTILE\nfloat sum = 0;\nfor (int k = 0; k < 100; ++k) sum += FROM;\ny[i] = sum;";
        QTest::newRow("reuse:7 ") << QString(window).replace("TILE", "").replace("FROM", "x[i + k]")
                                  << QString(window)
                                         .replace("TILE",
                                                  "t[l] = x[i]; t[l + 256] = x[i + 256]; barrier(CLK_LOCAL_MEM_FENCE);")
                                         .replace("FROM", "t[l + k]");
    }

    void namesTheCauseAndNotItsCure()
    {
        QFETCH(QString, slow);
        QFETCH(QString, cured);
        const Profile profile = profileOf(profiledKernel(slow));
        QVERIFY2(summaryOf(profile).starts_with(QTest::currentDataTag()), summaryOf(profile).c_str());
        QVERIFY(std::ranges::is_sorted(profile.advice, std::greater(), &Advice::gain) &&
                profile.advice.back().gain >= leastGain);
        QCOMPARE(
            std::ranges::count(profileOf(profiledKernel(cured)).advice, profile.advice.front().cause, &Advice::cause),
            0);
    }

    void advisesOnTheLaunch()
    {
        const std::string striding = profiledKernel("for (; i < 524288; i += get_global_size(0)) y[i] = 2 * x[i];");
        QCOMPARE(summaryOf(profileOf(striding, profiledLaunch("global = 256, local = 256"))), "small-launch:0 ");
        QCOMPARE(summaryOf(profileOf(striding, profiledLaunch("global = 524288, local = 4"))), "group-size:0 ");
        QCOMPARE(summaryOf(profileOf(striding, profiledLaunch("global = 524288, local = 256"))), "");
        const Profile large =
            profileOf(profiledKernel("y[i] = x[i];"),
                      replaceAll(profiledLaunch("global = 524288, local = 256"), "524288", "4194304"));
        QCOMPARE(summaryOf(large), "transfers:0 ");
        QCOMPARE(large.bound, Bound::Transfers);
    }

    void countsOneWholeRun()
    {
        const Profile profile = profileOf(profiledKernel("if (i < 1000)\ny[i] = 3 * x[i] + y[i];"),
                                          profiledLaunch("global = 1024, local = 64, repeat = 7"));
        QCOMPARE(profile.flops, 7 * 2000.0);
        QCOMPARE(profile.bytes, 7 * 12000.0);
        const LineCost costliest = std::ranges::max(profile.lines, {}, &LineCost::share);
        QCOMPARE(costliest.location.line, 5);
        QCOMPARE(costliest.sectors, 7 * 3 * 125.0);

        const Profile scaled =
            profileOf(profiledKernel("float4 v = x[i];\nfor (int k = 0; k < 500; ++k) v = v * v + 0.1f;\ny[i] = v.x;"),
                      profiledLaunch("global = 131072, local = 128"));
        QCOMPARE(scaled.flops, 131072.0 * 500 * 8);
        QCOMPARE(scaled.bound, Bound::Arithmetic);
    }

    void aLaterStepIsCountedOnTheDataThatItGets()
    {
        const Profile profile =
            profileOf("kernel void set(global int* n) { n[get_global_id(0)] = 10; }\n"
                      "kernel void use(global int* n, global float* y) { for (int k = 0; k < n[0]; ++k) "
                      "y[get_global_id(0)] *= 2; }",
                      "format = 1\nsources = 'k.cl'\nbuffers.n = { type = 'int', shape = 1 }\nbuffers.y = { type = "
                      "'float', shape = 64 }\n"
                      "steps = [{ kernel = 'set', global = 1, timed = false }, { kernel = 'use', global = 64 }]");
        QCOMPARE(profile.flops, 640.0);
    }

    void fixesCureWhatTheyAreFor()
    {
        const auto fixed = [this](const std::string& source) {
            const std::vector<Fix> fixes = profileOf(source).advice.at(0).finding.fixes;
            return fixes.empty() ? "no fix" : withFix(source, fixes.front());
        };
        CLYDE_VERIFY_CONTAINS(fixed(profiledKernel(columnsOfTile)), "local float t[32][32 + 1];");
        QCOMPARE(fixed(profiledKernel(columnsOfTile + QString("\ny[i] += (&t[0][0])[l];"))), "no fix");
        const std::string literals =
            fixed("#define RATE 1e-1\n" +
                  profiledKernel("y[i] = exp(x[i] * RATE) * log(x[i] + 2.) * sin(M_PI * x[i] + 0x1e + 1.5f);"));
        CLYDE_VERIFY_CONTAINS(literals, "#define RATE 1e-1f\n");
        CLYDE_VERIFY_CONTAINS(literals, "log(x[i] + 2.f) * sin(M_PI_F * x[i] + 0x1e + 1.5f);");

        const std::string narrow = profiledLaunch("global = 524288, local = 4");
        const std::string free = "kernel void k(global float* y) { y[get_global_id(0)] = 1; }";
        CLYDE_VERIFY_CONTAINS(withFix(narrow, profileOf(free, narrow).advice.at(0).finding.fixes.at(0)),
                              "local = [256] }]");
        QVERIFY(profileOf(profiledKernel("y[i] = l;"), narrow).advice.at(0).finding.fixes.empty());
    }

    void doubleDataNeedsDoubleArithmetic()
    {
        const Profile profile =
            profileOf("kernel void k(global double* y) { y[get_global_id(0)] = exp(y[get_global_id(0)] * 0.3); }",
                      replaceAll(profiledLaunch(), "'float'", "'double'"));
        QCOMPARE(summaryOf(profile), "");
    }
};

CLYDE_TEST(ProfileTest)
#include "profile_test.moc"
