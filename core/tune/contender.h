#pragma once

#include "plan/samples.h"
#include "tune/record.h"
#include "tune/reference.h"

namespace clyde {

/// A configuration on its way to a verdict, in the session that built it. Once it has failed or been stopped, further
/// steps do nothing.
class TuneContender {
public:
    /// `timeout` is for one run.
    TuneContender(ConfigIndex index, const Report& prepared, Timeout timeout);

    /// Comes before any run.
    void adopt(const TuneReference& reference);
    /// Runs it once from fresh buffers, and judges the outcome.
    void verify(Session& session);
    /// Runs it repeatedly, each time from fresh buffers, and judges the outcome. It replaces the trial's samples.
    void time(Session& session, const RepeatRule& rule);
    /// The same without judging, for one that has been judged.
    void timeOnly(Session& session, const RepeatRule& rule);
    /// Looks for faults on the simulator, for a moment. Gives the reason if it could see nothing.
    std::optional<Error> check(Session& session);
    /// Takes back a time-out that may have come of sharing the cores. Says whether there was one.
    bool clearTimeout();

    const TuneTrial& trial() const { return m_trial; }
    const ProgramPlan& program() const { return m_plan.program; }
    bool isAlive() const { return m_trial.isOk() && !m_wasStopped; }
    bool wasStopped() const { return m_wasStopped; }

private:
    std::optional<ExecuteAnswer> run(Session& session, const std::optional<RepeatRule>& rule, bool timesOnly = false);
    void takeSamples(std::optional<ExecuteAnswer> answer);
    Diagnostics judgeChecks(Session& session, const RunResult& run);
    void reject(Status status, Error problem);
    void reject(Status status, const Diagnostics& diagnostics);

    TuneTrial m_trial;
    std::optional<DeviceInfo> m_device;
    Plan m_plan;
    Timeout m_timeout;
    bool m_wasStopped = false;
    bool m_runTimedOut = false;
};

} // namespace clyde
