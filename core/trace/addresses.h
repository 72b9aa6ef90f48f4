#pragma once

// The simulator's addresses: the number of an allocation in the upper bits, and an offset in the rest.

#include "trace/group_trace.h"

namespace clyde {

/// The start of the allocation that an address lies in, or has strayed from in either direction.
constexpr std::uint64_t allocationOf(AddressSpace space, std::uint64_t address)
{
    const std::uint64_t span = std::uint64_t(1) << (space == AddressSpace::Private ? 32 : 48);
    return (address + span / 2) & ~(span - 1);
}

/// The index of the region that an address of global, constant or local memory belongs to, or noIndex.
inline std::uint32_t findRegion(const std::vector<Region>& regions, AddressSpace space, std::uint64_t address)
{
    const std::uint64_t start = allocationOf(space, address);
    for (std::uint32_t index = 0; index < regions.size(); ++index)
        if (regions[index].address == start &&
            (regions[index].space == AddressSpace::Local) == (space == AddressSpace::Local))
            return index;
    return noIndex;
}

} // namespace clyde
