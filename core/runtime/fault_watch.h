#pragma once

#include "runtime/buffer_set.h"

#include <csignal>

namespace clyde {

/// While it exists, a kernel that faults on a null pointer or near a buffer says so before the process dies.
class FaultWatch {
public:
    FaultWatch(const RunContext& run, BufferSet& buffers);
    ~FaultWatch();
    FaultWatch(const FaultWatch&) = delete;
    FaultWatch& operator=(const FaultWatch&) = delete;

private:
    static void onFault(int signal, siginfo_t* info, void* context);
    std::optional<BadAccess> identify(const void* address) const;

    const RunContext& m_run;
    BufferSet& m_buffers;
    struct sigaction m_previous {};
};

} // namespace clyde
