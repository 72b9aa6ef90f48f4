#include "cli.h"
#include "support/test.h"
#include "verdict_cases.h"

#include <QRegularExpression>

using namespace clyde;

namespace {

/// An experiment with the define U, which is 1 as written, and 4 in a variant and in the search.
void writeTwoWays(const test::ScratchFolder& folder, const QString& source, const QString& experiment)
{
    folder.write("k.cl", "#define i get_global_id(0)\n" + source.toStdString());
    folder.write("k.toml", R"(sources = ["k.cl"]
defines.U = 1
variants.other.defines.U = 4
tune.values.U = [1, 4]
buffers.x = { type = "float", shape = [1024], random = [-1, 1] }
buffers.y = { type = "float", shape = [1024] }
)" + experiment.toStdString());
}

std::string statusOfOther(const test::CliResult& tuned)
{
    for (const auto& entry : tuned.json["results"].toArray())
        if (entry.toObject()["config"].toObject()["U"] == 4)
            return entry.toObject()["status"].toString().toStdString();
    return tuned.out + tuned.err;
}

constexpr auto subtleProgram = R"(
import numpy as np, pyopencl as cl
context = cl.create_some_context(False)
queue = cl.CommandQueue(context)
program = cl.Program(context, """
#define i get_global_id(0)
typedef struct { float position; float charge; } P;
kernel void tiny(global const float* x, global float* y) { y[i] = x[i] * 1e-9f; }
kernel void update(global const float* x, global float* y) { y[i] += x[i] * 3e-6f; }
kernel void nudge(global const float* x, global float* y) { y[i] = nextafter(y[i], 2); }
kernel void wide(global const float* x, global double* y) { y[i] += x[i] * 1e-7; }
kernel void halves(global const float* x, global float* y) { y[i] = i < 600 ? x[i] * 100 : x[i] * 1e-9f; }
kernel void lone(global const float* x, global float* y) { y[i] = i != 9 ? (x[i] - 1.5f) * 100 : x[i] * 1e-9f; }
kernel void fields(global const float* x, global P* y) { y[i].position = x[i]; y[i].charge += x[i] * 1e-6f; }
kernel void again(global float* x, global float* y) { y[i] = 2 * x[i]; }
kernel void minus_zero(global const float* x, global float* y) { y[i] = -0.0f * x[i]; }
kernel void sums(global const float* x, global float* y) { for (int j = 0; j < 99; ++j) y[i] += x[(i * j) % 1024] - 1.5f; }
""").build()
def buffer(values):
    return cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
x = np.linspace(1, 2, 1024, dtype="f4")
zeros, ones = np.zeros(1024, "f4"), np.ones(1024, "f4")
starts = dict(tiny=zeros, update=ones, nudge=ones, wide=np.ones(1024), halves=zeros, lone=zeros,
              fields=np.ones(2048, "f4"), again=2 * x, minus_zero=zeros, sums=zeros)
for name, start in starts.items():
    arguments = buffer(x), buffer(start)
    cl.Kernel(program, name)(queue, (1024,), None, *arguments).wait()
)";

} // namespace

class VerdictTest : public QObject {
    Q_OBJECT

private slots:
    void eachCaseGetsItsVerdict()
    {
        const test::ScratchFolder folder;
        test::writeVerdictCases(folder);
        const test::CliResult result = test::runClyde(folder, {"run", "k.toml", "--json"});
        CLYDE_VERIFY_STATUS(result, "check-failed");
        std::map<int, QString> complaints; // by line
        for (const auto& entry : result.json["diagnostics"].toArray())
            complaints[entry.toObject()["line"].toInt()] +=
                entry.toObject()["message"].toString() + entry.toObject()["help"].toString();
        QStringList wrong;
        for (int index = 0; const test::VerdictCase& one : test::verdictCases()) {
            const QString& said = complaints[3 + index];
            if (result.json["checks"][index++]["passed"] != one.passes || !said.contains(one.complaint.c_str()))
                wrong << one.name.c_str() + (": " + said);
        }
        QVERIFY2(wrong.isEmpty(), qPrintable(wrong.join('\n')));
    }

    void aSpoiledImageIsNoticed()
    {
        const auto result = test::runKernel({}, R"(
            kernel void k(write_only image2d_t x, global float* y) { write_imagef(x, (int2)(0), 0); }
            kernel void r(read_only image2d_t x, global float* z) { *z = read_imagef(x, (int2)(0)).x; })",
                                            R"(
            images.x = { order = "rgba", channel = "float", shape = [2, 2], fill = 1 }
            buffers = { y = { type = "float", shape = [1] }, z = { type = "float", shape = [1] } }
            steps = [{ kernel = "k", global = 1 }, { kernel = "r", global = 1, timed = false }]
            checks = [{ buffer = "y", equals = "z" }])");
        CLYDE_VERIFY_STATUS(result, "check-failed");
        CLYDE_VERIFY_CONTAINS(result.messages(),
                              "kernel 'k' (step 1) changed 'x' before the reference, kernel 'r' (step 2), read it");
    }

    void benchAndTuneAgree_data()
    {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QString>("experiment");
        QTest::addColumn<QString>("complaint"); // empty where the other way is right
        const QString xy = "kernel void k(global const float* x, global float* y) ";
        const QString xyz = "kernel void k(global const float* x, global float* y, global float* z) ";
        const QString z = "buffers.z = { type = 'float', shape = [1024] }\n";
        const QString step = "steps = [{ kernel = 'k', global = 1024 }]\n";
        const QString check = "checks = [{ buffer = 'y', formula = '2 * x[i]' }]\n";
        const QString twoSteps = "steps = [{ kernel = 'k', global = 1024 }, { kernel = 'finish', global = 1024 }]\n";
        const QString finish = "kernel void finish(global float* y, global float* z) ";
        const QString withReference =
            z + "steps = [{ kernel = 'k', global = 1024 }, { kernel = 'r', global = 1024, timed = false }]\n"
                "checks = [{ buffer = 'y', equals = 'z' }]\n";
        const QString reference = "kernel void r(global const float* x, global float* z) ";

        QTest::newRow("tiny values") << xy + "{ y[i] = 1e-9f * x[i] / U; }" << step << "'y' differs";
        QTest::newRow("a small update") << xyz + "{ z[i] += (3 + x[i]) * 1e-6f / U; }"
                                        << "buffers.z = { type = 'float', shape = [1024], fill = 1 }\n" + step
                                        << "'z' differs";
        QTest::newRow("a sum in another order")
            << xy + "{ float s = 0; for (int j = 0; j < 255; ++j) s += 1e4f * x[(i + j * U % 255) % 1024]; y[i] = s; }"
            << step << "";
        QTest::newRow("an output with no check")
            << xyz + "{ y[i] = 2 * x[i]; z[i] = U; }" << z + step + check << "'z' differs";
        QTest::newRow("a lane with no check") << "kernel void k(global float2* z) { z[i] = (float2)(1, U); }"
                                              << "buffers.z = { type = 'float2', shape = [1024] }\nchecks = [{ buffer "
                                                 "= 'z', field = 'x', formula = '1' }]\n" +
                                                     step
                                              << "'z.y' differs";
        QTest::newRow("an output that a later step is given and ignores")
            << xyz + "{ y[i] = x[i]; z[i] = U; }\n" + finish + "{ y[i] *= 2; }" << z + twoSteps + check
            << "'z' differs";
        QTest::newRow("an intermediate") << xyz + "{ z[i] = U * x[i]; }\n" + finish + "{ y[i] = 2 * z[i] / U; }"
                                         << z + twoSteps + check << "";
        QTest::newRow("an intermediate that the original does without")
            << xyz + "{ if (U > 1) z[i] = x[i]; else y[i] = x[i]; }\n" + finish +
                   "{ y[i] = 2 * (U > 1 ? z[i] : y[i]); }"
            << z + twoSteps + check << "";
        QTest::newRow("scratch space that is declared")
            << xyz + "{ y[i] = 2 * x[i]; z[i] = U; }"
            << "buffers.z = { type = 'float', shape = [1024], compare = false }\n" + step + check << "";
        QTest::newRow("partial sums") << xy + "{ y[i] = i % U ? 0 : U; }"
                                      << step + "checks = [{ buffer = 'y', sum = 1024 }]"
                                      << "";
        QTest::newRow("a reference that goes wrong in step")
            << xy + "{ y[i] = U * x[i]; }\n" + reference + "{ z[i] = U * x[i]; }" << withReference << "differs";
        QTest::newRow("a spoiled input")
            << "kernel void k(global float* x, global float* y) { if (U > 1) x[i] = 1; y[i] = x[i]; }\n" + reference +
                   "{ z[i] = x[i]; }"
            << withReference << "proves nothing";
        QTest::newRow("all NaN") << xy + "{ y[i] = sqrt(x[i] - 2 * U); }" << step << "proves nothing";
    }

    void benchAndTuneAgree()
    {
        QFETCH(QString, source);
        QFETCH(QString, experiment);
        QFETCH(QString, complaint);
        const test::ScratchFolder folder;
        writeTwoWays(folder, source, experiment);
        const std::string status = complaint.isEmpty() ? "ok" : "check-failed";
        const auto tuned = test::runClyde(folder, {"tune", "k.toml", "--json"});
        QVERIFY2(statusOfOther(tuned) == status, tuned.messages().c_str());
        CLYDE_VERIFY_CONTAINS(tuned.messages(), complaint.toStdString());
        const auto benched = test::runClyde(folder, {"bench", "k.toml", "--json", "--budget", "0.01", "--no-roofline"});
        CLYDE_VERIFY_STATUS(benched, status);
        CLYDE_VERIFY_CONTAINS(benched.messages(), complaint.toStdString());
    }

    void tuneNamesOutputsThatAWrongOriginalLeavesUnverified()
    {
        const test::ScratchFolder folder;
        writeTwoWays(folder, "kernel void k(global float* x, global float* y) { y[i] = U; x[i] = 0; }",
                     "steps = [{ kernel = 'k', global = 1024 }]\nchecks = [{ buffer = 'y', formula = '4' }]");
        const auto tuned = test::runClyde(folder, {"tune", "k.toml", "--json"});
        QCOMPARE(statusOfOther(tuned), "ok");
        CLYDE_VERIFY_CONTAINS(tuned.messages(), "nothing verifies 'x'");
    }

    void gradingFailsAnEmptyAnswerAndRefusesAnExerciseThatProvesNothing()
    {
        const test::ScratchFolder folder;
        const auto grade = [&folder](const QString& starter, const QString& expected) {
            const QString head = "kernel void k(global float* x, global float* y) ";
            folder.write("empty.cl", (head + "{}").toStdString());
            folder.write("right.cl", (head + "{ y[get_global_id(0)] = 1e-9f * x[get_global_id(0)]; }").toStdString());
            folder.write("k.cl", (head + starter).toStdString());
            folder.write("r.cl",
                         ("kernel void r(global const float* x, global float* z) { int i = get_global_id(0); z[i] = " +
                          expected + "; }")
                             .toStdString());
            folder.write("k.toml", R"(sources = ["k.cl", "r.cl"]
                buffers.x = { type = "float", shape = [64], random = [1, 2] }
                buffers.y = { type = "float", shape = [64] }
                buffers.z = { type = "float", shape = [64] }
                steps = [{ kernel = "k", global = 64 }, { kernel = "r", global = 64, timed = false }]
                checks = [{ buffer = "y", equals = "z" }])");
            return test::runClyde(folder, {"grade", "k.toml", "empty.cl", "right.cl", "--json"});
        };
        const test::CliResult graded = grade("{}", "1e-9f * x[i]");
        QVERIFY2(graded.json["submissions"][0]["status"] == "check-failed" &&
                     graded.json["submissions"][1]["status"] == "ok",
                 graded.out.c_str());
        for (const test::CliResult& refused :
             {grade("{ x[get_global_id(0)] = 0; }", "1e-9f * x[i]"), grade("{}", "log(-x[i])")}) {
            CLYDE_VERIFY_STATUS(refused, "invalid");
            CLYDE_VERIFY_CONTAINS(refused.messages(), "proves nothing");
        }
    }

    void capturedChecksNoticeSubtleWork()
    {
#ifdef __SANITIZE_ADDRESS__
        QSKIP("Python has no sanitizer");
#endif
        const test::ScratchFolder folder;
        folder.write("app.py", subtleProgram);
        const auto captured =
            test::runClyde(folder, {"capture", "--json", "-o", "out", "--", "/usr/bin/python3", "app.py"});
        QVERIFY2(captured.json["launches"].toArray().size() == 10, (captured.out + captured.err).c_str());
        const auto runEdited = [&folder](const QString& kernel, const QString& pattern, const QString& replacement) {
            const std::string path = QString("out/%1-1/%1.cl").arg(kernel).toStdString();
            const std::string source = folder.read(path);
            folder.write(
                path, QString::fromStdString(source).replace(QRegularExpression(pattern), replacement).toStdString());
            const std::string status = test::runClyde(folder, {"run", path.c_str(), "--json"}).status();
            const bool wasEdited = folder.read(path) != source;
            folder.write(path, source);
            return wasEdited ? status : "not edited";
        };
        for (const auto& entry : captured.json["launches"].toArray()) {
            const QString kernel = entry.toObject()["kernel"].toString();
            QVERIFY2(entry.toObject()["status"] == "verified", qPrintable(kernel));
            QVERIFY2(runEdited(kernel, R"(y\) \{.*\})", "y) {}") == "check-failed", qPrintable(kernel));
        }
        QCOMPARE(runEdited("halves", "1e-9f", "0"), "check-failed");
        QCOMPARE(runEdited("lone", "1e-9f", "0"), "check-failed");
        QCOMPARE(runEdited("fields", "1e-6f", "0"), "check-failed");
        QCOMPARE(runEdited("update", "3e-6f", "2e-6f"), "check-failed");
        // Rewrites that only round differently.
        QCOMPARE(runEdited("update", R"(x\[i\] \* 3e-6f)", "x[i] / 333333.3f"), "ok");
        QCOMPARE(runEdited("sums", R"(j = 0; j < 99; \+\+j)", "j = 98; j >= 0; --j"), "ok");
    }
};

CLYDE_TEST(VerdictTest)
#include "verdict_test.moc"
