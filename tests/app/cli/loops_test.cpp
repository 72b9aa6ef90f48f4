#include "base/text.h"
#include "cli.h"
#include "support/test.h"

#include <QRandomGenerator>

using namespace clyde;
using namespace clyde::test;

namespace {

constexpr auto loopKernels = R"(
kernel void note(global int* log, int value) { log[++log[0]] = value; }
kernel void halve(global const float* x, global float* y, int slot) { y[slot] = x[0] / 2; }
)";

constexpr auto halving = R"(params = { limit = 1.0, most = 100, slot = 0 }
buffers.x = { type = "float", values = [40] }
buffers.y = { type = "float", shape = [1] }
[[steps]]
kernel = "halve"
global = 1
repeat = "most"
until = "x[0] < limit"
swap = ["x", "y"]
[[checks]]
buffer = "x"
holds = "x[i] < limit"
)";

int launchesOfStep(const CliResult& result, int step = 0)
{
    return result.json["steps"][step]["launches"].toInt();
}

std::string logging(std::string_view steps)
{
    return fmt::format("buffers.log = {{ type = 'int', shape = [400] }}\nsteps = [{}]\n", steps);
}

std::vector<double> loggedBy(const CliResult& result)
{
    const std::vector<double> log = result.values("log");
    return log.empty() ? log : std::vector(log.begin() + 1, log.begin() + 1 + int(log[0]));
}

} // namespace

class LoopsTest : public QObject {
    Q_OBJECT

private slots:
    void nestedLoopsRunAsTheyWouldInC()
    {
        QRandomGenerator random(5);
        for (int trial = 0; trial < 8; ++trial) {
            const int outer = random.bounded(1, 5), shift = random.bounded(2), enough = random.bounded(3, 40);
            std::vector<double> expected;
            for (int a = 0; a < outer; ++a) {
                for (int b = 0; b < a + shift; ++b)
                    for (int c = 0; c < a - b + 1; ++c) {
                        expected.push_back(100 * a + 10 * b + c);
                        if (std::ssize(expected) >= enough + b)
                            break;
                    }
                expected.push_back(-a);
            }
            const std::string steps = fmt::format(
                R"({{ repeat = {}, counter = "a", steps = [
                    {{ repeat = "a + {}", counter = "b", steps = [
                      {{ kernel = "note", global = 1, repeat = "a - b + 1", until = "log[0] >= {} + b", )"
                R"(args.value = "100 * a + 10 * b + iteration" }}] }},
                    {{ kernel = "note", global = 1, args.value = "-a" }}] }})",
                outer, shift, enough);
            const CliResult result = runKernel({}, loopKernels, logging(steps), {"--print", "log"});
            CLYDE_VERIFY_STATUS(result, "ok");
            QCOMPARE(loggedBy(result), expected);
            QCOMPARE(launchesOfStep(result, 0) + launchesOfStep(result, 1), int(expected.size()));
        }
    }

    void untilEndsALoopInEveryCommand()
    {
        const ScratchFolder folder;
        const CliResult run = runKernel(folder, loopKernels,
                                        halving + std::string("[tune.values]\nlimit = [1.0, 0.9]\n"), {"--print", "x"});
        CLYDE_VERIFY_STATUS(run, "ok");
        QCOMPARE(run.messages(), "");
        QCOMPARE(run.values("x"), std::vector{0.625});
        QCOMPARE(launchesOfStep(run), 6);
        for (const QStringList& command : {QStringList{"check"}, QStringList{"profile"}}) {
            const CliResult result = runClyde(folder, command + QStringList{"k.toml", "--json"});
            CLYDE_VERIFY_STATUS(result, "ok");
            QCOMPARE(launchesOfStep(result), 6);
        }
        CLYDE_VERIFY_STATUS(runClyde(folder, {"bench", "k.toml", "--budget", "0.05", "--json"}), "ok");
        CLYDE_VERIFY_STATUS(runClyde(folder, {"tune", "k.toml", "--json"}), "ok");
        CLYDE_VERIFY_CONTAINS(runClyde(folder, {"trace", "k.toml", "--element", "x[0]"}).out, "0.625");
        CLYDE_VERIFY_CONTAINS(runClyde(folder, {"trace", "k.toml", "--item", "0", "--iteration", "6"}).err,
                              "its last is 5");
    }

    void aLoopThatIsUsedUpWarns()
    {
        const CliResult result = runKernel({}, loopKernels, halving, {"--set", "most=3"});
        CLYDE_VERIFY_STATUS(result, "check-failed");
        QCOMPARE(launchesOfStep(result), 3);
        QCOMPARE(result.json["diagnostics"][0]["severity"].toString(), "warning");
        QCOMPARE(result.json["diagnostics"][0]["line"].toInt(), 10);
    }

    void theMostPassesTakeNoMemory()
    {
        QCOMPARE(launchesOfStep(runKernel({}, loopKernels, halving, {"--set", "most=1000000000000000"})), 6);
    }

    void timingRowsHaveCountersAndArguments()
    {
        const CliResult result = runKernel(
            {}, loopKernels,
            logging("{ repeat = 2, counter = 'stage', steps = [{ kernel = 'note', global = 1, repeat = 'stage + 1', "
                    "counter = 'pass', args.value = '4 << (stage - pass)' }] }"));
        QStringList rows;
        for (const QJsonValue command : result.json["commands"].toArray())
            if (command["kind"] == "kernel")
                rows << QString("%1 %2 %3")
                            .arg(command["counters"]["stage"].toInt())
                            .arg(command["counters"]["pass"].toInt())
                            .arg(command["args"]["value"].toString());
        QCOMPARE(rows.join(','), "0 0 4,1 0 8,1 1 4");
    }

    void holdsNamesTheElementThatBreaksIt()
    {
        const CliResult result = runKernel({}, loopKernels, R"(buffers.log = { type = "int", values = [0, 0, 7, 5, 9] }
            steps = [{ kernel = "note", global = 1, args.value = 3 }]
            checks = [{ buffer = "log", holds = "i == 0 || log[i - 1] <= log[i]" }])");
        CLYDE_VERIFY_STATUS(result, "check-failed");
        CLYDE_VERIFY_CONTAINS(result.messages(), "log[3]");
    }

    void mistakesAreNamed_data()
    {
        QTest::addColumn<QString>("from");
        QTest::addColumn<QString>("to");
        QTest::addColumn<QString>("complaint");
        QTest::newRow("no repeat") << "repeat = \"most\""
                                   << ""
                                   << "'until' needs 'repeat'";
        QTest::newRow("a param's name") << "global = 1"
                                        << "global = 1\ncounter = 'most'"
                                        << "already a param";
        QTest::newRow("its own counter") << "repeat = \"most\""
                                         << "repeat = 'own'\ncounter = 'own'"
                                         << "'own'";
        QTest::newRow("a bad formula") << "x[0] < limit"
                                       << "z[0] < limit"
                                       << "'z'";
        QTest::newRow("a bad index") << "x[0] < limit"
                                     << "x[1] < limit"
                                     << "x[1]";
        QTest::newRow("a tolerance") << "holds ="
                                     << "abs = 1\nholds ="
                                     << "takes no 'abs'";
        QTest::newRow("a circle") << "shape = [1]"
                                  << "shape = ['len(y)']"
                                  << "depends on itself";
        QTest::newRow("no such axis") << "shape = [1]"
                                      << "shape = ['shape(x, 1)']"
                                      << "axis";
    }

    void mistakesAreNamed()
    {
        QFETCH(QString, from);
        QFETCH(QString, to);
        QFETCH(QString, complaint);
        const CliResult result = runKernel({}, loopKernels, replaceAll(halving, from.toStdString(), to.toStdString()));
        CLYDE_VERIFY_STATUS(result, "invalid");
        CLYDE_VERIFY_CONTAINS(result.messages(), complaint.toStdString());
        QVERIFY(result.firstError()["line"].toInt() > 0);
    }
};

CLYDE_TEST(LoopsTest)
#include "loops_test.moc"
