#pragma once

#include "plan/report.h"
#include "runtime/opencl.h"

namespace clyde {

/// A finished transfer.
struct Transfer {
    cl::Event event;
    /// For one made in pieces, of which `event` is the last: how long all took, copying on the host included.
    std::optional<std::uint64_t> wholeNs;
};

/// Gathers the times of finished commands into a RunResult, in bounded memory.
class Timeline {
public:
    explicit Timeline(RunResult& result) : m_result(result) {}

    void addTransfer(CommandTiming::Kind kind, const std::string& buffer, std::uint64_t bytes,
                     const Transfer& transfer);
    /// Returns its time from start to end.
    std::uint64_t addLaunch(std::size_t step, const std::string& kernel, const cl::Event& event);

private:
    void add(CommandTiming command, const cl::Event& event);

    RunResult& m_result;
    std::optional<std::uint64_t> m_origin;
    std::uint64_t m_launchesListed = 0;
};

} // namespace clyde
