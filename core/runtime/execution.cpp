#include "runtime/execution.h"

#include "plan/apply_check.h"
#include "runtime/fault_watch.h"
#include "runtime/repeater.h"

namespace clyde {
namespace {

Result<CheckResult> checkProperty(const RunContext& run, const CheckPlan& check, const std::vector<Array>& contents)
{
    const Formula& formula = std::get<Property>(check.expected).formula;
    const Array& actual = contents[check.buffer];
    std::vector<Bytes> inputs;
    std::ranges::transform(contents, std::back_inserter(inputs), &Array::stored);
    const Bytes truths = CLYDE_TRY(Bytes::allocate(actual.count(), Bytes::Sharing::Private));
    CLYDE_TRY(computeFormula(run, formula, generateConditionKernel(formula, actual.count(), run.plan, run.device.info),
                             inputs, truths, actual.count()));
    return applyProperty(actual, truths.span());
}

/// `fromFormulas` has an entry for each check.
Result<> applyChecks(const RunContext& run, const std::vector<Array>& contents,
                     const std::vector<std::optional<Array>>& fromFormulas, RunResult& result)
{
    for (std::size_t index = 0; index < fromFormulas.size(); ++index) {
        const CheckPlan& check = run.plan.checks[index];
        if (std::holds_alternative<Property>(check.expected)) {
            result.checks.push_back(CLYDE_TRY(checkProperty(run, check, contents)));
            continue;
        }
        const auto* other = std::get_if<EqualsBuffer>(&check.expected);
        const Array* expected = fromFormulas[index] ? &*fromFormulas[index]
                                : other             ? &contents[other->buffer]
                                                    : std::get_if<Array>(&check.expected);
        CheckResult& outcome = result.checks.emplace_back(
            applyCheck(check, contents[check.buffer], result.buffers[check.buffer].changed, expected));
        if (!run.request.wantedData[check.buffer])
            outcome.expected.reset();
        else if (other)
            outcome.expected = result.buffers[other->buffer].after;
    }
    return {};
}

Result<ExecuteAnswer> executeOnce(const RunContext& run, ResidentMemory& resident)
{
    const Plan& plan = run.plan;
    ExecuteAnswer answer;
    Timeline timeline(answer.run);
    BufferSet buffers(run, resident, timeline);
    run.notify(Progress{});
    CLYDE_TRY(buffers.fill());

    // Formulas see the declared contents, so computing them now saves keeping a copy of those.
    const bool mayReachEnd = run.request.endLaunch == launchCount(plan.sequence) || hasOpenLoops(plan.sequence);
    std::vector<std::optional<Array>> fromFormulas(mayReachEnd && !run.request.timesOnly ? plan.checks.size() : 0);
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
    const Sequence& sequence = answer.run.settled ? *answer.run.settled : plan.sequence;
    const std::vector<Array> contents =
        CLYDE_TRY(buffers.collect(answer, namesAfter(sequence, plan.buffers.size(), answer.run.launchesDone)));
    if (answer.run.launchesDone == launchCount(sequence)) {
        CLYDE_TRY(applyChecks(run, contents, fromFormulas, answer.run));
        inputs.failSpoiledChecks(answer.run);
    }
    return answer;
}

/// Repeats, and looks at inputs between launches, go by launch numbers.
bool needsSettledLoops(const ExecuteRequest& request)
{
    return hasOpenLoops(request.plan.sequence) &&
           (request.repeats || !std::ranges::all_of(findWatchedInputs(request.plan), &WatchedInput::isConstant));
}

} // namespace

Result<ExecuteAnswer> execute(const RunContext& run, ResidentMemory& resident)
{
    if (!needsSettledLoops(run.request))
        return executeOnce(run, resident);
    ExecuteRequest request = run.request;
    const RunContext own{run.device, run.programs, request, request.plan, run.notify};
    request.repeats.reset();
    request.lookedAt.reset();
    request.timesOnly = true;
    const RunResult trial = CLYDE_TRY(executeOnce(own, resident)).run;
    request = run.request;
    request.plan.sequence = *trial.settled;
    request.endLaunch = trial.launchesDone;
    ExecuteAnswer answer = CLYDE_TRY(executeOnce(own, resident));
    answer.run.settled = trial.settled;
    return answer;
}

} // namespace clyde
