#pragma once

#include "simulator/machine/async_copies.h"
#include "simulator/machine/fibres.h"
#include "simulator/machine/group_observer.h"
#include "simulator/machine/undefined_values.h"
#include "system/bytes.h"
#include "trace/addresses.h"

#include <csetjmp>

namespace clyde::sim {

/// Aligned for any value. In a large block, pages that are never touched cost nothing. Throws std::runtime_error.
Bytes allocateZeros(std::uint64_t size);

/// A work-item that has stopped for others.
struct Waiter {
    const Site* site = nullptr;
    Payload* payload = nullptr;
    std::uint64_t operand = 0;
};

/// A value that printf was given.
struct PrintedArgument {
    const Site* site = nullptr;
    ArgumentSlot bytes{};
};

/// Runs work-groups of one launch on one thread. Their work-items run in order, each until it ends or has to wait.
class Worker {
public:
    /// Throws std::runtime_error if there is no memory for a group.
    explicit Worker(const KernelLaunch& launch);
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;

    /// `number` counts with x fastest.
    void runGroup(std::uint64_t number);

    const KernelLaunch& launch() const { return m_launch; }
    const Kernel& kernel() const { return m_launch.kernel; }
    const Site& site(std::uint32_t number) const { return m_sites[number]; }
    std::span<Memory> memories() { return m_memories; }
    GroupObserver& observer() const { return *m_observer; }
    void setObserver(GroupObserver& observer) { m_observer = &observer; }

    // These are about the present group.
    std::uint64_t group() const { return m_group; }
    std::uint32_t itemCount() const { return m_itemCount; }
    Actor actorOf(const WorkItem& item) const { return {m_group, item.index}; }
    /// Null for a work-item that has ended.
    const Waiter* waiter(std::uint32_t item) const
    {
        return m_waiters[item].site != nullptr ? &m_waiters[item] : nullptr;
    }
    std::string nameOf(std::uint32_t item) const { return nameActor({m_group, item}, m_launch.range); }

    /// What an access at `address` would touch.
    MemoryEvent locate(WorkItem* item, const Site& site, Address address, std::uint64_t size)
    {
        const std::uint32_t allocation = allocationOf(address);
        MemoryEvent event{site, item, allocation, std::int64_t(address - addressOf(allocation)), size};
        if (allocation < m_allocationCount) {
            const Memory& memory = m_memories[allocation];
            if (std::uint64_t(event.offset) < memory.size && size <= memory.size - event.offset) {
                const std::uint64_t at = event.offset + (item != nullptr ? item->frameOffset & memory.frameMask : 0);
                event.data = memory.data + at;
                event.origins = memory.origins != nullptr ? memory.origins + at : nullptr;
            }
        }
        if (event.origins != nullptr && *event.origins == expiredOrigin) [[unlikely]] {
            event.allocation = m_allocationCount;
            event.data = nullptr;
            event.origins = nullptr;
        }
        return event;
    }

    /// Tells the observer, if it wants to know. Returns whether the access is to be carried out.
    bool admit(const MemoryEvent& event)
    {
        const Memory* memory = event.data != nullptr ? &m_memories[event.allocation] : nullptr;
        const bool isPossible = memory != nullptr && (memory->isWritable || !event.writes());
        if (!isPossible || memory->isWatched || (event.offset & (event.site.alignment - 1)) != 0)
            m_observer->observe(event);
        return isPossible;
    }

    /// Returns when those that the site names have met.
    void wait(WorkItem& item, const Waiter& waiter);
    /// For a read that another work-item may be meant to answer. After many in a row, others get their turn.
    void poll();
    /// Ends the running work-item. Nothing between here and compiled code may need a destructor.
    [[noreturn]] void halt(WorkItem& item);

    UndefinedValues undefinedValues{*this};
    AsyncCopies copies{*this};
    std::vector<PrintedArgument> printedArguments;

private:
    enum class State : std::uint8_t { Ready, Waiting, Ended };

    void allocate();
    void placeItem(WorkItem& item, std::uint32_t index, const Id3& localId) const;
    void runOneByOne();
    void runTogether();
    void runItem(std::uint32_t index);
    bool releaseSubGroup(std::uint32_t first, std::uint32_t end);
    bool releaseGroup();
    void release(std::span<const std::uint32_t> items);

    const KernelLaunch& m_launch;
    const Site* m_sites;
    std::vector<Memory> m_memories;
    std::uint32_t m_allocationCount;
    GroupObserver* m_observer = nullptr;
    Bytes m_local; ///< the group's data, and then its origins
    Bytes m_private;
    std::uint64_t m_localSize = 0;

    GroupShape m_shape;
    std::uint64_t m_group = 0;
    std::uint32_t m_itemCount = 0;
    std::uint32_t m_polls = 0;
    Kernel::Entry m_entry = nullptr;
    std::vector<WorkItem> m_items; ///< only one unless the kernel waits
    std::vector<State> m_states;
    std::vector<Waiter> m_waiters;
    std::vector<std::uint32_t> m_meeting;
    std::vector<std::jmp_buf*> m_exits;
    std::optional<Fibres> m_fibres;
};

} // namespace clyde::sim
