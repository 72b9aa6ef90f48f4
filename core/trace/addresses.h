#pragma once

// The simulator's addresses: the number of an allocation in the upper bits, and an offset in the rest.

#include <cstdint>

namespace clyde {

constexpr int offsetBits = 48;
constexpr std::uint32_t mostAllocations = 1 << 15;

constexpr std::uint64_t addressOf(std::uint32_t allocation)
{
    return std::uint64_t(allocation) << offsetBits;
}

/// The allocation that an address lies in, or has strayed from in either direction.
constexpr std::uint32_t allocationOf(std::uint64_t address)
{
    return std::uint32_t((address + addressOf(1) / 2) >> offsetBits);
}

} // namespace clyde
