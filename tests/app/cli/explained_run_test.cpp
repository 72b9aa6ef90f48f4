// A run that goes wrong names its own cause, and Check explains what is legal but surprising.

#include "base/text.h"
#include "cli.h"
#include "support/test.h"

using namespace clyde;
using namespace clyde::test;

namespace {

/// `body` is on line 4, with `i`, random inputs `x`, and `y` to write.
std::string kernelAround(const QString& body)
{
    return "kernel void k(global const float* x, global float* y, int n)\n{\n    int i = get_global_id(0);\n" +
           body.toStdString() + "\n}\n";
}

std::string launchOf(int count)
{
    return fmt::format(
        "params.n = {}\nbuffers.x = {{ type = 'float', shape = 'n', random = [0, 1] }}\n"
        "buffers.y = {{ type = 'float', shape = 'n' }}\nsteps = [{{ kernel = 'k', global = 'n', local = 64 }}]\n",
        count);
}

/// "warning on line 4: ...", a line each.
std::string findingsOf(const CliResult& result)
{
    std::string text;
    for (const auto& entry : result.json["diagnostics"].toArray())
        if (const QJsonObject found = entry.toObject(); found["file"] == "k.cl")
            text +=
                fmt::format("{} on line {}: {} {}\n", found["severity"].toString().toStdString(), found["line"].toInt(),
                            found["message"].toString().toStdString(), found["help"].toString().toStdString());
    return text;
}

CliResult checkKernel(std::string_view source, const std::string& experiment)
{
    const ScratchFolder folder;
    folder.write("k.cl", source);
    folder.write("k.toml", "format = 1\nsources = 'k.cl'\n" + experiment);
    return runClyde(folder, {"check", "k.toml", "--json"});
}

constexpr auto swappingLoop = R"(kernel void k(global const float* x, global float* y, int n)
{
    union { uint bits; float value; } seen, next;
    do {
        seen.value = *(volatile global float*)y;
        next.value = NEXT;
    } while (atomic_cmpxchg((volatile global uint*)y, seen.bits, next.bits) != seen.bits);
})";

} // namespace

class ExplainedRunTest : public QObject {
    Q_OBJECT

private slots:
    void namesWhatMadeANan_data()
    {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("finding");
        QTest::newRow("a power")
            << "float v = pow(i == 70 ? -2.0f : x[i], 0.5f);\ny[i] = 3 * v + 1;"
            << "warning on line 4: pow(-2, 0.5) makes a NaN in work-item 70, which reaches y[70] pow of a negative";
        QTest::newRow("not the one that is dropped")
            << "float a = sqrt(x[i] - 2);\nfloat b = log(i == 9 ? -1.0f : 1);\nfloat c = acos(x[i] + 2);\n"
               "y[i] = b + (isnan(a) && isnan(c) ? 0 : 1);"
            << "warning on line 5: log(-1) makes a NaN in work-item 9";
        QTest::newRow("an infinity")
            << "y[i] = 1 / (float)(i - 5);"
            << "warning on line 4: 1 / 0 makes an infinity in work-item 5, which reaches y[5] The divisor is zero";
        QTest::newRow("after an overflow") << "float e = exp(i == 3 ? 100.0f : 1);\ny[i] = e / (e + 1);"
                                           << "Before it, exp(100) made an infinity on line 4";
        QTest::newRow("one component") << "float4 v = sqrt((float4)(1, 4, i == 2 ? -9 : 9, 1));\ny[i] = dot(v, v);"
                                       << "line 4: sqrt(-9) makes a NaN in work-item 2";
        QTest::newRow("through local memory") << "local float t[64];\nt[i % 64] = log(i == 66 ? -3.0f : "
                                                 "1);\nbarrier(CLK_LOCAL_MEM_FENCE);\ny[i] = t[63 - i % 64];"
                                              << "line 5: log(-3) makes a NaN in work-item 66, which reaches y[125]";
    }

    void namesWhatMadeANan()
    {
        QFETCH(QString, body);
        QFETCH(QString, finding);
        const ScratchFolder folder;
        for (const CliResult& result : {runKernel(folder, kernelAround(body), launchOf(256), {"--device", "simulator"}),
                                        checkKernel(kernelAround(body), launchOf(256))}) {
            CLYDE_VERIFY_STATUS(result, "ok");
            CLYDE_VERIFY_CONTAINS(findingsOf(result), finding.toStdString());
            QCOMPARE(result.json["diagnostics"].toArray().size(), 1);
        }
    }

    void aNanThatWasMeantIsLeftAlone()
    {
        QCOMPARE(
            checkKernel(kernelAround("y[i] = isnan(sqrt(x[i] - 0.5f)) ? NAN : INFINITY;"), launchOf(64)).messages(),
            "");
    }

    void findsOneNanInAHugeLaunch()
    {
        const ScratchFolder folder;
        const CliResult result =
            runKernel(folder, kernelAround("y[i] = sqrt(i == 23456789 ? -x[i] : x[i]);"), launchOf(1 << 25));
        CLYDE_VERIFY_CONTAINS(findingsOf(result), "makes a NaN in work-item 23456789");
    }

    void aFailedRunNamesItsLine_data()
    {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("status");
        QTest::addColumn<QString>("finding");
        QTest::newRow("a crash") << "if (i == 77) ((global float*)(size_t)(n - 256))[1] = 1;"
                                 << "crashed"
                                 << "error on line 4: work-item 77 writes";
        QTest::newRow("an overrun") << "y[i + 1] = x[i];"
                                    << "faults-found"
                                    << "error on line 4: work-item 255 writes y[256]";
        QTest::newRow("a failed check") << "y[i] = x[i + 1];"
                                        << "check-failed"
                                        << "error on line 4: work-item 255 reads x[256]";
    }

    void aFailedRunNamesItsLine()
    {
        QFETCH(QString, body);
        QFETCH(QString, status);
        QFETCH(QString, finding);
        const ScratchFolder folder;
        const CliResult result =
            runKernel(folder, kernelAround(body), launchOf(256) + "checks = [{ buffer = 'y', formula = 'x[i]' }]");
        CLYDE_VERIFY_STATUS(result, status.toStdString());
        CLYDE_VERIFY_CONTAINS(findingsOf(result), finding.toStdString());
        QCOMPARE(result.firstError()["file"].toString(), "k.cl");
        QVERIFY(result.messages().find("Likely cause") == std::string::npos);
    }

    void aLaterStepIsCheckedOnTheDevicesData()
    {
        const ScratchFolder folder;
        const CliResult result = runKernel(
            folder, R"(kernel void count(global int* by) {
            int i = get_global_id(0), sum = 0;
            for (int k = 0; k < 300; ++k) sum += by[i] == 0;
            by[i] = sum; }
            kernel void use(global const int* by, global int* y) {
            y[get_global_id(0) + 1] = 600 / by[get_global_id(0) * 4096]; })",
            "buffers.by = { type = 'int', shape = 4194304, fill = 0 }\nbuffers.y = { type = 'int', shape = 1024 }\n"
            "steps = [{ kernel = 'count', global = 4194304, local = 64 }, { kernel = 'use', global = 1024 }]");
        CLYDE_VERIFY_CONTAINS(findingsOf(result), "error on line 6: work-item 1023 writes y[1024]");
        QVERIFY(result.messages().find("by zero") == std::string::npos);
    }

    void explainsASumThatVaries()
    {
        const auto findings = [](const char* next) {
            return findingsOf(checkKernel(replaceAll(swappingLoop, "NEXT", next),
                                          replaceAll(launchOf(128), "'n' }", "'n', fill = 0 }")));
        };
        CLYDE_VERIFY_CONTAINS(findings("seen.value + x[get_global_id(0)]"),
                              "warning on line 7: work-items add floats to y[0] in an order that varies");
        QCOMPARE(findings("fmax(seen.value, x[get_global_id(0)])"), "");
        QCOMPARE(findings("seen.value + 1"), "");
    }

    void pointsOutAnOutputThatIsNeverSet()
    {
        const auto findings = [](const char* body, const char* fill = "") {
            return findingsOf(
                checkKernel(kernelAround(body), replaceAll(launchOf(128), "'n' }", fmt::format("'n'{} }}", fill))));
        };
        for (const char* body :
             {"for (int k = 0; k < 4; ++k) y[i] += x[k];", "y[i] = y[i] - x[i];", "atomic_inc((global int*)y);"})
            CLYDE_VERIFY_CONTAINS(findings(body), "note on line 4: y is added to, but never set");
        QCOMPARE(findings("y[i] = 0; for (int k = 0; k < 4; ++k) y[i] += x[k];"), "");
        QCOMPARE(findings("y[i] = x[i] + 1;"), "");
        QCOMPARE(findings("y[i] += x[i];", ", fill = 0"), "");
    }

    void aConfigurationWithAFaultCannotWin()
    {
        const ScratchFolder folder;
        folder.write("k.toml",
                     "format = 1\nsources = 'k.cl'\ndefines.SLOW = 1\ntune.values.SLOW = [0, 1]\n" + launchOf(4096));
        folder.write("k.cl", kernelAround("float sum = min(x[i + (SLOW == 0)], 0.0f) > 1;\nfor (int k = 0; k < SLOW * "
                                          "2000; ++k) sum = sum * sum;\ny[i] = sum + 1;"));
        const CliResult result = runClyde(folder, {"tune", "k.toml"});
        CLYDE_VERIFY_CONTAINS(result.out, "Best: SLOW=1");
        CLYDE_VERIFY_CONTAINS(result.err, "faults-found for SLOW=0: work-item 4095 reads x[4096]");
    }

    void tuningKeepsWithinLocalArrays()
    {
        const ScratchFolder folder;
        folder.write("k.cl", "#define TILE 64\n" +
                                 kernelAround("local float t[TILE];\nt[get_local_id(0)] = "
                                              "x[i];\nbarrier(CLK_LOCAL_MEM_FENCE);\ny[i] = t[get_local_id(0)];"));
        folder.write("k.toml", "format = 1\nsources = 'k.cl'\n" + launchOf(4096));
        const CliResult result = runClyde(folder, {"tune", "k.toml", "--all"});
        CLYDE_VERIFY_CONTAINS(result.out, "7 configurations tried, 6 excluded");
        CLYDE_VERIFY_CONTAINS(result.err, "TILE sizes the local array t");
        CLYDE_VERIFY_CONTAINS(result.err, "TILE = [32, 64, 128]");
    }
};

CLYDE_TEST(ExplainedRunTest)
#include "explained_run_test.moc"
