#include "simulator/machine/memory.h"

#include "simulator/machine/requests.h"

namespace clyde::sim {
namespace {

alignas(16) constexpr std::array<std::byte, largestValue> allZero{};

AddressSpace spaceOfEvent(const Worker& worker, const MemoryEvent& event)
{
    return worker.kernel().allocations[event.allocation].space;
}

[[gnu::noinline]] Reply replyUndefined(Worker& worker, const MemoryEvent& read, Payload& payload)
{
    const Site& site = read.site;
    // The last first, so that the first undefined component has the greatest origin and is the one named.
    for (std::uint32_t lane = site.laneCount; lane-- > 0;)
        payload.origins[lane] = site.hasLane(lane)
                                    ? worker.undefinedValues.originOfRead(read, lane * site.laneSize, site.laneSize)
                                    : definedOrigin;
    return {read.data, payload.origins.data()};
}

[[gnu::always_inline]] inline Reply loadValue(WorkItem& item, const Site& site, Payload& payload, Address address,
                                              std::uint32_t size)
{
    Worker& worker = *item.worker;
    if (site.isVolatile) [[unlikely]]
        worker.poll();
    MemoryEvent read = worker.locate(&item, site, address, size);
    read.reads = true;
    if (!worker.admit(read)) [[unlikely]]
        return {allZero.data(), allDefined.data()};
    if (read.origins != nullptr && !areDefined(read.origins, size)) [[unlikely]]
        return replyUndefined(worker, read, payload);
    return {read.data, allDefined.data()};
}

[[gnu::noinline]] Reply loadUnsettledWord(WorkItem& item, std::uint32_t site, Payload& payload, Address address)
{
    return loadValue(item, item.worker->site(site), payload, address, 4);
}

/// For a store with undefined components.
[[gnu::noinline]] void storeByLanes(Worker& worker, const MemoryEvent& write, Payload& payload)
{
    const Site& site = write.site;
    const AddressSpace space = spaceOfEvent(worker, write);
    Origin greatest = definedOrigin;
    for (std::uint32_t lane = 0; lane < site.laneCount; ++lane) {
        const std::uint32_t at = lane * site.laneSize;
        std::memcpy(write.data + at, write.stored + at, site.laneSize);
        Origin origin = payload.origins[lane];
        if (space == AddressSpace::Global)
            greatest = std::max(greatest, std::exchange(origin, definedOrigin));
        else if (space == AddressSpace::Local)
            origin = worker.undefinedValues.shared(origin, write.itemIndex());
        if (write.origins != nullptr)
            std::fill_n(write.origins + at, site.laneSize, origin);
    }
    worker.undefinedValues.reportUse(greatest, write.itemIndex(), site, ValueUse::Output);
}

[[gnu::always_inline]] inline void storeValue(WorkItem& item, const Site& site, Payload& payload, Address address,
                                              std::uint32_t size, std::uint32_t laneCount)
{
    Worker& worker = *item.worker;
    MemoryEvent write = worker.locate(&item, site, address, size);
    write.stored = payload.bytes.data();
    if (!worker.admit(write)) [[unlikely]]
        return;
    if (!areDefined(payload.origins.data(), laneCount)) [[unlikely]]
        return storeByLanes(worker, write, payload);
    std::memcpy(write.data, write.stored, size);
    if (write.origins != nullptr)
        std::fill_n(write.origins, size, definedOrigin);
}

void reportUnsetField(Worker& worker, const MemoryEvent& write)
{
    const auto describe = [&](const NamedObject& object) -> Words {
        return {fmt::format("{} copies a struct with an uninitialised field to {}", worker.nameOf(write.itemIndex()),
                            object.elementAt(write.offset)),
                "Give every field a value first, or start from '= {0}'."};
    };
    worker.observer().report({.kind = Fault::Kind::Uninitialised,
                              .variant = 1,
                              .site = &write.site,
                              .actor = {worker.group(), write.itemIndex()},
                              .allocation = write.allocation,
                              .offset = write.offset},
                             describe);
}

/// A source with no value at all counts as read. One with gaps passes them on, since they may be padding.
void copyOrigins(Worker& worker, const MemoryEvent& write, const MemoryEvent& read)
{
    UndefinedValues& undefined = worker.undefinedValues;
    const std::span from(read.origins, read.size);
    const bool isWhollyUndefined = std::ranges::count(from, definedOrigin) == 0;
    const Origin whole = isWhollyUndefined ? undefined.originOfRead(read, 0, read.size) : definedOrigin;
    const bool isOutput = spaceOfEvent(worker, write) == AddressSpace::Global;

    Origin greatest = whole;
    for (std::size_t byte = 0; byte < std::min(from.size(), write.site.neededBytes.size()); ++byte)
        greatest = write.site.neededBytes[byte] ? std::max(greatest, from[byte]) : greatest;
    if (isOutput && greatest == unwrittenOrigin)
        reportUnsetField(worker, write);
    else if (isOutput)
        undefined.reportUse(greatest, write.itemIndex(), write.site, ValueUse::Output);

    if (write.origins == nullptr)
        return;
    if (isWhollyUndefined)
        std::fill_n(write.origins, write.size, isOutput ? definedOrigin : whole);
    else
        std::memmove(write.origins, read.origins, from.size_bytes());
    // Events are numbered within a work-group, and a buffer outlasts that.
    if (isOutput)
        std::replace_if(
            write.origins, write.origins + write.size, [](Origin origin) { return origin > unwrittenOrigin; },
            definedOrigin);
}

} // namespace

Origin readWhole(Worker& worker, MemoryEvent read, std::byte* to)
{
    read.reads = true;
    if (!worker.admit(read))
        return definedOrigin;
    std::memcpy(to, read.data, read.size);
    return read.origins != nullptr ? worker.undefinedValues.originOfRead(read, 0, read.size) : definedOrigin;
}

void writeDefined(Worker& worker, MemoryEvent write, const std::byte* from)
{
    write.stored = from;
    if (!worker.admit(write))
        return;
    std::memmove(write.data, from, write.size);
    if (write.origins != nullptr)
        std::fill_n(write.origins, write.size, definedOrigin);
}

void copyMemory(Worker& worker, WorkItem* item, const Site& site, Address to, Address from, std::uint64_t size)
{
    if (size == 0)
        return;
    MemoryEvent read = worker.locate(item, site, from, size);
    MemoryEvent write = worker.locate(item, site, to, size);
    read.reads = true;
    if (!worker.admit(read)) {
        const std::vector<std::byte> zeros(write.data != nullptr ? size : 1);
        return writeDefined(worker, write, zeros.data());
    }
    if (read.origins == nullptr || areDefined(read.origins, size))
        return writeDefined(worker, write, read.data);
    write.stored = read.data;
    if (!worker.admit(write))
        return;
    std::memmove(write.data, read.data, size);
    copyOrigins(worker, write, read);
}

namespace request {

Reply load(WorkItem& item, std::uint32_t site, Payload& payload, Address address)
{
    const Site& loading = item.worker->site(site);
    return loadValue(item, loading, payload, address, loading.size);
}

Reply loadWord(WorkItem& item, std::uint32_t site, Payload& payload, Address address)
{
    if (const std::span<Memory> memories = item.worker->memories(); allocationOf(address) < memories.size()) {
        const Memory& memory = memories[allocationOf(address)];
        const std::uint64_t offset = address - addressOf(allocationOf(address));
        if (memory.settledWords != nullptr && offset < memory.size && offset % 4 == 0 &&
            memory.settledWords[offset / 4])
            return {memory.data + offset, allDefined.data()};
    }
    return loadUnsettledWord(item, site, payload, address);
}

void store(WorkItem& item, std::uint32_t site, Payload& payload, Address address)
{
    const Site& storing = item.worker->site(site);
    storeValue(item, storing, payload, address, storing.size, storing.laneCount);
}

void storeWord(WorkItem& item, std::uint32_t site, Payload& payload, Address address)
{
    storeValue(item, item.worker->site(site), payload, address, 4, 1);
}

void copy(WorkItem& item, std::uint32_t site, Payload& /*payload*/, Address to, Address from, std::uint64_t size)
{
    copyMemory(*item.worker, &item, item.worker->site(site), to, from, size);
}

void fill(WorkItem& item, std::uint32_t site, Payload& byte, Address to, std::uint64_t size)
{
    if (size == 0)
        return;
    Worker& worker = *item.worker;
    const MemoryEvent write = worker.locate(&item, worker.site(site), to, size);
    const std::vector bytes(write.data != nullptr ? size : 1, byte.bytes.front());
    writeDefined(worker, write, bytes.data());
}

void declare(WorkItem& item, std::uint32_t /*site*/, Payload& /*payload*/, Address variable)
{
    const Memory& memory = item.worker->memories()[allocationOf(variable)];
    std::fill_n(memory.data + item.frameOffset, memory.size, std::byte());
    if (memory.origins != nullptr)
        std::fill_n(memory.origins + item.frameOffset, memory.size, unwrittenOrigin);
}

void expire(WorkItem& item, std::uint32_t /*site*/, Payload& /*payload*/, Address variable)
{
    const Memory& memory = item.worker->memories()[allocationOf(variable)];
    std::fill_n(memory.origins + item.frameOffset, memory.size, expiredOrigin);
}

Reply spaceOf(WorkItem& item, std::uint32_t /*site*/, Payload& payload, Address address)
{
    const std::vector<Allocation>& allocations = item.worker->kernel().allocations;
    const std::uint32_t allocation = allocationOf(address);
    return replyWith(payload, std::uint8_t(allocations[allocation < allocations.size() ? allocation : 0].space));
}

} // namespace request
} // namespace clyde::sim
