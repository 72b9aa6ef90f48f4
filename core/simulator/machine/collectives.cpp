#include "simulator/machine/collectives.h"

#include "simulator/machine/memory.h"
#include "simulator/machine/operations.h"

namespace clyde::sim {
namespace {

using Lanes = std::span<const std::uint32_t>;

struct Partial {
    std::uint64_t bits = 0;
    Origin origin = definedOrigin;

    void writeTo(Payload& payload) const { replyWith(payload, bits, origin); }
};

void combineLanes(Worker& worker, const Site& site, Lanes lanes)
{
    std::optional<Partial> total;
    for (const std::uint32_t item : lanes) {
        Payload& payload = *worker.waiter(item)->payload;
        const Partial own{valueIn<std::uint64_t>(payload), worker.undefinedValues.shared(payload.origins[0], item)};
        const Partial before = total.value_or(Partial{valueIn<std::uint64_t>(payload, 1)});
        total = !total ? own
                       : Partial{combine(site.operation, site.scalar, total->bits, own.bits),
                                 std::max(total->origin, own.origin)};
        (site.pattern == Pattern::ExclusiveScan ? before : *total).writeTo(payload);
    }
    if (site.pattern == Pattern::Reduce)
        for (const std::uint32_t item : lanes)
            total->writeTo(*worker.waiter(item)->payload);
}

void combineClusters(Worker& worker, const Site& site, Lanes present, std::uint32_t first)
{
    const std::uint64_t size = worker.waiter(present.front())->operand;
    while (!present.empty()) {
        const auto isInCluster = [&](std::uint32_t item) {
            return size == 0 || (item - first) / size == (present.front() - first) / size;
        };
        const auto count = std::size_t(std::ranges::find_if_not(present, isInCluster) - present.begin());
        combineLanes(worker, site, present.first(count));
        present = present.subspan(count);
    }
}

void checkSameSource(Worker& worker, const Site& site, Lanes present)
{
    const std::uint64_t wanted = worker.waiter(present.front())->operand;
    for (const std::uint32_t item : present) {
        const std::uint64_t own = worker.waiter(item)->operand;
        const auto describe = [&](const NamedObject&) -> Words {
            return {fmt::format("{} asks {} for work-item {} of its group, but {} asks for {}", worker.nameOf(item),
                                site.function, own, worker.nameOf(present.front()), wanted),
                    "A broadcast needs the same id from all. A shuffle lets each work-item choose its own."};
        };
        if (own != wanted)
            worker.observer().report({.kind = Fault::Kind::Undefined, .site = &site, .actor = {worker.group(), item}},
                                     describe);
    }
}

void moveBetweenLanes(Worker& worker, const Site& site, Lanes present, std::uint32_t first)
{
    struct Held {
        ArgumentSlot bytes;
        std::array<Origin, largestValue> origins;
    };
    thread_local std::vector<Held> given;
    given.resize(std::max(given.size(), present.size()));
    for (std::size_t index = 0; index < present.size(); ++index) {
        const Payload& payload = *worker.waiter(present[index])->payload;
        std::copy_n(payload.bytes.begin(), site.size, given[index].bytes.begin());
        for (std::uint32_t lane = 0; lane < site.laneCount; ++lane)
            given[index].origins[lane] = worker.undefinedValues.shared(payload.origins[lane], present[index]);
    }
    for (const std::uint32_t item : present) {
        const Waiter& waiter = *worker.waiter(item);
        const std::uint64_t source = site.pattern == Pattern::First ? present.front() : first + waiter.operand;
        const auto found = std::lower_bound(present.begin(), present.end(), source);
        if (found != present.end() && *found == source) {
            const Held& held = given[found - present.begin()];
            std::copy_n(held.bytes.begin(), site.size, waiter.payload->bytes.begin());
            std::copy_n(held.origins.begin(), site.laneCount, waiter.payload->origins.begin());
        } else if (worker.kernel().instrumentation == Instrumentation::Values) {
            std::fill_n(waiter.payload->origins.begin(), site.laneCount,
                        worker.undefinedValues.originOfRule(site, item));
        }
    }
}

} // namespace

void computeCollective(Worker& worker, Lanes present, std::uint32_t first)
{
    const Site& site = *worker.waiter(present.front())->site;
    if (site.operation != Operation::Exchange)
        return combineClusters(worker, site, present, first);
    if (site.pattern == Pattern::Broadcast)
        checkSameSource(worker, site, present);
    moveBetweenLanes(worker, site, present, first);
}

} // namespace clyde::sim
