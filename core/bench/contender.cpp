#include "bench/contender.h"

#include "base/units.h"
#include "plan/loops.h"
#include "profile/counting.h"
#include "workflows/run_plan.h"
#include "workflows/shortest_time.h"

#include <set>

namespace clyde {
namespace {

/// Short enough that entries see the same changes of clock speed and load, and long beside setting up a turn.
constexpr std::uint64_t roundNs = 25'000'000;
constexpr std::uint64_t mostRepeatsInRound = 200;
/// A time of this many ticks of the device's clock says little.
constexpr double fewTicks = 10;

double bytesOfTimedSteps(const Plan& plan)
{
    std::set<std::size_t> buffers;
    for (const KernelStep& step : plan.steps)
        for (const Argument& argument : step.arguments)
            if (const auto* bound = std::get_if<BufferArgument>(&argument); bound != nullptr && step.timed)
                buffers.insert(bound->buffer);
    double bytes = 0;
    for (const std::size_t buffer : buffers)
        bytes += double(plan.buffers[buffer].contents.byteSize());
    return bytes;
}

bool changedAny(const std::vector<bool>& written, const RunResult& run, const ReportPointer& setUp)
{
    for (std::size_t index = 0; index < written.size(); ++index) {
        const BufferResult& result = run.buffers[index];
        if (written[index] &&
            (setUp ? compareArrays(*result.after, *setUp->run->buffers[index].after, {}).mismatchedElements > 0
                   : result.changed))
            return true;
    }
    return false;
}

void appendSamples(std::vector<std::uint64_t>& to, const std::vector<std::uint64_t>& more)
{
    to.insert(to.end(), more.begin(), more.end());
}

} // namespace

Contender::Contender(Session& session, Request request, bool keepsOutputs)
    : m_session(session), m_timeout(request.timeout)
{
    m_entry.variant = request.overrides.variant;
    run(std::move(request), keepsOutputs);
    m_entry.device = m_report.device.value_or(DeviceInfo());
    m_entry.status = m_report.status;
}

void Contender::run(Request request, bool keepsOutputs)
{
    request.wantedData.emplace();
    Preparation preparation(m_session, request);
    ReportPointer setUp;
    const Preparation::Step<> ran = preparation.plan().and_then([&]() -> Preparation::Step<> {
        const Report& report = preparation.report();
        m_span = findTimedSpan(*report.plan);
        if (m_span.first == m_span.end)
            return preparation.refuse(Status::Invalid,
                                      {"there is nothing to time",
                                       {report.experimentPath},
                                       "At least one step must launch a kernel, and not have 'timed = false'."},
                                      Origin::Experiment);
        // The untimed launches at the start run once, and every round goes on from the buffers that they leave.
        const bool setsUpOnce = m_span.first > 0 && !report.plan->hasVariables && !hasOpenLoops(report.plan->sequence);
        if (keepsOutputs || setsUpOnce)
            request.wantedData.reset();
        if (setsUpOnce) {
            request.stopAfter = m_span.first;
            CLYDE_TRY(runPlan(m_session, request, preparation));
            if (report.status != Status::Ok)
                return tl::unexpected(report.status);
            request.resumeFrom = setUp = std::make_shared<const Report>(report);
            request.stopAfter.reset();
        }
        return runPlan(m_session, request, preparation);
    });
    m_report = std::move(preparation.report());
    if (!ran) {
        m_report.run.reset();
        return;
    }
    if (setUp && m_report.output != setUp->output)
        m_report.output.replace(0, m_report.scriptOutput.size(), setUp->output);
    m_span = findTimedSpan(*m_report.plan);
    describeWork();
    m_entry.changedNothing = !changedAny(m_span.mayWrite, *m_report.run, setUp);
    if (m_report.status == Status::Ok || m_report.status == Status::CheckFailed)
        prepareTiming(setUp);
}

void Contender::describeWork()
{
    const Plan& plan = *m_report.plan;
    m_entry.files = plan.program.source.writtenFiles();
    std::ranges::transform(plan.steps, std::back_inserter(m_entry.kernels), &KernelStep::kernel);
    m_entry.samples.stepNs.resize(plan.steps.size());
    m_entry.runCommands = m_report.run->commands;
    m_entry.flops = plan.flops;
    m_entry.bytes = plan.bytes.value_or(bytesOfTimedSteps(plan));
    m_entry.bytesAreEstimated = !plan.bytes;
}

void Contender::countWork()
{
    if (!canBeTimed() || (m_entry.flops && !m_entry.bytesAreEstimated))
        return;
    const Outcome<RunCounts> counts = countRun(m_session, m_report, m_timeout);
    if (!counts || counts->isPartial)
        return add(Severity::Note, {"its operations could not be counted: " +
                                        (counts ? "there are too many" : counts.error().error.message),
                                    {m_report.experimentPath},
                                    "Give them in [metrics]."});
    m_entry.flops = m_entry.flops.value_or(counts->flops());
    if (std::exchange(m_entry.bytesAreEstimated, false))
        m_entry.bytes = counts->bytes();
}

void Contender::prepareTiming(const ReportPointer& setUp)
{
    m_timing = {.plan = *m_report.plan,
                .wantedData = std::vector<bool>(m_report.plan->buffers.size()),
                .endLaunch = m_span.end,
                .timesOnly = true};
    m_timing->plan.checks.clear();
    if (setUp)
        resume(*m_timing, *setUp->run);
}

void Contender::timeRound(const BenchEffort& effort)
{
    const bool isFirst = m_entry.roundMedians.empty();
    const auto warmUpNs = static_cast<std::uint64_t>(effort.warmUpSeconds * 1e9);
    m_timing->repeats = {.warmUpNs = isFirst ? warmUpNs : 0, .mostRepeats = mostRepeatsInRound, .budgetNs = roundNs};
    const auto start = std::chrono::steady_clock::now();
    Outcome<ExecuteAnswer> answer = m_session.execute(m_entry.device, *m_timing, m_timeout).answer;
    m_secondsSpent += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() -
                      (isFirst ? effort.warmUpSeconds : 0);
    if (answer && answer->overruns.empty())
        return addRound(std::move(*answer));

    m_timing.reset();
    const Refusal refusal = answer ? Refusal{Status::FaultsFound,
                                             {"a kernel wrote outside its buffers in a repeat, though not at first",
                                              m_report.plan->buffers[answer->overruns.front().buffer].location,
                                              "It does not do the same each time. 'clyde check' looks for races."}}
                                   : answer.error();
    add(refusal.status == Status::Stopped ? Severity::Warning : Severity::Error, refusal.error);
    m_report.status = refusal.status;
    if (refusal.status != Status::Stopped)
        m_entry.status = refusal.status;
}

void Contender::addRound(ExecuteAnswer answer)
{
    Samples& all = m_entry.samples;
    appendSamples(all.totalNs, answer.samples.totalNs);
    for (std::size_t step = 0; step < all.stepNs.size(); ++step)
        appendSamples(all.stepNs[step], answer.samples.stepNs[step]);
    all.warmUps += answer.samples.warmUps;
    m_entry.repeatCommands = std::move(answer.run.commands);
    m_entry.roundMedians.push_back(static_cast<std::uint64_t>(estimateMedian(answer.samples.totalNs).median));

    // Samples close in time resemble each other, so alone they would promise too much. Rounds lie further apart.
    const Estimate ofRounds = estimateMedian(m_entry.roundMedians);
    m_entry.time = estimateMedian(all.totalNs);
    m_entry.time.low = std::min(m_entry.time.low, ofRounds.low);
    m_entry.time.high = std::max(m_entry.time.high, ofRounds.high);
}

bool Contender::isStable(double precision) const
{
    const Estimate& time = m_entry.time;
    return m_entry.roundMedians.size() >= leastSamplesForInterval &&
           (time.uncertainty() <= precision || time.high - time.low <= double(m_entry.device.timerResolutionNs));
}

void Contender::judgeTime(const BenchEffort& effort)
{
    if (!m_entry.isTimed())
        return;
    const std::vector<KernelStep>& steps = m_report.plan->steps;
    const SourceLocation& place = std::ranges::find(steps, true, &KernelStep::timed)->location;
    if (m_entry.changedNothing)
        add(Severity::Warning,
            {"the timed steps changed no output, so the time may be that of doing nothing", place,
             "A compiler drops work whose result is never stored. Check that the kernel writes to a buffer, that its "
             "guard lets work-items through, and that its inputs are not all zeros."});

    std::uint64_t launches = 0;
    for (std::size_t step = 0; step < steps.size(); ++step)
        launches += steps[step].timed ? m_report.run->steps[step].launches : 0;
    const double eachNs = m_entry.time.median / double(launches);
    const auto resolution = double(m_entry.device.timerResolutionNs);
    m_entry.isNearResolution = eachNs < std::max(fewTicks * resolution, shortestTellingNs);
    if (m_entry.isNearResolution)
        add(Severity::Warning,
            {fmt::format("{} for a launch is too near the timer's resolution ({}) and the cost of launching to say "
                         "much about the kernel",
                         formatDuration(eachNs), formatDuration(resolution)),
             place, "Give it more work, with a larger size."});

    m_entry.samples.end = isStable(effort.precision) ? Samples::End::Stable : Samples::End::Limit;
}

void Contender::add(Severity severity, Error error)
{
    m_report.diagnostics.push_back(toDiagnostic(std::move(error), Origin::Run));
    m_report.diagnostics.back().severity = severity;
}

} // namespace clyde
