#pragma once

#include "base/units.h"
#include "simulator/compiler/compiled_kernel.h"
#include "simulator/machine/launch_observer.h"
#include "simulator/machine/worker.h"

namespace clyde::sim {

/// Simulated instructions that count as one event towards a trace's limits.
constexpr std::uint64_t instructionsPerEvent = 8;

/// The base of what watches code with Instrumentation::Steps. A group that runs too many instructions ends the run.
class StepObserver : public GroupObserver {
public:
    StepObserver(const LaunchObserver& observer, Worker& worker)
        : m_observer(observer), m_worker(worker), m_probes(static_cast<const CompiledKernel&>(worker.kernel()).probes)
    {
    }

    void beginGroup() override { m_limit = m_instructions + mostInstructions; }

    void probe(WorkItem& /*item*/, std::size_t number, Address /*variable*/) override
    {
        if ((m_instructions += m_probes[number].instructionCount) <= m_limit ||
            m_probes[number].kind != Probe::Kind::Line)
            return;
        m_limit = UINT64_MAX;
        m_observer.refuse(Status::TimedOut,
                          {fmt::format("a work-group of kernel '{}' was still running after {}, the limit for tracing",
                                       m_worker.kernel().name, formatCount(mostInstructions, "instruction")),
                           m_observer.locate(placeOf(*m_probes[number].instruction))});
    }

protected:
    const LaunchObserver& observer() const { return m_observer; }
    Worker& worker() const { return m_worker; }
    const Probe& probeNumbered(std::size_t number) const { return m_probes[number]; }
    std::uint64_t instructionsRun() const { return m_instructions; }

private:
    static constexpr std::uint64_t mostInstructions = mostEventsOfGroup * instructionsPerEvent;

    const LaunchObserver& m_observer;
    Worker& m_worker;
    const std::vector<Probe>& m_probes;
    std::uint64_t m_instructions = 0;
    std::uint64_t m_limit = 0;
};

} // namespace clyde::sim
