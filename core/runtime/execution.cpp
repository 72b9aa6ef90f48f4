#include "runtime/execution.h"

#include "plan/apply_check.h"
#include "runtime/fault_watch.h"
#include "runtime/repeater.h"

namespace clyde {

Result<ExecuteAnswer> execute(const RunContext& run, ResidentMemory& resident)
{
    const Plan& plan = run.plan;
    ExecuteAnswer answer;
    Timeline timeline(answer.run);
    BufferSet buffers(run, resident, timeline);
    run.notify(Progress{});
    CLYDE_TRY(buffers.fill());

    // Formulas see the declared contents, so computing them now saves keeping a copy of those.
    const bool reachesEnd = run.request.endLaunch == launchCount(plan.sequence);
    std::vector<std::optional<Array>> fromFormulas(reachesEnd && !run.request.timesOnly ? plan.checks.size() : 0);
    for (std::size_t index = 0; index < fromFormulas.size(); ++index)
        if (const auto* formula = std::get_if<Formula>(&plan.checks[index].expected))
            fromFormulas[index] = CLYDE_TRY(buffers.evaluate(*formula, plan.checks[index].buffer));

    buffers.upload();
    InputWatch inputs(run, buffers);
    {
        Launcher launcher(run, buffers, inputs, timeline, answer.run);
        const FaultWatch watch(run, buffers);
        if (run.request.repeats)
            answer.samples = CLYDE_TRY(launchRepeatedly(run, launcher, buffers, answer.run));
        else
            CLYDE_TRY(launcher.launch(run.request.firstLaunch, run.request.endLaunch));
    }

    if (run.request.isSampled())
        return answer;
    run.notify(Progress{.phase = Progress::Phase::Collecting, .launchesDone = answer.run.launchesDone});
    const std::vector<Array> contents = CLYDE_TRY(buffers.collect(answer));
    for (std::size_t index = 0; index < fromFormulas.size(); ++index) {
        const CheckPlan& check = plan.checks[index];
        const auto* other = std::get_if<EqualsBuffer>(&check.expected);
        const Array* expected = fromFormulas[index] ? &*fromFormulas[index]
                                : other             ? &contents[other->buffer]
                                                    : std::get_if<Array>(&check.expected);
        CheckResult result =
            applyCheck(check, contents[check.buffer], answer.run.buffers[check.buffer].changed, expected);
        if (!run.request.wantedData[check.buffer])
            result.expected.reset();
        else if (other)
            result.expected = answer.run.buffers[other->buffer].after;
        answer.run.checks.push_back(std::move(result));
    }
    inputs.failSpoiledChecks(answer.run);
    return answer;
}

} // namespace clyde
