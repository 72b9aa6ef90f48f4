#include "cli.h"
#include "support/test.h"

#include <QJsonDocument>

using namespace clyde::test;

namespace {

constexpr std::string_view benchSource = R"(
kernel void work(global const float* in, global float* out, int passes, int bias)
{
    size_t i = get_global_id(0);
    float value = in[i];
    for (int pass = 0; pass < passes; ++pass)
        value = sqrt(value * value);
    if (bias >= 0)
        out[i] += value + bias;
}
)";

constexpr std::string_view benchExperimentText = R"(format = 1
sources = ["k.cl"]
params = { n = 4096, passes = 20, bias = 0 }
buffers.in = { type = "float", shape = ["n"], random = [1, 2] }
buffers.out = { type = "float", shape = ["n"] }
steps = [{ kernel = "work", global = ["n"], local = [64] }]
)";

QJsonObject benchResult(const CliResult& run, int index)
{
    return run.json["results"][index].toObject();
}

CliResult benchQuickly(const ScratchFolder& folder, std::string_view moreExperiment, QStringList arguments = {},
                       const QStringList& drivers = {"pocl"})
{
    folder.write("k.cl", benchSource);
    folder.write("k.toml", std::string(benchExperimentText).append(moreExperiment));
    return runClyde(
        folder, arguments = QStringList{"bench", "k.toml", "--json", "--warm-up", "0.01", "--budget", "0"} + arguments,
        withDrivers(drivers));
}

} // namespace

class BenchTest : public QObject {
    Q_OBJECT

private slots:
    void samplesHaveAMedianWithinItsIntervalAndExports()
    {
        const ScratchFolder folder;
        const CliResult run =
            benchQuickly(folder, "metrics = { flops = 'n * 2', bytes = 'n * 8' }",
                         {"--no-roofline", "--csv", "b.csv", "--trace", "t.json", "--set", "n=64", "--print", "out"});
        CLYDE_VERIFY_STATUS(run, "ok");
        const QJsonObject result = benchResult(run, 0);
        const double median = result["time_ns"].toDouble();
        QVERIFY(result["interval_ns"][0].toDouble() <= median && median <= result["interval_ns"][1].toDouble());
        QVERIFY(result["samples_ns"].toArray().size() >= result["rounds"].toInt());
        QCOMPARE(result["gbps"].toDouble(), 512 / median);
        QCOMPARE(run.json["steps"][0]["kernel"], "work");
        QVERIFY(std::ranges::max(run.values("out")) <= 2);
        QCOMPARE(QByteArray::fromStdString(folder.read("b.csv")).count("\r\n"), 2);
        const QJsonArray events = QJsonDocument::fromJson(folder.read("t.json").c_str())["traceEvents"].toArray();
        QVERIFY(std::ranges::any_of(events.toVariantList(), [](const QVariant& event) {
            return event.toMap()["name"] == "work" && event.toMap()["ph"] == "X";
        }));
    }

    void variantsAreComparedAndAWrongOneHasNoStanding()
    {
        const ScratchFolder folder;
        const CliResult run = benchQuickly(folder, R"(
            variants.slow.params.passes = 4000
            variants.wrong.params.bias = 1
            variants.broken.options = "-D float=nothing")");
        CLYDE_VERIFY_STATUS(run, "check-failed");
        QCOMPARE(run.exitCode, 1);
        QCOMPARE(benchResult(run, 1)["outputs"], "agree");
        QVERIFY(benchResult(run, 1).contains("difference"));
        QCOMPARE(benchResult(run, 2)["outputs"], "differ");
        QVERIFY(!benchResult(run, 2).contains("difference"));
        CLYDE_VERIFY_CONTAINS(run.messages(), "'out' differs from that of default in 4,096 of 4,096 elements");
        QCOMPARE(benchResult(run, 3)["status"], "build-failed");
        QVERIFY(benchResult(run, 3)["time_ns"].isNull());
    }

    void devicesAreComparedAtEachValueOfASweep()
    {
        const ScratchFolder folder;
        const CliResult run = benchQuickly(folder, "", {"--all-devices", "--sweep", "n=64..128", "--set", "passes=1"},
                                           {"pocl", "simulator"});
        CLYDE_VERIFY_STATUS(run, "ok");
        QCOMPARE(run.json["results"].toArray().size(), 4);
        QCOMPARE(benchResult(run, 3)["sweep"].toObject()["n"], 128);
        QCOMPARE(benchResult(run, 3)["baseline"], 2);
        QCOMPARE(benchResult(run, 3)["outputs"], "agree");
        QVERIFY(benchResult(run, 3)["device"] != benchResult(run, 2)["device"]);
    }

    void aKernelThatWritesNothingIsFlaggedEvenBesideAReference()
    {
        const ScratchFolder folder;
        const CliResult run = benchQuickly(folder, R"(variants.idle.steps = [
            { kernel = "work", global = ["n"], local = [64], timed = false },
            { kernel = "work", global = ["n"], local = [64], args = { bias = -1 } }])");
        CLYDE_VERIFY_STATUS(run, "ok");
        QCOMPARE(benchResult(run, 0)["changed_no_output"], false);
        QCOMPARE(benchResult(run, 1)["changed_no_output"], true);
        CLYDE_VERIFY_CONTAINS(run.messages(), "changed no output");
    }

    void aRooflineHasMeasuredCeilings()
    {
        const ScratchFolder folder;
        const CliResult run = benchQuickly(folder, "metrics.flops = 'n * passes'");
        CLYDE_VERIFY_STATUS(run, "ok");
        for (const char* ceiling : {"gbps", "gflops", "gflops_independent"})
            QVERIFY2(run.json["ceilings"][0][ceiling].toDouble() > 0, run.messages().c_str());
        QCOMPARE(benchResult(run, 0)["bytes_estimated"], true);
    }

    void badRequestsSayWhy()
    {
        const ScratchFolder folder;
        const std::pair<QStringList, const char*> cases[] = {{{"--sweep", "n"}, "NAME=VALUES"},
                                                             {{"--sweep", "passs=1,2"}, "passes"},
                                                             {{"--variant", "idle"}, "nothing to time"},
                                                             {{"--pin", "99"}, "no run 99"},
                                                             {{"--csv", "absent/b.csv"}, "absent/b.csv"}};
        for (const auto& [arguments, reason] : cases) {
            const CliResult run =
                benchQuickly(folder,
                             arguments[0] == "--variant"
                                 ? R"(variants.idle.steps = [{ kernel = "work", global = [64], timed = false }])"
                                 : "",
                             arguments);
            CLYDE_VERIFY_STATUS(run, "invalid");
            CLYDE_VERIFY_CONTAINS(run.messages(), reason);
        }
    }

    void theHistoryPinsDiffsAndRestores()
    {
        const ScratchFolder folder;
        benchQuickly(folder, "");
        const auto history = [&folder](const QStringList& arguments) {
            return runClyde(folder, QStringList{"bench", "k.toml", "--json"} + arguments).json;
        };
        QCOMPARE(history({"--pin", "1"})["history"].toArray().at(0)["pinned"], true);
        QVERIFY(!benchQuickly(folder, "# again\n").json.value("history")[0]["against_pinned"].toString().isEmpty());
        CLYDE_VERIFY_CONTAINS(history({"--history"}).value("history")[1]["diff"].toString().toStdString(), "+# again");
        CLYDE_VERIFY_CONTAINS(history({"--diff", "1"})["diff"].toString().toStdString(), "+# again");
        QCOMPARE(history({"--restore", "1"})["restored"].toArray().size(), 1);
        QCOMPARE(folder.read("k.toml"), benchExperimentText);
    }
};

CLYDE_TEST(BenchTest)
#include "bench_test.moc"
