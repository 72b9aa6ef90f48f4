#pragma once

#include "base/checked.h"
#include "simulator/checks/access_history.h"
#include "simulator/checks/access_order.h"
#include "simulator/machine/worker.h"

#include <valarray>

namespace clyde::sim {

/// Finds accesses to one element by two work-items, at least one of them a write, that nothing puts in order.
/// There is one for each thread.
class RaceCheck {
public:
    /// `shared` has the histories of global memory, by allocation. Where groups run on several threads, what they
    /// find between them would depend on timing: `groupsOverlap` is then set instead, and is null otherwise.
    RaceCheck(Worker& worker, std::vector<AccessHistory> shared, std::atomic<bool>* groupsOverlap);

    AccessOrder& order() { return m_order; }
    bool watches(std::uint32_t allocation) const { return m_histories[allocation].isKept; }

    /// For an access inside its allocation.
    void check(const MemoryEvent& event)
    {
        std::valarray<bool>& settled = m_settledWords[event.allocation];
        const std::size_t word = event.offset / 4;
        if (!isSettledRead(event))
            checkInFull(event);
        else if (settled.size() > 0 && event.size == 4 && (event.origins == nullptr || areDefined(event.origins, 4)))
            settled[word] = true;
        if (settled.size() > 0 && event.writes())
            std::fill_n(&settled[word], divideUp(event.offset % 4 + event.size, 4), false);
    }

    void beginGroup();

    /// Call when a group passes a barrier.
    void unsettleWords()
    {
        for (std::valarray<bool>& settled : m_settledWords)
            settled = false;
    }

private:
    using Kind = AccessHistory::Kind;
    using Rivals = std::array<Mark, 3>; ///< by kind

    /// The commonest access of a tiled kernel: a read of a local cell that two others have read since the last barrier,
    /// and that nobody has changed since. It races with nothing, and the history needs no more of its kind.
    bool isSettledRead(const MemoryEvent& event) const
    {
        const AccessHistory& history = m_histories[event.allocation];
        const auto& [writes, updates, reads] = history.shelves;
        if (!history.isLocal || event.writes() || updates.first != nullptr || reads.first == nullptr ||
            m_worker.kernel().synchronises)
            return false;
        const std::uint64_t cell = event.offset >> history.cellShift;
        const Mark fence = m_order.lastLocalFence();
        return (event.offset + event.size - 1) >> history.cellShift == cell &&
               std::min(reads.first[cell], reads.second[cell]) >= std::max<Mark>(fence, 1) &&
               std::max(writes.first[cell], writes.second[cell]) < fence;
    }

    void checkInFull(const MemoryEvent& event);
    template <bool isLocal, Kind kind>
    void checkBytes(const MemoryEvent& event, const AccessHistory& history, std::uint64_t first, std::uint64_t size);
    template <bool isLocal>
    void checkKind(const MemoryEvent& event, const AccessHistory& history, std::uint64_t first, std::uint64_t size);
    template <bool isLocal>
    void keep(const AccessHistory::Shelf& shelf, std::uint64_t cell, Mark mark);
    template <bool isLocal>
    bool replace(Mark& slot, Mark& seen, Mark mark) const;
    void consider(const MemoryEvent& event, std::uint64_t cell, Kind kind, Mark earlier, Rivals& rivals) const;
    void report(const MemoryEvent& event, std::int64_t offset, const Rivals& rivals) const;

    Worker& m_worker;
    AccessOrder m_order;
    std::vector<AccessHistory> m_histories;
    std::vector<std::valarray<bool>> m_settledWords; ///< by allocation; see Memory::settledWords
    std::atomic<bool>* m_groupsOverlap;
    std::uint64_t m_lastGroup = 0;
};

} // namespace clyde::sim
