#pragma once

#include "protocol/simulator_driver.h"
#include "simulator/machine/launch.h"

namespace clyde::sim {

/// Decides which work-groups of a run's launches are run, and watches them.
class LaunchObserver : public RunObserver {
public:
    /// The driver hands its launches to the one that exists.
    explicit LaunchObserver(ObservedRun run);
    ~LaunchObserver() override;
    LaunchObserver(const LaunchObserver&) = delete;
    LaunchObserver& operator=(const LaunchObserver&) = delete;

    static LaunchObserver* current();

    virtual Instrumentation instrumentation() const = 0;
    virtual bool watchesNumbers() const { return false; }
    virtual void carryOut(KernelLaunch& launch) = 0;

    void expect(ObservedLaunch launch) override { m_expected = std::move(launch); }
    void setPaused(bool isPaused) override;
    void finish() override {}

    const ObservedRun& run() const { return m_run; }
    const Plan& plan() const { return m_run.request.plan; }
    const ObservedLaunch& expected() const { return m_expected; }
    /// The name that the present launch has for the buffer or image behind an allocation: an index into Plan::buffers.
    std::optional<std::size_t> bufferOf(const Allocation& allocation) const;
    /// The user's file, line and character column. Reads the whole text of that file, so keep the answer.
    SourceLocation locate(const CodePlace& place) const;

    void reportProgress(double partOfLaunch) const;
    /// Ends the run.
    void refuse(Status status, Error error) const { m_run.notify(Refusal{status, std::move(error)}); }

private:
    ObservedRun m_run;
    ObservedLaunch m_expected;
};

} // namespace clyde::sim
