#pragma once

#include "runtime/buffer_set.h"
#include "system/signals.h"

namespace clyde {

/// While it exists, a kernel that faults on a null pointer or near a buffer says so before the process dies.
class FaultWatch {
public:
    FaultWatch(const RunContext& run, BufferSet& buffers);

private:
    std::optional<BadAccess> identify(const void* address) const;

    const RunContext& m_run;
    BufferSet& m_buffers;
    BadAddressWatch m_watch;
};

} // namespace clyde
