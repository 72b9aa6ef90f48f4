#pragma once

// What one access costs when the work-items of a warp make it together.

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>

namespace clyde {

constexpr std::uint32_t warpSize = 32;
constexpr std::uint32_t sectorSize = 32;
constexpr std::uint32_t cacheLineSize = 128;
constexpr std::uint32_t bankCount = 32;
constexpr std::uint32_t bankWidth = 4;

/// The bytes [first, end) that one lane touches.
struct LaneAccess {
    std::uint64_t first = 0;
    std::uint64_t end = 0;
};

/// Sorted by `first`.
using WarpRequest = std::span<const LaneAccess>;

/// Calls `visit(first, end)` with the numbers of the units of memory that a request touches, each once.
template <std::uint64_t unit, typename Visit>
void forEachRunOfUnits(WarpRequest request, Visit visit)
{
    std::uint64_t reached = 0;
    for (const LaneAccess& lane : request)
        if (const std::uint64_t end = (lane.end + unit - 1) / unit; end > reached)
            visit(std::max(lane.first / unit, std::exchange(reached, end)), end);
}

template <std::uint64_t unit>
std::uint64_t unitsTouched(WarpRequest request)
{
    std::uint64_t count = 0;
    forEachRunOfUnits<unit>(request, [&count](std::uint64_t first, std::uint64_t end) { count += end - first; });
    return count;
}

/// Sectors of global memory, or passes through the banks of local memory.
struct RequestCost {
    std::uint64_t transactions = 0;
    std::uint64_t leastTransactions = 0; ///< for the same bytes, side by side
};

inline RequestCost costInGlobalMemory(WarpRequest request)
{
    return {unitsTouched<sectorSize>(request), (unitsTouched<1>(request) + sectorSize - 1) / sectorSize};
}

inline RequestCost costInLocalMemory(WarpRequest request)
{
    std::array<std::uint32_t, bankCount> wordsInBank{};
    forEachRunOfUnits<bankWidth>(request, [&wordsInBank](std::uint64_t first, std::uint64_t end) {
        for (std::uint64_t word = first; word < end; ++word)
            ++wordsInBank[word % bankCount];
    });
    return {std::ranges::max(wordsInBank), (unitsTouched<bankWidth>(request) + bankCount - 1) / bankCount};
}

} // namespace clyde
