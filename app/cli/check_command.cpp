#include "cli/commands.h"
#include "cli/run_output.h"
#include "workflows/check.h"

#include <unistd.h>

#include <csignal>
#include <cstdio>

namespace clyde {
namespace {

std::atomic<bool>* stopFlag = nullptr;

/// The first Ctrl+C ends the check with what it has found. The second ends the process.
void stopOnInterrupt(JobControl& control)
{
    stopFlag = &control.stopRequested;
    struct sigaction action {};
    action.sa_handler = [](int) { *stopFlag = true; };
    action.sa_flags = int(SA_RESETHAND);
    sigaction(SIGINT, &action, nullptr);
}

void showProgressOnTerminal(JobControl& control)
{
    const auto shownFrom = std::chrono::steady_clock::now() + std::chrono::seconds(1);
    control.progressed = [shownFrom](const std::string& activity, double fraction) {
        if (std::chrono::steady_clock::now() >= shownFrom)
            fmt::print(stderr, "\r\033[K{}{}  (Ctrl+C stops; --groups {} checks a sample)", activity,
                       fraction < 0 ? "" : fmt::format(" {:.0f}%", fraction * 100), suggestedGroups);
    };
}

void offerSmallerSize(Report& report)
{
    const std::optional<Define> smaller = suggestSmallerSize(*report.plan);
    report.diagnostics.push_back(
        {.severity = Severity::Note,
         .origin = Origin::Run,
         .message = "the simulator is thousands of times slower than a device, and most faults show at a smaller size",
         .help = fmt::format("Try {}--groups {}, which runs the first and last work-groups of each launch.",
                             smaller ? fmt::format("--set {}={}, or ", smaller->name, smaller->value) : "",
                             suggestedGroups)});
}

} // namespace

int checkCommand(const Options& options)
{
    Session session;
    const bool showsProgress = isatty(STDERR_FILENO) != 0;
    if (showsProgress)
        showProgressOnTerminal(session.control());
    stopOnInterrupt(session.control());
    auto [report, summary] = checkExperiment(session, requestToRun(options), options.groups);
    std::signal(SIGINT, SIG_DFL);
    if (showsProgress)
        std::fputs("\r\033[K", stderr);

    if (summary.hasBegun && (report.status == Status::TimedOut || report.status == Status::Stopped))
        offerSmallerSize(report);
    CommandOutput output = describeRun(report, options);
    output.json["faults"] = summary.faults;
    output.json["complete"] = summary.isComplete;
    if (summary.hasBegun)
        output.text += summary.verdict() + '\n';
    return finish(options, report, output);
}

} // namespace clyde
