#include "workflows/run.h"

#include "device/device_choice.h"
#include "plan/check_sources.h"
#include "plan/launches.h"
#include "workflows/drafting.h"
#include "workflows/findings.h"
#include "workflows/local_sizes.h"
#include "workflows/run_plan.h"

#include <fmt/ranges.h>

namespace clyde {
namespace {

Result<std::vector<bool>> wantedBuffers(const Plan& plan, const Request& request)
{
    std::vector<bool> wanted(plan.buffers.size(), !request.wantedData);
    std::vector<std::string> names;
    std::ranges::transform(plan.buffers, std::back_inserter(names), &BufferPlan::name);
    for (const std::string& name : request.wantedData.value_or(std::vector<std::string>())) {
        const auto found = std::ranges::find(names, name);
        if (found == names.end())
            return fail("the experiment has no buffer named '{}'; it has {}", name,
                        names.empty() ? "none" : fmt::format("'{}'", fmt::join(names, "', '")));
        wanted[found - names.begin()] = true;
    }
    return wanted;
}

bool canResume(const Report& earlier, const Report& present, std::uint64_t endLaunch)
{
    // The checks need to have seen their inputs before the steps that may spoil them.
    const auto isPast = [&earlier](const WatchedInput& input) {
        return !input.isConstant && input.before.launchesDone < earlier.run->launchesDone;
    };
    return earlier.status == Status::Ok && earlier.run && earlier.run->launchesDone <= endLaunch &&
           !present.plan->hasVariables &&
           ((endLaunch < launchCount(present.plan->sequence) && !hasOpenLoops(present.plan->sequence)) ||
            std::ranges::none_of(findWatchedInputs(*present.plan), isPast)) &&
           earlier.device->id == present.device->id && earlier.source == present.source &&
           earlier.experimentText == present.experimentText && earlier.plan->scope == present.plan->scope &&
           earlier.plan->steps.size() == present.plan->steps.size() &&
           std::ranges::all_of(earlier.run->buffers, [](const BufferResult& buffer) {
               return buffer.after && !buffer.after->stored.isLost();
           });
}

void addEarlierTimes(RunResult& run, const RunResult& earlier)
{
    for (std::size_t step = 0; step < run.steps.size(); ++step) {
        const StepTiming& before = earlier.steps[step];
        StepTiming& timing = run.steps[step];
        if (before.launches == 0)
            continue;
        timing = {timing.launches + before.launches, timing.totalNs + before.totalNs,
                  timing.launches == 0 ? before.minNs : std::min(timing.minNs, before.minNs),
                  std::max(timing.maxNs, before.maxNs), before.firstLaunchCostNs};
    }
}

void addFindings(Report& report, Status status, const Diagnostics& findings)
{
    report.diagnostics.insert(report.diagnostics.end(), findings.begin(), findings.end());
    if (!findings.empty() && report.status == Status::Ok)
        report.status = status;
}

void takeSequence(Report& report, Sequence settled)
{
    if (!hasOpenLoops(report.plan->sequence))
        return;
    auto plan = std::make_shared<Plan>(*report.plan);
    plan->sequence = std::move(settled);
    report.plan = std::move(plan);
}

/// A step that fails has already said so in the report.
template <typename Work>
Report reportOf(Session& session, const Request& request, Work work)
{
    Preparation preparation(session, request);
    (void)std::invoke(work, preparation);
    addDraftDoubts(preparation.report());
    return std::move(preparation.report());
}

} // namespace

void resume(ExecuteRequest& request, const RunResult& earlier)
{
    request.firstLaunch = earlier.launchesDone;
    const std::vector<std::size_t> names = namesAfter(request.plan, request.firstLaunch);
    for (std::size_t name = 0; name < names.size(); ++name) {
        const BufferResult& buffer = earlier.buffers[name];
        request.resumedContents.push_back(buffer.changed || names[name] != name ? buffer.after : std::nullopt);
    }
}

Preparation::Step<> runPlan(Session& session, const Request& request, Preparation& preparation,
                            const std::optional<Observation>& observation,
                            const std::function<void(const RunnerMessage&)>& observed)
{
    Report& report = preparation.report();
    const std::shared_ptr<const Plan> planned = report.plan;
    const Plan& plan = *planned;
    const Result<std::vector<bool>> wanted = wantedBuffers(plan, request);
    if (!wanted)
        return preparation.refuse(Status::Invalid, wanted.error(), Origin::Run);

    const std::uint64_t launches = launchCount(plan.sequence);
    ExecuteRequest execution{
        .plan = plan, .wantedData = *wanted, .endLaunch = std::min(request.stopAfter.value_or(launches), launches)};
    execution.observation = observation;
    if (const auto* check = observation ? std::get_if<CheckObservation>(&*observation) : nullptr;
        check && check->groups)
        execution.plan.checks.clear();
    const bool resumes = request.resumeFrom && canResume(*request.resumeFrom, report, execution.endLaunch);
    if (resumes) {
        execution.plan.sequence = request.resumeFrom->plan->sequence;
        execution.endLaunch = std::min(execution.endLaunch, launchCount(execution.plan.sequence));
        takeSequence(report, execution.plan.sequence);
        resume(execution, *request.resumeFrom->run);
    }

    const Editing editing = request.editing.value_or(Editing());
    if (const auto shown = std::ranges::find(plan.buffers, editing.lookedAt, &BufferPlan::name);
        shown != plan.buffers.end())
        execution.lookedAt = shown - plan.buffers.begin();

    const auto listen = [&](const RunnerMessage& notice) {
        if (const auto* progress = std::get_if<Progress>(&notice); progress && progress->early && editing.showEarly)
            editing.showEarly(report.plan, *progress->early);
        observed(notice);
    };
    auto [answer, printed] = session.execute(*report.device, std::move(execution), request.timeout, listen);
    report.output = report.scriptOutput + printed.text;
    report.outputBytesCut = printed.bytesCut;
    if (!answer)
        return preparation.refuse(answer.error().status, answer.error().error, Origin::Run);
    if (answer->run.settled)
        takeSequence(report, *std::exchange(answer->run.settled, std::nullopt));
    std::ranges::move(describeUsedUpLoops(report.plan->sequence), std::back_inserter(report.diagnostics));
    if (!observation)
        addFindings(report, Status::FaultsFound, describeFaults(plan, *answer));
    addFindings(report, Status::CheckFailed, describeFailedChecks(plan, answer->run));
    report.run = std::move(answer->run);
    if (resumes)
        addEarlierTimes(*report.run, *request.resumeFrom->run);
    return {};
}

void settleLoops(Session& session, const Request& request, Report& report)
{
    if (!report.plan || !hasOpenLoops(report.plan->sequence))
        return;
    ExecuteRequest execution{.plan = *report.plan,
                             .wantedData = std::vector<bool>(report.plan->buffers.size()),
                             .endLaunch = launchCount(report.plan->sequence),
                             .timesOnly = true};
    execution.plan.checks.clear();
    if (Outcome<ExecuteAnswer> answer = session.execute(*report.device, std::move(execution), request.timeout).answer)
        takeSequence(report, std::move(*answer->run.settled));
}

const DeviceList& devicesFor(Session& session, const Request& request)
{
    const std::string host = hostOf(request.device);
    return session.devicesOf(host.empty() ? request.host : host);
}

Report buildProgram(Session& session, const Request& request)
{
    return reportOf(session, request, &Preparation::build);
}

Report draftExperimentFor(Session& session, const Request& request)
{
    return reportOf(session, request, &Preparation::draft);
}

Report prepareExperiment(Session& session, const Request& request)
{
    return reportOf(session, request, &Preparation::plan);
}

void generateCodeAhead(Session& session, const Report& prepared)
{
    if (!prepared.plan)
        return;
    // Only the launches matter, and data may have a long way to travel.
    ExecuteRequest request{.plan = *prepared.plan, .onlyPrepares = true};
    request.plan.buffers.clear();
    request.plan.checks.clear();
    session.execute(*prepared.device, std::move(request));
}

Report runExperiment(Session& session, const Request& request)
{
    return reportOf(session, request, [&](Preparation& preparation) {
        return preparation.plan()
            .and_then([&] { return settleLocalSizes(session, request, preparation); })
            .and_then([&] { return runPlan(session, request, preparation); });
    });
}

} // namespace clyde
