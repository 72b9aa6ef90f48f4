#pragma once

#include "protocol/runner_messages.h"
#include "system/output_pipe.h"

#include <chrono>
#include <functional>
#include <mutex>

namespace clyde {

/// Takes over standard output, where drivers put what kernels print, and passes on a bounded amount of it as it
/// comes. There is one for the life of the process.
class PrintfCapture {
public:
    static constexpr std::uint64_t limit = 1 << 20;

    explicit PrintfCapture(std::function<void(const Printed&)> forward);

    /// Passes on all that has been printed so far, and starts the count anew.
    void finishRequest();

private:
    /// Returns whether there may be more.
    bool forwardSome();

    std::function<void(const Printed&)> m_forward;
    OutputPipe m_pipe;
    std::mutex m_mutex;
    std::uint64_t m_printed = 0;
    std::chrono::steady_clock::time_point m_forwardedAt;
};

} // namespace clyde
