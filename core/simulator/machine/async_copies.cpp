#include "simulator/machine/async_copies.h"

#include "simulator/machine/memory.h"
#include "simulator/machine/requests.h"

namespace clyde::sim {

void AsyncCopies::report(int variant, const Site& site, const WorkItem* item, const char* text)
{
    const auto describe = [&](const NamedObject&) -> Words {
        return {fmt::format(fmt::runtime(text), item != nullptr ? m_worker.nameOf(item->index)
                                                                : nameGroup(m_worker.group(), m_worker.launch().range)),
                "Every work-item of a group must make the same async copy with the same arguments, and then wait for "
                "it."};
    };
    m_worker.observer().report({.kind = Fault::Kind::AsyncCopy,
                                .variant = std::uint64_t(variant),
                                .site = &site,
                                .actor = {m_worker.group(), item != nullptr ? item->index : Actor::wholeGroup}},
                               describe);
}

std::uint64_t AsyncCopies::start(const WorkItem& item, const Copy& copy, std::uint64_t event)
{
    auto next = std::ranges::find_if(m_pending, [&item](const Pending& one) { return !one.isMadeBy[item.index]; });
    if (next == m_pending.end())
        next =
            m_pending.insert(next, {copy, event != 0 ? event : ++m_lastEvent, std::vector<bool>(m_worker.itemCount())});
    else if (next->copy != copy)
        report(0, *copy.site, &item, "{} makes a different async copy than the rest of its group");
    next->isMadeBy[item.index] = true;
    return next->event;
}

void AsyncCopies::await(const WorkItem& item, const Site& site, std::uint64_t event)
{
    bool isKnown = false;
    for (Pending& pending : m_pending)
        if (pending.event == event)
            isKnown = pending.isAwaited = true;
    if (!isKnown)
        report(2, site, &item, "{} waits for an event that belongs to no async copy under way");
}

void AsyncCopies::finishAwaited()
{
    for (const Pending& pending : m_pending)
        if (pending.isAwaited)
            carryOut(pending);
    std::erase_if(m_pending, [](const Pending& pending) { return pending.isAwaited; });
}

void AsyncCopies::carryOut(const Pending& pending)
{
    // More than any local memory holds, and enough to show that a count is wrong.
    constexpr std::uint64_t mostElements = 1 << 24;
    const Copy& copy = pending.copy;
    if (std::ranges::count(pending.isMadeBy, false) > 0)
        report(1, *copy.site, nullptr, "only some work-items of {} make this async copy");
    const std::uint64_t size = copy.site->size;
    for (std::uint64_t index = 0; index < std::min(copy.count, mostElements); ++index)
        copyMemory(m_worker, nullptr, *copy.site, copy.to + index * copy.toStride * size,
                   copy.from + index * copy.fromStride * size, size);
}

void AsyncCopies::endGroup()
{
    if (!m_pending.empty())
        report(3, *m_pending.back().copy.site, nullptr, "{} ends without waiting for this async copy");
    m_pending.clear();
    m_lastEvent = 0;
}

namespace request {

Reply startCopy(WorkItem& item, std::uint32_t site, Payload& payload, Address to, Address from)
{
    Worker& worker = *item.worker;
    const auto [count, toStride, fromStride, event] = valueIn<std::array<std::uint64_t, 4>>(payload);
    worker.undefinedValues.require(std::span(payload.origins).first(4), item.index, worker.site(site),
                                   ValueUse::Argument);
    return replyWith(payload,
                     worker.copies.start(item, {&worker.site(site), to, from, count, toStride, fromStride}, event));
}

void awaitCopy(WorkItem& item, std::uint32_t site, Payload& /*payload*/, Address events, std::uint64_t count)
{
    Worker& worker = *item.worker;
    const Site& waiting = worker.site(site);
    for (std::uint64_t index = 0; index < count; ++index) {
        std::uint64_t event = 0;
        const MemoryEvent read = worker.locate(&item, waiting, events + index * sizeof event, sizeof event);
        const Origin origin = readWhole(worker, read, reinterpret_cast<std::byte*>(&event));
        if (read.data == nullptr)
            break;
        worker.undefinedValues.reportUse(origin, item.index, waiting, ValueUse::Argument);
        worker.copies.await(item, waiting, event);
    }
}

} // namespace request
} // namespace clyde::sim
