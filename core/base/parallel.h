#pragma once

#include <cstdint>
#include <functional>

namespace clyde {

/// Calls `work(first, count)` for each chunk of [0, total), on all cores if there are several, and waits.
/// Chunks start at multiples of `chunkSize` whatever the number of cores.
void forEachChunk(std::uint64_t total, std::uint64_t chunkSize,
                  const std::function<void(std::uint64_t first, std::uint64_t count)>& work);

/// From now on, the calling thread's loops leave one core to more urgent work.
void leaveOneCore();

} // namespace clyde
