#include "simulator/checks/locks.h"

#include "simulator/machine/stray_access.h"

namespace clyde::sim {

void LockCheck::forget()
{
    m_takings.clear();
}

void LockCheck::check(const MemoryEvent& event)
{
    if (!event.writes() || std::equal(event.data, event.data + event.size, event.stored))
        return;
    Taking taking{event.item->index};
    std::memcpy(&taking.freeValue, event.data, event.size);
    const Taking before =
        std::exchange(m_takings.try_emplace(addressOf(event.allocation) + event.offset, taking).first->second, taking);
    if (before.item == taking.item || before.freeValue != taking.freeValue)
        return;
    const auto describe = [&](const NamedObject& object) -> Words {
        return {fmt::format("this loop can hang a GPU: {} and {}, of one work-group, contend for the lock {}",
                            m_worker.nameOf(before.item), m_worker.nameOf(taking.item), object.elementAt(event.offset)),
                "Work-items of one group may run in lock step, so the one that holds the lock cannot go on to release "
                "it while the others spin. Use an atomic for the update itself, or let one work-item of each group "
                "take the lock."};
    };
    m_worker.observer().report(occurrenceIn(m_worker, event, Fault::Kind::Lock, 0), describe);
}

} // namespace clyde::sim
