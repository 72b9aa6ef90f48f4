// Runs very large inputs through the command line and through the window, each in a process of its own and with
// empty caches. Usage: wide_benchmark [PART OF AN INPUT'S NAME]

#include "benchmarks/support/timed_application.h"
#include "gui/editor/code_editor.h"
#include "gui/editor/editor_area.h"
#include "gui/theme/theme.h"
#include "gui/workbench/main_window.h"
#include "inputs.h"

#include <QTest>

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>

using namespace clyde;
using namespace clyde::test;

namespace {

/// Opens the kernel, runs it, types a key in it, and runs it again.
int workWindow(int argc, char** argv)
{
    TimedApplication application(argc, argv);
    Theme::instance().install();
    QElapsedTimer clock;
    clock.start();
    MainWindow window({argv[2]});
    window.show();
    WorkbenchContext& context = window.context();
    const auto run = [&] {
        const JobAnswerPointer before = context.newestAttempt();
        context.run();
        runUntil([&] { return context.newestAttempt() != before; });
        QCoreApplication::processEvents();
        return double(clock.restart()) / 1000;
    };
    QCoreApplication::processEvents();
    const double opening = double(clock.restart()) / 1000;
    application.longestMs = 0;
    const double first = run();
    const double again = run();
    QTest::keyClick(window.editors().current()->editor(), ' ');
    const QDeadlineTimer pause(1000);
    runUntil([&] { return pause.hasExpired() && !window.engine().isBusy(); });
    fmt::print("{:7.2f} s{:7.2f} s{:7.2f} s{:7.0f} ms", opening, first, again, application.longestMs);
    return context.newestAttempt()->report->status == Status::Ok ? 0 : 1;
}

/// Waits for a command, and returns the peak MiB of the largest process among it and its children.
long peakOf(std::vector<std::string> command, bool isQuiet)
{
    std::fflush(stdout);
    std::vector<char*> words(command.size() + 1);
    std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    for (int stream = isQuiet ? STDOUT_FILENO : STDERR_FILENO; stream <= STDERR_FILENO; ++stream)
        posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_WRONLY, 0);
    pid_t child = 0;
    int status = 1;
    rusage usage{};
    if (posix_spawn(&child, words[0], &files, nullptr, words.data(), environ) == 0)
        wait4(child, &status, 0, &usage);
    posix_spawn_file_actions_destroy(&files);
    if (status != 0)
        fmt::print(" FAILED");
    return usage.ru_maxrss / 1024;
}

void useEmptyHome(const ScratchFolder& folder, const std::string& name)
{
    for (const char* variable : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"})
        qputenv(variable, folder.path(name + '/' + variable).c_str());
}

} // namespace

int main(int argc, char** argv)
{
    if (argc == 3)
        return workWindow(argc, argv);
    if (!qEnvironmentVariableIsSet("DISPLAY"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    fmt::print("{:20}{:<37}{}\n{:20}{:>9}{:>9}{:>9}{:>10}{:>9}{:>9}{:>9}{:>10}{:>10}\n", "", "    clyde run",
               "     window", "", "first", "second", "third", "peak", "open", "first", "second", "stall", "peak");
    for (const LargeInput& input : largeInputs()) {
        if (argc == 2 && std::string_view(input.name).find(argv[1]) == std::string_view::npos)
            continue;
        const ScratchFolder folder;
        // In a process of its own, since a child's peak starts from its parent's.
        if (const pid_t writer = fork(); writer == 0) {
            input.write(folder);
            _exit(0);
        } else {
            waitpid(writer, nullptr, 0);
        }
        fmt::print("{:20}", input.name);
        useEmptyHome(folder, "cli");
        long peak = 0;
        for (int round = 0; round < 3; ++round) {
            QElapsedTimer clock;
            clock.start();
            peak = std::max(peak, peakOf({buildPath("bin/clyde"), "run", folder.path("k.cl"), "--timeout", "0"}, true));
            fmt::print("{:7.2f} s", double(clock.elapsed()) / 1000);
        }
        fmt::print("{:6} MiB", peak);
        useEmptyHome(folder, "window");
        fmt::print("{:6} MiB\n", peakOf({buildPath("bin/wide_benchmark"), "--window", folder.path("k.cl")}, false));
    }
}
