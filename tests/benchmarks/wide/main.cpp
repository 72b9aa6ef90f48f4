// Takes very large inputs through each feature, on the command line and in the window, from empty caches.
// Usage: wide_benchmark [PART OF AN INPUT'S NAME [PART OF A FEATURE'S NAME]]

#include "benchmarks/support/timed_application.h"
#include "features.h"
#include "gui/theme/theme.h"
#include "inputs.h"

#include <QDir>

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <sstream>

using namespace clyde;
using namespace clyde::test;

namespace {

bool matches(std::string_view name, std::string_view part)
{
    return name.find(part) != std::string_view::npos;
}

/// Returns the seconds until the window last had work. It has none once it has been idle for longer than its pauses.
double secondsUntilIdle(MainWindow& window, const QElapsedTimer& clock)
{
    constexpr int idleMs = 600;
    qint64 busyUntil = clock.elapsed();
    runUntil(
        [&] {
            if (std::ranges::any_of(window.engines().all(), &Engine::isBusy))
                busyUntil = clock.elapsed();
            return clock.elapsed() > busyUntil + idleMs;
        },
        5);
    return double(busyUntil) / 1000;
}

/// Prints a line for each feature.
int workWindow(int argc, char** argv)
{
    const std::string chosen = argv[2];
    TimedApplication application(argc, argv);
    Theme::instance().install();
    QElapsedTimer clock;
    clock.start();
    MainWindow window({"k.cl"});
    window.show();
    const auto report = [&] {
        const double seconds = secondsUntilIdle(window, clock);
        fmt::print("{:8.2f} s{:6.0f} ms{:6.0f} ms\n", seconds, std::exchange(application.longestMs, 0),
                   std::exchange(application.longestProcessorMs, 0));
        clock.restart();
    };
    report();
    for (const Feature& feature : features()) {
        if (matches(feature.name, chosen)) {
            feature.start(window);
            report();
        }
    }
    return 0;
}

struct Usage {
    double seconds = 0;
    long peakMib = 0; ///< of the largest process among the command and its children
    bool failed = false;
};

Usage measure(std::vector<std::string> command, const std::string& outputFile)
{
    std::vector<char*> words(command.size() + 1);
    std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, outputFile.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    QElapsedTimer clock;
    clock.start();
    pid_t child = 0;
    int status = 1;
    rusage usage{};
    if (posix_spawn(&child, words[0], &files, nullptr, words.data(), environ) == 0)
        wait4(child, &status, 0, &usage);
    posix_spawn_file_actions_destroy(&files);
    return {double(clock.elapsed()) / 1000, usage.ru_maxrss / 1024, status != 0};
}

std::string describeCommand(const Feature& feature)
{
    if (feature.command.empty())
        return {};
    std::vector<std::string> command = feature.command;
    command.insert(command.begin(), buildPath("bin/clyde"));
    const Usage usage = measure(command, "/dev/null");
    return fmt::format("{:8.2f} s{:6} MiB{}", usage.seconds, usage.peakMib, usage.failed ? " FAILED" : "");
}

void useEmptyHome(const ScratchFolder& folder, const std::string& name)
{
    for (const char* variable : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"})
        qputenv(variable, folder.path(name + '/' + variable).c_str());
}

void measureInput(const LargeInput& input, const std::string& chosenFeatures)
{
    const ScratchFolder folder;
    // In a process of its own, since a child's peak starts from its parent's.
    if (const pid_t writer = fork(); writer == 0) {
        input.write(folder);
        _exit(0);
    } else {
        waitpid(writer, nullptr, 0);
    }
    QDir::setCurrent(folder.path().c_str());
    useEmptyHome(folder, "window");
    const Usage window = measure({buildPath("bin/wide_benchmark"), "--window", chosenFeatures}, "window.txt");
    std::istringstream windowLines(folder.read("window.txt"));
    const auto printRow = [&windowLines](const char* name, const std::string& commandLine) {
        std::string inWindow;
        std::getline(windowLines, inWindow);
        fmt::print("  {:10}{:27}{}\n", name, commandLine, inWindow);
        std::fflush(stdout);
    };

    fmt::print("{}; the window's peak is {} MiB{}\n", input.name, window.peakMib, window.failed ? " FAILED" : "");
    printRow("open", "");
    useEmptyHome(folder, "cli");
    for (const Feature& feature : features())
        if (matches(feature.name, chosenFeatures))
            printRow(feature.name, describeCommand(feature));
    QDir::setCurrent("/");
}

} // namespace

int main(int argc, char** argv)
{
    if (argc == 3 && std::string_view(argv[1]) == "--window")
        return workWindow(argc, argv);
    if (!qEnvironmentVariableIsSet("DISPLAY"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    fmt::print("{:>22}{:>10}{:>17}{:>9}{:>9}\n", "command", "peak", "window", "stall", "of CPU");
    std::fflush(stdout);
    for (const LargeInput& input : largeInputs())
        if (matches(input.name, argc > 1 ? argv[1] : ""))
            measureInput(input, argc > 2 ? argv[2] : "");
}
