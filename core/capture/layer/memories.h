#pragma once

#include "capture/layer/objects.h"
#include "system/bytes.h"

#include <array>

namespace clyde::layer {

/// Where the contents of one of a launch's memories are read from.
struct MemorySource {
    cl_mem handle = nullptr;
    std::uint64_t start = 0;
    std::array<std::size_t, 3> region{}; ///< of an image
    bool mayChange = false;
};

/// Fills in the launch's memories and points its arguments at them. Arguments that overlap share one.
Result<std::vector<MemorySource>> findMemories(recording::Launch& launch);

/// Blocks. It can read memory that is closed to the host, too.
Result<Bytes> readMemory(cl_command_queue queue, const MemorySource& source, const recording::Memory& memory);

} // namespace clyde::layer
