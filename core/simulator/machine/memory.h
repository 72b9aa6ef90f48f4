#pragma once

#include "simulator/machine/worker.h"

namespace clyde::sim {

/// Carries out the read of one whole thing, such as a pixel, into `to`. Returns its origin.
Origin readWhole(Worker& worker, MemoryEvent read, std::byte* to);
/// Carries out the write of a value that is defined.
void writeDefined(Worker& worker, MemoryEvent write, const std::byte* from);
/// Copies bytes with their origins. `item` is null in an async copy.
void copyMemory(Worker& worker, WorkItem* item, const Site& site, Address to, Address from, std::uint64_t size);

template <typename Value>
Value valueIn(const Payload& payload, std::size_t index = 0)
{
    Value value;
    std::memcpy(&value, payload.bytes.data() + index * sizeof value, sizeof value);
    return value;
}

template <typename Value>
Reply replyWith(Payload& payload, const Value& value, Origin origin = definedOrigin)
{
    std::memcpy(payload.bytes.data(), &value, sizeof value);
    std::fill_n(payload.origins.begin(), sizeof value, origin);
    return {payload.bytes.data(), payload.origins.data()};
}

} // namespace clyde::sim
