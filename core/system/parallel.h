#pragma once

#include <cstdint>
#include <functional>
#include <span>

namespace clyde {

/// Calls `work(first, count)` for each chunk of [0, total), on all cores if there are several, and waits.
/// Chunks start at multiples of `chunkSize` whatever the number of cores.
void forEachChunk(std::uint64_t total, std::uint64_t chunkSize,
                  const std::function<void(std::uint64_t first, std::uint64_t count)>& work);

/// `to` is at least as long as `from`, and apart from it.
void copyOnAllCores(std::span<std::byte> to, std::span<const std::byte> from);

/// A hash of large data, the same on every machine.
std::uint64_t checksum(std::span<const std::byte> bytes);

/// From now on, the calling thread's loops leave one core to more urgent work.
void leaveOneCore();

} // namespace clyde
