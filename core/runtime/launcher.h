#pragma once

#include "plan/launches.h"
#include "protocol/simulator_driver.h"
#include "runtime/formulas.h"
#include "runtime/input_watch.h"

#include <chrono>

namespace clyde {

/// Enqueues a request's launches and times them.
class Launcher {
public:
    Launcher(const RunContext& run, BufferSet& buffers, InputWatch& inputs, Timeline& timeline, RunResult& result);

    /// Does launches [first, end), and waits for them. Open loops end when they are due, and RunResult::settled tells
    /// when.
    Result<> launch(std::uint64_t first, std::uint64_t end);
    /// The same for launches that have been done before, which need no watching one by one.
    Result<> launchAgain(std::uint64_t first, std::uint64_t end);
    /// Gives the program's variables their initial values.
    void restartProgram();

private:
    /// The launches that a later use of one memory must wait for, on an out-of-order queue.
    struct Hazards {
        std::vector<cl::Event> write; ///< at most one
        std::vector<cl::Event> readsSince;
    };

    Result<> watchInputs(std::uint64_t launchesDone);
    Result<> launchNext(RunObserver* observer, std::uint64_t number, const LaunchPosition& position,
                        const std::vector<std::size_t>& names);
    Result<bool> holds(const Formula& until, const Counters& counters, const std::vector<std::size_t>& names);
    Result<const Launch*> launchAt(const LaunchPosition& position);
    void launchAlone(std::size_t step, const Launch& launch, const std::vector<std::size_t>& names);
    void launchObserved(RunObserver& observer, ObservedLaunch observed);
    void enqueue(std::size_t step, const Launch& launch, const std::vector<std::size_t>& names);
    void setArgument(cl::Kernel& kernel, cl_uint position, const Argument& argument,
                     const std::vector<std::size_t>& names);
    std::vector<cl::Event> dependenciesOf(const Launch& launch, const std::vector<std::size_t>& names) const;
    void noteHazards(const Launch& launch, const std::vector<std::size_t>& names, const cl::Event& event);
    void announce();
    /// Waits for every launch so far. Returns the time of the last.
    std::uint64_t drain();

    const RunContext& m_run;
    BufferSet& m_buffers;
    InputWatch& m_inputs;
    Timeline& m_timeline;
    RunResult& m_result;
    std::shared_ptr<CompiledProgram> m_program;
    cl::CommandQueue m_queue;
    std::vector<std::optional<Launch>> m_launches; ///< each step's latest
    std::vector<std::pair<std::size_t, TimedEvent>> m_pending;
    std::vector<Hazards> m_hazards;
    std::map<const Formula*, FormulaLaunch> m_conditions;
    std::map<std::tuple<bool, std::uint32_t, std::uint32_t>, cl::Sampler> m_samplers;
    std::vector<std::size_t> m_announcedSteps;
    std::chrono::steady_clock::time_point m_announcedAt;
    std::uint64_t m_repeatsDone = 0;
    bool m_isRepeating = false;
};

} // namespace clyde
