#include "simulator/machine/memory.h"
#include "simulator/machine/operations.h"
#include "simulator/machine/requests.h"

namespace clyde::sim {
namespace {

/// Groups on other threads may update the same word, where their order does not matter. Returns its old value.
template <typename Word>
std::uint64_t updateWord(Worker& worker, MemoryEvent& event, std::uint64_t operand, std::uint64_t expected)
{
    const Site& site = event.site;
    Word misaligned{};
    const bool isAligned = event.data != nullptr && reinterpret_cast<std::uintptr_t>(event.data) % sizeof(Word) == 0;
    const std::atomic_ref word(isAligned ? *reinterpret_cast<Word*>(event.data) : misaligned);
    Word old = word.load(std::memory_order_relaxed);
    const auto updated = [&] { return Word(combine(site.operation, site.scalar, old, operand)); };

    const Word stored = updated();
    const bool writes =
        site.operation != Operation::Load && (site.operation != Operation::CompareExchange || old == Word(expected));
    event.reads = site.operation != Operation::Store;
    event.stored = writes ? reinterpret_cast<const std::byte*>(&stored) : nullptr;
    if (worker.admit(event) && writes)
        for (Word next = stored; !word.compare_exchange_weak(old, next, std::memory_order_relaxed);)
            next = updated();
    return old;
}

} // namespace

namespace request {

Reply atomic(WorkItem& item, std::uint32_t site, Payload& operand, Address address, std::uint64_t expected)
{
    Worker& worker = *item.worker;
    const Site& atomic = worker.site(site);
    const bool replaces = atomic.operation == Operation::Store || atomic.operation == Operation::Exchange;
    if (atomic.operation != Operation::Store)
        worker.poll();
    MemoryEvent event = worker.locate(&item, atomic, address, atomic.size);
    worker.observer().prepare(event);
    std::uint64_t value = 0;
    if (atomic.operation != Operation::Load) {
        std::memcpy(&value, operand.bytes.data(), atomic.size);
        worker.undefinedValues.reportUse(operand.origins.front(), item.index, atomic, ValueUse::Argument);
    }
    const auto update = atomic.size == 8   ? updateWord<std::uint64_t>
                        : atomic.size == 4 ? updateWord<std::uint32_t>
                        : atomic.size == 2 ? updateWord<std::uint16_t>
                                           : updateWord<std::uint8_t>;
    const std::uint64_t old = update(worker, event, value, expected);

    Origin origin = definedOrigin;
    if (event.origins != nullptr && !areDefined(event.origins, event.size)) {
        origin = worker.undefinedValues.originOfRead(event, 0, event.size);
        if (!replaces && atomic.operation != Operation::Load)
            worker.undefinedValues.reportUse(std::exchange(origin, definedOrigin), item.index, atomic,
                                             ValueUse::Argument);
        if (atomic.operation != Operation::Load)
            std::fill_n(event.origins, event.size, definedOrigin);
    }
    return replyWith(operand, old, origin);
}

void fence(WorkItem& item, std::uint32_t site, Payload& /*payload*/)
{
    item.worker->observer().passFence(item, item.worker->site(site));
}

} // namespace request
} // namespace clyde::sim
