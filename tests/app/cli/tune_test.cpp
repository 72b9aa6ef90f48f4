#include "cli.h"
#include "support/test.h"

#include <QJsonDocument>

using namespace clyde;

namespace {

/// `mode` 0 is slow and right, 1 is fast and right, and the rest are faster still, each wrong in its own way.
constexpr auto modalKernel = R"(
#if BROKEN
#error broken
#endif
kernel void k(global const int* in, global volatile int* out, int mode)
{
    const int i = get_global_id(0);
    if (mode == 2) out[i] = 1;
    if (mode == 4) out[i + 1] = out[i] = 6;
    if (mode == 5) out[(long)in[i] << 40] = 6;
    while (mode == 6) out[i] = 6;
    for (int pass = 0; mode < 2 && pass < (mode == 0 ? 20000 : 200); ++pass)
        out[i] = 2 * in[i];
}
)";

constexpr auto sixes = "checks = [{ buffer = 'out', sum = 384 }]\n";

void writeModal(const test::ScratchFolder& folder, const std::string& more, const std::string& source = modalKernel)
{
    folder.write("k.cl", source);
    folder.write("k.toml", R"(sources = ["k.cl"]
params.mode = 0 # slow
defines.BROKEN = 0
buffers.in = { type = "int", shape = [64], fill = 3 }
buffers.out = { type = "int", shape = [64] }
steps = [{ kernel = "k", global = [64], local = [8] }]
)" + more);
}

test::CliResult tuneIn(const test::ScratchFolder& folder, const QStringList& arguments = {})
{
    return test::runClyde(folder, QStringList{"tune", "k.toml", "--json"} + arguments);
}

/// "VALUE:STATUS" for each result, sorted.
QString statusesBy(const test::CliResult& result, const char* name)
{
    QStringList statuses;
    for (const auto& entry : result.json["results"].toArray())
        statuses << QString("%1:%2")
                        .arg(entry.toObject()["config"].toObject()[name].toInt())
                        .arg(entry.toObject()["status"].toString());
    statuses.sort();
    return statuses.join(' ');
}

QJsonObject jsonIn(const test::ScratchFolder& folder, const char* name)
{
    return QJsonDocument::fromJson(QByteArray::fromStdString(folder.read(name))).object();
}

void editSearchIn(const test::ScratchFolder& folder, const char* name, const char* key, const QJsonValue& value)
{
    QJsonObject file = jsonIn(folder, name), search = file["search"].toObject();
    search[key] = value;
    file["search"] = search;
    folder.write(name, QJsonDocument(file).toJson().toStdString());
}

} // namespace

class TuneTest : public QObject {
    Q_OBJECT

private slots:
    void printsTheWinnersDataAndNeverReplacesAnInput()
    {
        const test::ScratchFolder folder;
        writeModal(folder, "tune.values.mode = [1, 2]\n" + std::string(sixes));
        QCOMPARE(tuneIn(folder, {"--print", "out"}).values("out"), std::vector(64, 6.0));
        for (const QStringList& wrong : {QStringList{"-o", "k.toml"}, {"--t4", "k.cl"}})
            QCOMPARE(tuneIn(folder, wrong).exitCode, 2);
        QCOMPARE(folder.read("k.cl"), modalKernel);
    }

    void eachFailureGetsItsStatusAndNoneWins()
    {
        const test::ScratchFolder folder;
        writeModal(folder, std::string(sixes) + R"(
            tune.values = { mode = [0, 1, 2, 3, 4, 5, 6, 7], BROKEN = [0, 1] }
            tune.where = ['BROKEN == (mode == 7)'])");
        const test::CliResult result = tuneIn(folder, {"--timeout", "2", "--t4", "t4.json", "--apply"});
        CLYDE_VERIFY_STATUS(result, "ok");
        QCOMPARE(statusesBy(result, "mode"),
                 "0:ok 1:ok 2:check-failed 3:no-output 4:faults-found 5:crashed 6:timed-out 7:build-failed");
        const QJsonObject best = result.json["best"].toObject();
        QCOMPARE(best, result.json["results"][0].toObject());
        QCOMPARE(best["config"]["mode"], 1);
        QVERIFY(best["retimed"].toBool() && best["samples_ns"].toArray().size() >= 7);
        QVERIFY(result.json["baseline"]["time_ns"].toDouble() > best["time_ns"].toDouble());
        QCOMPARE(result.json["search"]["excluded"], 8);
        CLYDE_VERIFY_CONTAINS(folder.read("k.toml"), "params.mode = 1 # slow\n");

        QStringList t4;
        for (const auto& value : jsonIn(folder, "t4.json")["results"].toArray()) {
            const QJsonObject entry = value.toObject();
            t4 << QString("%1:%2:%3")
                      .arg(entry["configuration"]["mode"].toInt())
                      .arg(entry["invalidity"].toString())
                      .arg(entry["correctness"].toInt());
            QCOMPARE(entry["times"]["runtimes"].toArray().isEmpty(), entry["invalidity"] != "correct");
        }
        t4.sort();
        QCOMPARE(t4.join(' '), "0:correct:1 1:correct:1 2:correctness:0 3:correctness:0 4:runtime:0 5:runtime:0 "
                               "6:timeout:0 7:compile:0");
    }

    void withoutChecksTheDefaultOutputIsTheAnswer()
    {
        const test::ScratchFolder folder;
        writeModal(folder, "tune.values.mode = [1, 2]");
        QCOMPARE(statusesBy(tuneIn(folder), "mode"), "1:ok 2:check-failed");

        writeModal(folder, "tune.values.mode = [2, 3]");
        const test::CliResult result = tuneIn(folder);
        CLYDE_VERIFY_STATUS(result, "check-failed");
        QCOMPARE(result.exitCode, 1);
        QVERIFY(result.json["best"].isNull());
    }

    void aDefaultThatDoesNotBuildIsNoObstacleWithChecks()
    {
        const test::ScratchFolder folder;
        writeModal(folder, std::string(sixes) + "variants.v.defines.BROKEN = 1\ntune.values.BROKEN = [1, 0]");
        QCOMPARE(statusesBy(tuneIn(folder, {"--variant", "v"}), "BROKEN"), "0:ok 1:build-failed");
    }

    void findsTheLocalSizeOfAnExperimentWithoutValues()
    {
        const test::ScratchFolder folder;
        folder.write("k.cl", "kernel void k(global int* out) { out[get_global_id(0)] = 1 + get_local_size(0) / 6; }");
        folder.write("k.toml", "sources = ['k.cl']\nbuffers.out = { type = 'int', shape = [6] }\n"
                               "checks = [{ buffer = 'out', sum = 6 }]\n[[steps]]\nkernel = 'k'\nglobal = [6]\n");
        const test::CliResult result = tuneIn(folder, {"--apply"});
        QCOMPARE(statusesBy(result, "local_x"), "1:ok 2:ok 3:ok 6:check-failed");
        CLYDE_VERIFY_CONTAINS(folder.read("k.toml"),
                              fmt::format("local = [{}]", result.json["best"]["config"]["local_x"].toInt()));
    }

    void refusesWhatCannotBeTuned()
    {
        const test::ScratchFolder folder;
        writeModal(folder, "tune.values.BROKEN = [0, 1]", std::string("\n#define BROKEN 0") + modalKernel);
        const test::CliResult overridden = tuneIn(folder);
        CLYDE_VERIFY_STATUS(overridden, "invalid");
        QCOMPARE(overridden.firstError()["file"], "k.cl");
        QCOMPARE(overridden.firstError()["line"], 2);

        const std::pair<const char*, const char*> cases[] = {
            {"tune.values.moed = [0, 1]", "'mode'"},
            {"tune = { values.mode = [0, 1], where = ['4 / mode > 1'] }", "for mode=0: 4 / 0 divides by zero"},
            {"tune = { values.mode = [0, 1], where = ['mode > 5'] }", "for mode=0: 'mode > 5' does not hold"}};
        for (const auto& [experiment, message] : cases) {
            writeModal(folder, experiment);
            const test::CliResult result = tuneIn(folder);
            QCOMPARE(result.exitCode, 2);
            CLYDE_VERIFY_CONTAINS(result.messages(), message);
        }
        for (const char* shard : {"3/2", "1", "1/0", "a/b", "-1/2"})
            CLYDE_VERIFY_CONTAINS(tuneIn(folder, {QString("--shard=") + shard}).messages(), "is not a shard");
    }

    void theOriginalHasOneTime()
    {
        const test::ScratchFolder folder;
        writeModal(folder, std::string(sixes) + "tune.values.mode = [3, 2, 1, 0]");
        const test::CliResult result = tuneIn(folder, {"--budget", "1"});
        QCOMPARE(statusesBy(result, "mode"), "0:ok");
        QCOMPARE(result.json["baseline"]["samples_ns"], result.json["best"]["samples_ns"]);
    }

    void aConfigurationMayNotSpoilTheInputOfTheReference()
    {
        const test::ScratchFolder folder;
        folder.write("k.cl", "kernel void k(global int* x, global int* y, int mode) { *x *= mode < 2; *y = 2 * *x; }\n"
                             "kernel void ref(global const int* x, global int* r) { *r = 2 * *x; }\n");
        folder.write("k.toml", R"(sources = ["k.cl"]
params.mode = 0
buffers.x = { type = "int", values = [3] }
buffers.y = { type = "int", values = [1] }
buffers.r = { type = "int", values = [1] }
steps = [{ kernel = "k", global = [1] }, { kernel = "ref", global = [1], timed = false }]
checks = [{ buffer = "y", equals = "r" }]
tune.values.mode = [0, 1, 2])");
        const test::CliResult result = tuneIn(folder);
        QCOMPARE(statusesBy(result, "mode"), "0:ok 1:ok 2:check-failed");
        CLYDE_VERIFY_CONTAINS(result.messages(), "changed 'x' before the reference");
    }

    void aLocalSizeSuitsOtherSizesOfProblem()
    {
        const test::ScratchFolder folder;
        folder.write("k.cl", "kernel void k(global int* out) { *out = get_local_size(0); }");
        const auto tune = [&folder](const char* global) {
            folder.write(
                "k.toml",
                fmt::format("sources = ['k.cl']\nparams.n = 6\nbuffers.out = {{ type = 'int', values = [0] }}\n"
                            "checks = [{{ buffer = 'out', sum = 3 }}]\n"
                            "[[steps]]\nkernel = 'k'\nglobal = ['{}']\nlocal = [2]\n",
                            global));
            return test::runClyde(folder, {"tune", "k.toml", "--json", "--apply"}, test::withDrivers({"simulator"}));
        };
        QCOMPARE(statusesBy(tune("ceil(n / 2) * 2"), "local_x"), "1:check-failed 2:check-failed");
        CLYDE_VERIFY_STATUS(tune("round_up(n, 2)"), "ok");
        CLYDE_VERIFY_CONTAINS(folder.read("k.toml"), "round_up(n, 3)");
        CLYDE_VERIFY_STATUS(
            test::runClyde(folder, {"run", "k.toml", "--json", "--set", "n=7"}, test::withDrivers({"simulator"})),
            "ok");
    }

    void aPaddedBufferKeepsTheLocalSizeToDivisorsOfItsPadding()
    {
        const test::ScratchFolder folder;
        folder.write("k.cl", "kernel void k(global int* out) { out[get_global_id(0)] = 1; }");
        for (const char* shape : {"round_up(n, 2)", "padded"}) {
            folder.write("k.toml", fmt::format("sources = ['k.cl']\nparams = {{ n = 8, padded = 'round_up(n, 2)' }}\n"
                                               "buffers.out = {{ type = 'int', shape = ['{}'] }}\n"
                                               "[[steps]]\nkernel = 'k'\nglobal = ['round_up(n, 2)']\n",
                                               shape));
            const auto result = test::runClyde(folder, {"tune", "k.toml", "--json"}, test::withDrivers({"simulator"}));
            QCOMPARE(statusesBy(result, "local_x"), "1:ok 2:ok");
        }
    }

    void theStepsOfALongPipelineShareTheirLocalSizes()
    {
        const test::ScratchFolder folder;
        folder.write("k.cl",
                     "kernel void k(global int* out) { if (get_global_id(0) == 0) *out += get_local_size(0); }");
        std::string text = "sources = ['k.cl']\r\nbuffers.out = { type = 'int', values = [0] }\r\n"
                           "checks = [{ buffer = 'out', sum = 200 }]\r\n";
        for (int step = 0; step < 100; ++step)
            text += "[[steps]]\r\n  kernel = 'k'\r\n  global = [4] # all\r\n";
        folder.write("k.toml", text);
        const auto result =
            test::runClyde(folder, {"tune", "k.toml", "--json", "--apply"}, test::withDrivers({"simulator"}));
        QCOMPARE(statusesBy(result, "local_x"), "1:check-failed 2:ok 4:check-failed");
        QCOMPARE(folder.read("k.toml"),
                 QString::fromStdString(text).replace("# all\r\n", "# all\r\n  local = [2]\r\n").toStdString());
    }

    void aDamagedResultsFileIsRefusedAndLeftAlone()
    {
        const test::ScratchFolder folder;
        writeModal(folder, std::string(sixes) + "tune.values.mode = [1, 2, 3]");
        tuneIn(folder, {"--budget", "1", "-o", "r.json"});
        const QString whole = QString::fromStdString(folder.read("r.json"));
        for (const QString& damaged :
             {whole.left(whole.size() / 2), QString(whole).replace("{\"mode\":", "{\"mode\":1")}) {
            folder.write("r.json", damaged.toStdString());
            CLYDE_VERIFY_CONTAINS(tuneIn(folder, {"--resume", "-o", "r.json"}).messages(), "cannot use 'r.json'");
            QCOMPARE(folder.read("r.json"), damaged.toStdString());
        }
    }

    void resumingKeepsEarlierResults()
    {
        const test::ScratchFolder folder;
        writeModal(folder, std::string(sixes) + "tune.values.mode = [1, 2, 3]");
        const test::CliResult part = tuneIn(folder, {"--budget", "2", "-o", "r.json"});
        QCOMPARE(part.json["results"].toArray().size(), 2);
        folder.write("r.json", QString::fromStdString(folder.read("r.json"))
                                   .replace("\"message\":\"", "\"message\":\"kept ")
                                   .toStdString());
        const test::CliResult whole = tuneIn(folder, {"--resume", "-o", "r.json"});
        QCOMPARE(statusesBy(whole, "mode"), "1:ok 2:check-failed 3:no-output");
        CLYDE_VERIFY_CONTAINS(whole.messages(), "kept ");

        const std::string before = folder.read("r.json");
        CLYDE_VERIFY_CONTAINS(tuneIn(folder, {"--resume", "-o", "r.json", "-DX"}).messages(), "another experiment");
        QCOMPARE(folder.read("r.json"), before);
    }

    void mergingNeedsEveryShardFromOneDevice()
    {
        const test::ScratchFolder folder;
        writeModal(folder, std::string(sixes) + "tune.values.mode = [0, 1, 2, 3]");
        CLYDE_VERIFY_STATUS(tuneIn(folder, {"--shard", "1/2", "-o", "a.json"}), "ok");
        folder.write("b.json", tuneIn(folder, {"--shard", "0/2"}).out);
        const std::string first = folder.read("a.json");
        CLYDE_VERIFY_CONTAINS(tuneIn(folder, {"--shard", "2/2", "-o", "a.json"}).messages(), "of shard 1/2");
        CLYDE_VERIFY_CONTAINS(tuneIn(folder, {"--merge", "a.json", "b.json", "-o", "b.json"}).messages(),
                              "would overwrite an input, 'b.json'");
        QCOMPARE(folder.read("a.json"), first);
        const test::CliResult merged = tuneIn(folder, {"--merge", "a.json", "b.json"});
        QCOMPARE(statusesBy(merged, "mode"), "0:ok 1:ok 2:check-failed 3:no-output");
        QCOMPARE(merged.json["best"]["config"]["mode"], 1);
        QVERIFY(merged.json["best"]["retimed"].toBool());

        const auto refusalOf = [&folder](const QStringList& files) {
            const test::CliResult result = tuneIn(folder, QStringList{"--merge"} + files);
            return result.exitCode == 2 ? result.messages() : "";
        };
        CLYDE_VERIFY_CONTAINS(refusalOf({"a.json"}), "one is missing: 2");
        CLYDE_VERIFY_CONTAINS(refusalOf({"a.json", "a.json"}), "both shard 1");
        CLYDE_VERIFY_CONTAINS(refusalOf({"a.json", "k.cl"}), "not a results file");
        editSearchIn(folder, "b.json", "complete", false);
        CLYDE_VERIFY_CONTAINS(refusalOf({"a.json", "b.json"}), "is unfinished");
        editSearchIn(folder, "b.json", "device", "Another");
        CLYDE_VERIFY_CONTAINS(refusalOf({"a.json", "b.json"}), "different devices");
    }
};

CLYDE_TEST(TuneTest)
#include "tune_test.moc"
