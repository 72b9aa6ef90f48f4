#pragma once

#include "plan/report.h"
#include "runtime/opencl.h"

#include <chrono>

namespace clyde {

/// A transfer or a launch.
struct TimedEvent {
    cl::Event event;
    /// How long it took by the host's clock, where the event cannot say: the driver has no timer, or the event is only
    /// the last piece of a transfer.
    std::optional<std::uint64_t> hostNs;
};

/// Calls `work`, which waits for its commands and returns the last one's event.
template <typename Work>
TimedEvent timeOnHost(const Work& work)
{
    const auto start = std::chrono::steady_clock::now();
    const cl::Event last = work();
    return {last, std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count()};
}

/// Gathers the times of finished commands into a RunResult, in bounded memory.
class Timeline {
public:
    explicit Timeline(RunResult& result) : m_result(result) {}

    void addTransfer(CommandTiming::Kind kind, const std::string& buffer, std::uint64_t bytes,
                     const TimedEvent& transfer);
    /// Returns its time from start to end.
    std::uint64_t addLaunch(std::uint64_t number, std::size_t step, const std::string& kernel,
                            const TimedEvent& launch);

private:
    void add(CommandTiming command, const TimedEvent& timed);

    RunResult& m_result;
    std::optional<std::uint64_t> m_origin;
    std::uint64_t m_launchesListed = 0;
};

} // namespace clyde
