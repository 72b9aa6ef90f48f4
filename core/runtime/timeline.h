#pragma once

#include "plan/report.h"
#include "runtime/opencl.h"

namespace clyde {

/// Gathers the times of finished commands into a RunResult, in bounded memory.
class Timeline {
public:
    explicit Timeline(RunResult& result) : m_result(result) {}

    void addTransfer(CommandTiming::Kind kind, const std::string& buffer, std::uint64_t bytes, const cl::Event& event);
    /// Returns its time from start to end.
    std::uint64_t addLaunch(std::size_t step, const std::string& kernel, const cl::Event& event);

private:
    void add(CommandTiming command, const cl::Event& event);

    RunResult& m_result;
    std::optional<std::uint64_t> m_origin;
    std::uint64_t m_launchesListed = 0;
};

} // namespace clyde
