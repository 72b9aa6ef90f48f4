#include "support/processes.h"
#include "support/window/workbench.h"
#include "system/files.h"

#include <QAction>

#include <unistd.h>

#include <csignal>

using namespace clyde;
using test::Workbench;

namespace {

/// To the window, a frozen helper is a compiler that never finishes.
void freezeHelpers(std::string_view program)
{
    for (const int process : test::childrenNamed(getpid(), program))
        kill(process, SIGSTOP);
}

Status statusOnceSettled(Workbench& window)
{
    window.settle();
    return window.context().newestAnswer()->report->status;
}

} // namespace

class BackgroundBuildTest : public QObject {
    Q_OBJECT

private slots:
    void init() { Workbench::resetUser(); }

    void aRunawayMacroIsMarkedOnOpening()
    {
        const test::ScratchFolder folder;
        Workbench window(
            {folder.write("k.cl", test::valueOf(readFile(test::sourcePath("tests/data/limits/macro.cl"))))});
        QCOMPARE(statusOnceSettled(window), Status::BuildFailed);
        QCOMPARE(window.context().newestAnswer()->report->diagnostics.at(0).location.line, 41);
    }

    void stopEndsASlowBuildAndLiveChecking()
    {
        const test::ScratchFolder folder;
        Workbench window({test::writeScale(folder)});
        window.settle();
        test::waitUntil([] { return !test::childrenNamed(getpid(), "clyde-language").empty(); }, "live checking");
        freezeHelpers("clyde-runner");
        freezeHelpers("clyde-language");
        const std::vector<int> frozen = test::childrenNamed(getpid(), "clyde-language");
        window.retype("gain * x", "gain + x");
        test::waitUntil([&] { return std::ranges::any_of(window.engines().device.jobs(), &Job::isShown); },
                        "the build to show");
        const QAction* stop = window.findChild<QAction*>("stop");
        QVERIFY(stop->isEnabled());
        window.click("stop");
        QCOMPARE(statusOnceSettled(window), Status::Stopped);
        test::waitUntil([&] { return !std::ranges::all_of(frozen, test::isRunning); }, "live checking to end");
        test::waitUntil([&] { return !stop->isEnabled(); }, "Stop to grey out");
    }

    void aBuildThatNobodyAskedForRunsOutOfTime()
    {
        const test::ScratchFolder folder;
        Workbench window({test::writeScale(folder)});
        window.settle();
        freezeHelpers("clyde-runner");
        window.retype("gain * x", "gain + x");
        QCOMPARE(statusOnceSettled(window), Status::TimedOut);
        CLYDE_VERIFY_CONTAINS(window.context().newestAnswer()->report->diagnostics.back().help,
                              "Build and Run have none");
        for (const int process : test::childrenNamed(getpid(), "clyde-runner"))
            kill(process, SIGCONT);
        QCOMPARE(window.run(), Status::Ok);
    }
};

CLYDE_TEST(BackgroundBuildTest)
#include "background_build_test.moc"
