#include "support/drivers.h"
#include "support/paths.h"
#include "support/processes.h"
#include "support/test.h"
#include "workflows/run.h"

#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

using namespace clyde;
using namespace clyde::test;

namespace {

constexpr std::string_view accumulateSource = R"(
    kernel void add(global const int* step, global const int* from, global int* to, int extra)
    {
        int i = get_global_id(0);
        to[i] = from[i] + step[i] + extra;
    })";

constexpr std::string_view accumulateExperiment = R"(format = 1
    sources = ["k.cl"]
    [params]
    passes = 5
    [buffers]
    step = { type = "int", values = [1, 100] }
    from = { type = "int", shape = [2], formula = "i + 7" }
    to = { type = "int", shape = [2] }
    [[steps]]
    kernel = "add"
    global = [2]
    args = { extra = "iteration % 2" }
    repeat = "passes"
    swap = ["from", "to"])";

std::vector<int> intsAfter(const Report& report, std::size_t buffer)
{
    const Array& array = *report.run.value().buffers[buffer].after;
    std::vector<int> values;
    for (std::uint64_t index = 0; index < array.count(); ++index)
        values.push_back(static_cast<int>(array.valueAt(index, columnsOf(array.type).front()).toDouble()));
    return values;
}

std::vector<std::string> uploadsOf(const Report& report)
{
    std::vector<std::string> names;
    for (const CommandTiming& command : report.run.value().commands)
        if (command.kind == CommandTiming::Kind::Upload)
            names.push_back(command.name);
    return names;
}

} // namespace

class RunTest : public QObject {
    Q_OBJECT

    ScratchFolder m_folder;
    Request m_request;

private slots:
    void init()
    {
        qputenv("OCL_ICD_VENDORS", driverRegistry({"pocl"}).toUtf8());
        m_folder.write("k.cl", accumulateSource);
        m_request = {.files = {m_folder.write("k.toml", accumulateExperiment)}};
    }

    void everyRunStartsFromTheDeclaredContents()
    {
        Session session;
        const Report first = runExperiment(session, m_request);
        const Report second = runExperiment(session, m_request);
        QCOMPARE(intsAfter(first, 1), std::vector({14, 510}));
        QCOMPARE(intsAfter(second, 1), std::vector({14, 510}));
        QVERIFY(second.build->cached);
        QCOMPARE(uploadsOf(first), std::vector<std::string>({"step", "from", "to"}));
        QCOMPARE(uploadsOf(second), std::vector<std::string>({"from", "to"}));
    }

    void aWriteThroughConstDoesNotReachTheNextRun()
    {
        Session session;
        runExperiment(session, m_request);
        m_request.unsaved[m_folder.path("k.cl")] =
            "kernel void add(global const int* step, global int* from, global int* to, int extra)"
            "{ ((global int*)step)[get_global_id(0)] += 1; }";
        QCOMPARE(intsAfter(runExperiment(session, m_request), 0), std::vector({6, 105}));
        QCOMPARE(intsAfter(runExperiment(session, m_request), 0), std::vector({6, 105}));
    }

    void resumingGivesWhatOneRunGives()
    {
        Session session;
        Request stepping = m_request;
        for (std::uint64_t launches = 0; launches <= 5; ++launches) {
            m_request.stopAfter = stepping.stopAfter = launches;
            stepping.resumeFrom = std::make_shared<Report>(runExperiment(session, stepping));
            const Report whole = runExperiment(session, m_request);
            QCOMPARE(intsAfter(*stepping.resumeFrom, 1), intsAfter(whole, 1));
            QCOMPARE(intsAfter(*stepping.resumeFrom, 2), intsAfter(whole, 2));
            QCOMPARE(stepping.resumeFrom->run->steps[0].launches, launches);
        }
    }

    void manyIterationsGiveABoundedReport()
    {
        Session session;
        m_request.overrides.settings = {{"passes", "3000"}};
        const Report report = runExperiment(session, m_request);
        QCOMPARE(intsAfter(report, 1), std::vector({4507, 301'508}));
        QCOMPARE(report.run->steps[0].launches, 3000U);
        QCOMPARE(report.run->commandsLeftOut, 2000U);
        for (const CommandTiming& command : report.run->commands)
            QVERIFY(command.queued <= command.submitted && command.submitted <= command.start &&
                    command.start <= command.end);
    }

    void manyResultsNeedNoHighLimitOnOpenFiles()
    {
        constexpr int count = 100;
        rlimit files{};
        getrlimit(RLIMIT_NOFILE, &files);
        files.rlim_cur = count / 2;
        setrlimit(RLIMIT_NOFILE, &files);
        m_folder.write("k.cl", "kernel void set(global int* out, int value) { out[0] = value; }");
        std::string text = "sources = ['k.cl']\n";
        for (int i = 0; i < count; ++i)
            text += fmt::format("[buffers.b{0}]\ntype = 'int'\nshape = [{1}]\n"
                                "[[steps]]\nkernel = 'set'\nglobal = [1]\nargs = ['b{0}', 7]\n",
                                i, i == 0 ? 1 : 20'000);
        Session session;
        const Report report = runExperiment(session, {.files = {m_folder.write("many.toml", text)}});
        QCOMPARE(report.status, Status::Ok);
        for (std::size_t buffer = 0; buffer < count; ++buffer)
            QCOMPARE(intsAfter(report, buffer).front(), 7);
    }

    void resultsAndLaterRunsOutliveAKilledRunner()
    {
        Session session;
        const Report before = runExperiment(session, m_request);
        const int runner = childrenNamed(getpid(), "clyde-runner").at(0);
        kill(runner, SIGKILL);
        QTRY_VERIFY_WITH_TIMEOUT(!isRunning(runner), 60'000);
        QCOMPARE(intsAfter(before, 1), std::vector({14, 510}));
        QCOMPARE(intsAfter(runExperiment(session, m_request), 1), std::vector({14, 510}));
    }

    void reportsARunnerThatIsKilledMidRun()
    {
        Session session;
        m_request.overrides.settings = {{"passes", "1000000000"}};
        session.control().progressed = [](const std::string& activity, double) {
            if (activity.starts_with("Running"))
                for (const int runner : childrenNamed(getpid(), "clyde-runner"))
                    kill(runner, SIGKILL);
        };
        const Report report = runExperiment(session, m_request);
        QCOMPARE(report.status, Status::Crashed);
        CLYDE_VERIFY_CONTAINS(report.diagnostics.back().message, "kernel 'add' (step 1) was killed");
    }

    void preparingLaunchesNothing()
    {
        Session session;
        m_request.unsaved[m_folder.path("k.cl")] =
            "kernel void add(global int* step, global int* from, global int* to, int extra) { for (;;) to[0]++; }";
        const Report report = prepareExperiment(session, m_request);
        QCOMPARE(report.status, Status::Ok);
        QVERIFY(report.plan && !report.run);
    }
};

CLYDE_TEST(RunTest)
#include "run_test.moc"
