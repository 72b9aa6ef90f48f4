#pragma once

#include "bench/bench.h"
#include "plan/buffer_use.h"

namespace clyde {

/// An entry while it is being checked and timed.
class Contender {
public:
    /// Builds and plans, then runs once with the checks. With `keepsOutputs`, report() has the buffers' data.
    Contender(Session& session, Request request, bool keepsOutputs);

    BenchEntry& entry() { return m_entry; }
    Report& report() { return m_report; }
    const Report& report() const { return m_report; }

    bool canBeTimed() const { return m_timing.has_value(); }
    /// Has the simulator count what [metrics] leaves out.
    void countWork();
    /// Adds the samples of one short turn on the device.
    void timeRound(const BenchEffort& effort);
    bool isStable(double precision) const;
    double secondsSpent() const { return m_secondsSpent; }
    /// Adds to the report whatever makes its time doubtful.
    void judgeTime(const BenchEffort& effort);

private:
    void run(Request request, bool keepsOutputs);
    void describeWork();
    void prepareTiming(const ReportPointer& setUp);
    void addRound(ExecuteAnswer answer);
    void add(Severity severity, Error error);

    Session& m_session;
    Timeout m_timeout;
    Report m_report;
    BenchEntry m_entry;
    TimedSpan m_span;
    std::optional<ExecuteRequest> m_timing;
    double m_secondsSpent = 0;
};

} // namespace clyde
