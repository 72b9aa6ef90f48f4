#include "base/units.h"
#include "simulator/machine/memory.h"
#include "simulator/machine/requests.h"
#include "simulator/machine/stray_access.h"

namespace clyde::sim::request {

void breakRule(WorkItem& item, std::uint32_t site, Payload& /*payload*/)
{
    Worker& worker = *item.worker;
    const Rule& rule = worker.site(site).rule;
    const auto describe = [&](const NamedObject&) -> Words {
        return {fmt::format("{} {}", worker.nameOf(item.index), rule.deed), rule.help};
    };
    worker.observer().report(
        {.kind = rule.kind, .variant = rule.identity(), .site = &worker.site(site), .actor = worker.actorOf(item)},
        describe);
}

void breakRuleOfAccess(WorkItem& item, std::uint32_t site, Payload& payload, std::uint64_t access)
{
    breakRule(item, site, payload);
    item.excused = &item.worker->site(std::uint32_t(access));
}

void strayFromArray(WorkItem& item, std::uint32_t site, Payload& indices, Address address, std::uint64_t writes)
{
    const Site& straying = item.worker->site(site);
    MemoryEvent event = item.worker->locate(&item, straying, address, straying.size);
    event.stored = writes != 0 ? indices.bytes.data() : nullptr;
    // One row's overrun lands in the next row, and so in the allocation. Beyond that, the allocation says more.
    if (event.data == nullptr && !straying.namesVariable)
        return;
    const auto all = valueIn<std::array<std::int64_t, largestValue / 8>>(indices);
    reportSubscript(*item.worker, event, std::span(all).first(straying.subscripts.size()));
    item.excused = event.data == nullptr ? &straying : nullptr;
}

void strayFromVector(WorkItem& item, std::uint32_t site, Payload& /*payload*/, std::int64_t index, std::uint64_t writes)
{
    Worker& worker = *item.worker;
    const Site& straying = worker.site(site);
    const auto describe = [&](const NamedObject&) -> Words {
        return {fmt::format("{} {} component {} of a vector that has {}", worker.nameOf(item.index),
                            writes != 0 ? "writes" : "reads", index, formatCount(straying.laneCount, "component")),
                "Check the index, and the vector's width."};
    };
    worker.observer().report({.kind = Fault::Kind::Bounds, .site = &straying, .actor = worker.actorOf(item)}, describe);
}

void useUndefined(WorkItem& item, std::uint32_t site, Payload& /*payload*/, std::uint64_t origin, std::uint64_t use)
{
    item.worker->undefinedValues.reportUse(Origin(origin), item.index, item.worker->site(site), ValueUse(use));
}

void endItem(WorkItem& item, std::uint32_t site, Payload& payload)
{
    breakRule(item, site, payload);
    item.worker->halt(item);
}

void makeNotFinite(WorkItem& item, std::uint32_t site, Payload& values)
{
    item.worker->observer().makeNotFinite(item, item.worker->site(site), valueIn<std::array<double, 4>>(values));
}

void probe(WorkItem& item, std::uint32_t /*site*/, Payload& /*payload*/, std::uint64_t number, Address variable)
{
    item.worker->observer().probe(item, number, variable);
}

} // namespace clyde::sim::request
