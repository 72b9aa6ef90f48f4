#include "engine/failure_report.h"

#include "base/text.h"
#include "base/units.h"
#include "protocol/memory_allowance.h"
#include "system/signals.h"

#include <fmt/ranges.h>

namespace clyde {
namespace {

using Cause = HelperEnd::Cause;

struct LikelyCauses {
    std::string ofCrash;
    std::string ofHang;
    std::string ofHunger;
};

std::string lastLines(const std::string& text)
{
    constexpr int shown = 6;
    const LineIndex lines(text);
    return text.substr(lines.offsetOf(lines.lineCount() - shown + 1, 1));
}

Refusal explainEnd(const HelperEnd& end, const std::string& subject, const SourceLocation& location,
                   const LikelyCauses& causes, Timeout timeout)
{
    Refusal refusal{Status::Crashed, {fmt::format("{} {}", subject, end.description()), location, causes.ofCrash}};
    if (end.cause == Cause::Stopped) {
        refusal.status = Status::Stopped;
        refusal.error.help = "If it seemed to hang: " + causes.ofHang;
    } else if (end.cause == Cause::TimedOut) {
        refusal.status = Status::TimedOut;
        refusal.error.message = fmt::format("{} did not finish within {:g} s, and was stopped", subject,
                                            std::chrono::duration<double>(*timeout).count());
        refusal.error.help = fmt::format("Likely causes: {} If it only needs longer, raise --timeout.", causes.ofHang);
    } else if (end.ranOutOfMemory()) {
        refusal.error.help =
            fmt::format("Likely causes: {} If it only needs more, set {} to the number of GiB to allow.",
                        causes.ofHunger, memoryVariable);
        return refusal;
    } else if (end.cause == Cause::CutOff) {
        return {Status::DriverError, end.linkFailure};
    } else if (end.cause == Cause::NotStarted) {
        refusal.error = {"the process that hosts the driver could not be started", {}, end.lastWords};
        return refusal;
    } else if (end.cause == Cause::Signalled && isSentToEnd(end.code)) {
        refusal.error.help = "Something outside Clyde ended the process that hosts the driver. The system does that "
                             "when memory runs out. The next run starts a new one.";
    }
    if (!end.lastWords.empty())
        refusal.error.help += "\nThe driver wrote: " + lastLines(end.lastWords);
    return refusal;
}

std::string describeActivity(const Progress& progress, const Plan& plan)
{
    switch (progress.phase) {
    case Progress::Phase::Preparing:
        return "setting up the buffers";
    case Progress::Phase::Formula:
        return "the formula";
    case Progress::Phase::Collecting:
        return "reading back the results";
    case Progress::Phase::Launching:
        break;
    }
    std::vector<std::string> steps;
    steps.reserve(progress.steps.size());
    for (const std::size_t step : progress.steps)
        steps.push_back(describeStep(plan, step));
    return fmt::format("{}", fmt::join(steps, " or "));
}

} // namespace

std::string describeProgress(const Progress& progress, const Plan& plan)
{
    switch (progress.phase) {
    case Progress::Phase::Preparing:
        return "Filling buffers";
    case Progress::Phase::Formula:
        return "Computing formulas";
    case Progress::Phase::Collecting:
        return "Reading results";
    case Progress::Phase::Launching:
        break;
    }
    return "Running " + plan.steps[progress.steps.back()].kernel;
}

std::string describeStep(const Plan& plan, std::size_t step)
{
    return fmt::format("kernel '{}' (step {})", plan.steps[step].kernel, step + 1);
}

Refusal explainUnfinishedBuild(const HelperEnd& end, const ProgramPlan& program, Timeout timeout)
{
    if (program.source.sources.empty())
        return explainEnd(end, "the driver, while loading the program,", {program.module.path},
                          {"Likely causes: the file is damaged, or was made for another device or driver version.",
                           "the driver is compiling a very large program.",
                           "the file is damaged, or holds a huge array."},
                          timeout);
    Refusal refusal =
        explainEnd(end, "the driver's compiler", {program.source.sources.front().path},
                   {"Likely causes: recursion, a huge array or unrolled loop, or a fault in the compiler. "
                    "Removing code until it builds shows the place.",
                    "a macro that expands without bound, or a huge unrolled loop.",
                    "a macro that expands without bound, a huge array, or a huge unrolled loop."},
                   timeout);
    if (end.ranOutOfMemory())
        refusal.status = Status::BuildFailed;
    return refusal;
}

Refusal explainUnfinishedRun(const HelperEnd& end, const LastKnown& last, const Plan& plan, Timeout timeout)
{
    constexpr auto tooLarge = "buffers that are too large for this machine.";
    const Progress& progress = last.progress;
    LikelyCauses causes{
        "Likely causes: an index far outside a buffer, a null pointer, a very large private or local array, or a "
        "barrier that only some work-items of a group reach.",
        "a loop that never ends, or a barrier that only some work-items of a group reach.",
        "a huge private or constant array, or a huge unrolled loop. Large data belongs in a buffer."};
    if (progress.phase == Progress::Phase::Preparing)
        causes = {"Likely cause: the buffers are too large for the memory that is free.", "very large buffers.",
                  tooLarge};
    if (progress.phase == Progress::Phase::Collecting)
        causes = {"Likely cause: a kernel wrote far outside its buffers and damaged the driver.", "very large buffers.",
                  tooLarge};

    const SourceLocation location =
        progress.steps.empty() ? progress.formula : plan.steps[progress.steps.front()].location;
    Refusal refusal = explainEnd(end, describeActivity(progress, plan), location, causes, timeout);
    if (last.badAccess && last.badAccess->buffer) {
        const BufferPlan& buffer = plan.buffers[*last.badAccess->buffer];
        refusal.error.message +=
            fmt::format(": it reached for {}[{}], out of bounds: '{}' has {}", buffer.name, last.badAccess->element,
                        buffer.name, formatCount(buffer.contents.count(), "element"));
        refusal.error.help = "Check the index, and that the global size fits the buffer.";
    } else if (last.badAccess) {
        refusal.error.message += ": it used a null pointer";
        refusal.error.help =
            "Look for a pointer that was never set, a small number cast to a pointer, or a null argument.";
    }
    return refusal;
}

} // namespace clyde
