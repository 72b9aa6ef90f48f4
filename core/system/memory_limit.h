#pragma once

#include "base/result.h"

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <thread>

namespace clyde {

/// In bytes.
std::uint64_t physicalMemory();
/// This machine's memory and swap space, in bytes.
std::uint64_t installedMemory();

/// While it lives, this process ends if the memory that it has touched grows by more than `allowance` bytes, or comes
/// near all that the machine has. Addresses that are only reserved do not count, nor do mapped files and devices.
class MemoryLimit {
public:
    /// The process ends with this code. Its standard error then has a line "needed more than 1 GiB of memory".
    static constexpr int exitCode = 121;
    static constexpr std::string_view complaintStart = "needed more than ";

    explicit MemoryLimit(std::uint64_t allowance);
    ~MemoryLimit();

    /// Gives a child that fork() has just made the allowance of its parent's newest limit, for the rest of its life.
    static void carryIntoChild();

private:
    void watch(std::uint64_t ceiling, const std::string& complaint);

    std::mutex m_mutex;
    std::condition_variable m_wake;
    bool m_isLifted = false;
    std::thread m_watcher;
};

} // namespace clyde
