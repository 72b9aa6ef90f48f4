#include "tune/contender.h"

#include "plan/launches.h"
#include "workflows/findings.h"
#include "workflows/quick_check.h"

namespace clyde {

TuneContender::TuneContender(ConfigIndex index, const Report& prepared, Timeout timeout)
    : m_trial{.index = index, .buildNs = prepared.build ? prepared.build->timeNs : 0}, m_device(prepared.device),
      m_timeout(timeout)
{
    if (prepared.status == Status::Ok)
        m_plan = *prepared.plan;
    else
        reject(prepared.status, prepared.diagnostics);
}

void TuneContender::adopt(const TuneReference& reference)
{
    if (!isAlive())
        return;
    Result<Plan> adapted = reference.adapt(std::move(m_plan));
    if (!adapted)
        return reject(Status::Invalid, adapted.error());
    m_plan = std::move(*adapted);
}

void TuneContender::verify(Session& session)
{
    run(session, std::nullopt);
}

void TuneContender::time(Session& session, const RepeatRule& rule)
{
    takeSamples(run(session, rule));
}

void TuneContender::timeOnly(Session& session, const RepeatRule& rule)
{
    takeSamples(run(session, rule, true));
}

void TuneContender::takeSamples(std::optional<ExecuteAnswer> answer)
{
    if (!answer)
        return;
    m_trial.wasDropped = answer->samples.end == Samples::End::GaveUp;
    m_trial.setSamples(std::move(answer->samples.totalNs));
    if (m_trial.samplesNs.empty())
        reject(Status::Invalid, Error{"it launches no timed step"});
}

std::optional<Error> TuneContender::check(Session& session)
{
    constexpr std::chrono::milliseconds budget{100};
    if (hasOpenLoops(m_plan.sequence))
        verify(session);
    if (!isAlive())
        return std::nullopt;
    const QuickCheck checked = checkQuickly(session, *m_device, m_plan, budget);
    if (hasErrors(checked.findings))
        reject(Status::FaultsFound, checked.findings);
    m_wasStopped = session.control().stopRequested;
    return isAlive() && checked.failure && checked.coverage == 0 ? std::optional(checked.failure->error) : std::nullopt;
}

bool TuneContender::clearTimeout()
{
    if (!std::exchange(m_runTimedOut, false))
        return false;
    m_trial.verdict = TuneVerdict::Ok;
    m_trial.problem = {};
    return true;
}

std::optional<ExecuteAnswer> TuneContender::run(Session& session, const std::optional<RepeatRule>& rule, bool timesOnly)
{
    if (!isAlive())
        return std::nullopt;
    ExecuteRequest request{.plan = m_plan,
                           .wantedData = std::vector<bool>(m_plan.buffers.size()),
                           .endLaunch = launchCount(m_plan.sequence)};
    request.repeats = rule;
    request.timesOnly = timesOnly;
    Outcome<ExecuteAnswer> answer = session.execute(*m_device, std::move(request), m_timeout).answer;
    m_runTimedOut = !answer && answer.error().status == Status::TimedOut;
    if (answer && answer->run.settled)
        m_plan.sequence = *answer->run.settled;
    if (!answer) {
        reject(answer.error().status, answer.error().error);
    } else if (timesOnly) {
        return std::move(*answer);
    } else if (const Diagnostics faults = describeFaults(m_plan, *answer); !faults.empty()) {
        reject(Status::FaultsFound, faults);
    } else if (!timedStepsWrote(m_plan, answer->run)) {
        reject(Status::CheckFailed, Error{"its timed steps changed no buffer"});
        m_trial.verdict = TuneVerdict::NoOutput;
    } else if (const Diagnostics failed = judgeChecks(session, answer->run); !failed.empty()) {
        reject(session.control().stopRequested ? Status::Stopped : Status::CheckFailed, failed);
    }
    return isAlive() ? std::optional(std::move(*answer)) : std::nullopt;
}

/// A configuration may have intermediates that the original does without. Their comparisons are dropped for good.
Diagnostics TuneContender::judgeChecks(Session& session, const RunResult& run)
{
    std::set<std::size_t> intermediates;
    for (std::size_t index = 0; index < run.checks.size(); ++index) {
        const CheckPlan& check = m_plan.checks[index];
        if (run.checks[index].passed || intermediates.contains(check.buffer))
            continue;
        if (check.otherRun.empty() || !isIntermediate(session, *m_device, m_plan, check.buffer, m_timeout))
            return {describeFailedCheck(m_plan, check, run.checks[index])};
        intermediates.insert(check.buffer);
    }
    std::erase_if(m_plan.checks, [&](const CheckPlan& check) { return intermediates.contains(check.buffer); });
    return {};
}

void TuneContender::reject(Status status, Error problem)
{
    m_wasStopped = status == Status::Stopped;
    if (m_wasStopped)
        return;
    m_trial.verdict = verdictOf(status);
    m_trial.problem = std::move(problem);
    m_trial.setSamples({});
}

void TuneContender::reject(Status status, const Diagnostics& diagnostics)
{
    const auto error = std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity);
    reject(status, error == diagnostics.end() ? Error() : Error{error->message, error->location, error->help});
}

} // namespace clyde
