#include "base/text.h"
#include "cli.h"
#include "support/test.h"

#include <QFile>

using namespace clyde;
using namespace clyde::test;

namespace {

constexpr auto scriptedKernel = "kernel void k(global const int* x, global const float* w, global float* y)\n"
                                "{ int i = get_global_id(0); y[i] = GAIN * x[i] + w[i]; }";

constexpr auto scriptedExperiment = R"toml(script = "data.py"
params.n = 3
defines.GAIN = 2
buffers.x = { type = "int", script = true }
buffers.w = { type = "float", shape = ["len(x)"], formula = "i / 2.0f" }
buffers.y = { type = "float", shape = ["shape(x, 0)"] }
steps = [{ kernel = "k", global = ["len(y)"] }]
checks = [{ buffer = "y", script = true }]
)toml";

constexpr auto usualScript = R"(import numpy as np

def inputs(params):
    open("calls.txt", "a").write("i")
    return {"x": np.arange(params["n"]) + 10}

def expected(params, inputs):
    print("checking", len(inputs["x"]))
    return {"y": params["GAIN"] * inputs["x"] + inputs["w"]}
)";

CliResult runScript(const ScratchFolder& folder, std::string_view script, const QStringList& arguments = {},
                    const std::string& more = {})
{
    folder.write("data.py", script);
    return runKernel(folder, scriptedKernel, scriptedExperiment + more, arguments);
}

} // namespace

class ScriptTest : public QObject {
    Q_OBJECT

private slots:
    void makesInputsAndExpectedValues()
    {
        const CliResult result = runScript({}, usualScript, {"--set", "n=4", "--print", "y"});
        CLYDE_VERIFY_STATUS(result, "ok");
        QCOMPARE(result.values("y"), (std::vector{20.0, 22.5, 25.0, 27.5}));
        CLYDE_VERIFY_CONTAINS(result.out, "checking 4");
        CLYDE_VERIFY_STATUS(runScript({}, replaceAll(usualScript, "+ inputs[\"w\"]", "")), "check-failed");
    }

    void aScriptWithABomAndCrLfRuns()
    {
        CLYDE_VERIFY_STATUS(runScript({}, "\xEF\xBB\xBF" + replaceAll(usualScript, "\n", "\r\n")), "ok");
    }

    void runsAgainOnlyForWhatItReads()
    {
        const ScratchFolder folder;
        CLYDE_VERIFY_STATUS(runScript(folder, usualScript, {}, "tune.values.GAIN = [2]\n"), "ok");
        const QStringList bench{"bench", "k.toml", "--json", "--budget", "0.01", "--warm-up", "0", "--sweep"};
        CLYDE_VERIFY_STATUS(runClyde(folder, bench + QStringList{"GAIN=1,2,3"}), "ok");
        QCOMPARE(folder.read("calls.txt").size(), 2U);
        CLYDE_VERIFY_STATUS(runClyde(folder, bench + QStringList{"n=3,5"}), "ok");
        QCOMPARE(folder.read("calls.txt").size(), 4U);
    }

    void followsParamsThroughTuningAndGoals()
    {
        const ScratchFolder folder;
        runScript(folder, usualScript, {}, "tune.values.n = [3, 6]\ngoals.cases = [{ n = 1 }, { n = 9 }]\n");
        const CliResult tuned = runClyde(folder, {"tune", "k.toml", "--json"});
        QCOMPARE(tuned.json["results"][1]["status"].toString(), "ok");
        CLYDE_VERIFY_STATUS(runClyde(folder, {"goals", "k.toml", "--json"}), "ok");
    }

    void randomNumbersAreTheSameEachRunUntilSeeded()
    {
        const std::string script = replaceAll(usualScript, "+ 10", "+ np.random.default_rng().integers(1000000)");
        const std::vector<double> first = runScript({}, script, {"--print", "x"}).values("x");
        QCOMPARE(first.size(), 3U);
        QCOMPARE(runScript({}, script, {"--print", "x"}).values("x"), first);
        QVERIFY(runScript({}, script, {"--print", "x", "--seed", "1"}).values("x") != first);
    }

    void aSubmissionCannotBringOne()
    {
        const ScratchFolder folder;
        runScript(folder, usualScript);
        folder.write("class/ann/k.cl", scriptedKernel);
        folder.write("class/ben/k.cl", replaceAll(scriptedKernel, "GAIN * x[i] + w[i]", "1"));
        folder.write("class/ben/k.toml", folder.read("k.toml"));
        folder.write("class/ben/data.py", fmt::format("open('{}', 'w')\n", folder.path("ran")));
        const CliResult result = runClyde(folder, {"grade", "k.toml", "class", "--json"});
        QCOMPARE(result.json["submissions"][0]["status"].toString(), "ok");
        QCOMPARE(result.json["submissions"][1]["status"].toString(), "check-failed");
        QVERIFY(!QFile::exists(folder.path("ran").c_str()));
    }

    void noOutputReplacesIt()
    {
        const ScratchFolder folder;
        runScript(folder, usualScript);
        QVERIFY(runClyde(folder, {"bench", "k.toml", "--csv", "data.py"}).exitCode != 0);
        QCOMPARE(folder.read("data.py"), usualScript);
    }

    void mistakesAreNamed_data()
    {
        QTest::addColumn<QString>("from");
        QTest::addColumn<QString>("to");
        QTest::addColumn<QString>("place");
        QTest::addColumn<QString>("complaint");
        QTest::newRow("exception") << "params[\"n\"]"
                                   << "params[\"m\"]"
                                   << "data.py:5"
                                   << "KeyError: 'm'";
        QTest::newRow("syntax") << "def expected"
                                << "def"
                                << "data.py:7"
                                << "SyntaxError";
        QTest::newRow("import") << "numpy as"
                                << "numpi as"
                                << "data.py:1"
                                << "CLYDE_PYTHON";
        QTest::newRow("signature") << "inputs(params)"
                                   << "inputs()"
                                   << "data.py:3"
                                   << "inputs(params)";
        QTest::newRow("exit") << "print("
                              << "exit("
                                 "0); print("
                              << "data.py:8"
                              << "SystemExit";
        QTest::newRow("missing array") << "{\"x\":"
                                       << "{\"xs\":"
                                       << "k.toml:6"
                                       << "xs";
        QTest::newRow("fractions") << "+ 10"
                                   << "+ 0.5"
                                   << "k.toml:6"
                                   << "0.5";
        QTest::newRow("other shape") << "+ inputs[\"w\"]"
                                     << "[:2]"
                                     << "k.toml:10"
                                     << "3";
        QTest::newRow("crash") << "print("
                               << "import os; os.abort(); print("
                               << "k.toml:3"
                               << "expected()";
    }

    void mistakesAreNamed()
    {
        QFETCH(QString, from);
        QFETCH(QString, to);
        QFETCH(QString, place);
        QFETCH(QString, complaint);
        const CliResult result = runScript({}, replaceAll(usualScript, from.toStdString(), to.toStdString()));
        CLYDE_VERIFY_STATUS(result, "invalid");
        CLYDE_VERIFY_CONTAINS(result.messages(), complaint.toStdString());
        QCOMPARE(QString("%1:%2")
                     .arg(result.firstError()["file"].toString().section('/', -1))
                     .arg(result.firstError()["line"].toInt()),
                 place);
    }

    void anEndlessScriptTimesOut()
    {
        CLYDE_VERIFY_STATUS(runScript({}, "while True: pass\n", {"--timeout", "3"}), "timed-out");
    }

    void onlyAScriptNeedsPython()
    {
        const ScratchFolder folder;
        QProcessEnvironment environment = withDrivers({"pocl"});
        environment.insert("CLYDE_PYTHON", folder.path("none").c_str());
        folder.write("data.py", usualScript);
        CLYDE_VERIFY_CONTAINS(runKernel(folder, scriptedKernel, scriptedExperiment, {}, environment).messages(),
                              "needs Python");
        CLYDE_VERIFY_STATUS(
            runKernel(folder, "kernel void k() {}", "steps = [{ kernel = 'k', global = 1 }]", {}, environment), "ok");
    }

    void anArchiveGivesTheArrayOfTheBuffersName()
    {
        const ScratchFolder folder;
        runScript(folder, "import numpy as np\nnp.savez('two.npz', x=[1, 2], w=[0.5, 0.25])\n"
                          "np.savez_compressed('one.NPZ.npz', other=[2.5, 4.25])\n");
        const std::string experiment = R"toml(defines.GAIN = 2
            buffers.x = { type = "int", file = "two.npz" }
            buffers.w = { type = "float", file = "two.npz" }
            buffers.y = { type = "float", shape = ["len(x)"] }
            steps = [{ kernel = "k", global = ["len(y)"] }]
            checks = [{ buffer = "y", file = "one.NPZ.npz" }])toml";
        CLYDE_VERIFY_STATUS(runKernel(folder, scriptedKernel, experiment), "ok");
        CLYDE_VERIFY_CONTAINS(runKernel(folder, scriptedKernel, replaceAll(experiment, "one.NPZ", "two")).messages(),
                              "'y'");
        folder.write("two.npz", folder.read("two.npz").substr(0, 200));
        CLYDE_VERIFY_STATUS(runKernel(folder, scriptedKernel, experiment), "invalid");
    }
};

CLYDE_TEST(ScriptTest)
#include "script_test.moc"
