#pragma once

#include "simulator/checks/release_order.h"

namespace clyde::sim {

/// Says whether an earlier access happens before one that the running work-group makes now.
class AccessOrder {
public:
    explicit AccessOrder(const KernelLaunch& launch) : m_layout(launch), m_kernel(launch.kernel) {}

    const MarkLayout& layout() const { return m_layout; }
    Mark markOf(const MemoryEvent& event) const { return m_layout.markOf(m_time.now, event.itemIndex(), event.site); }
    /// Whether the group has passed a barrier since one of its own accesses.
    bool isBeforeLastBarrier(Mark mark) const { return mark < m_lastBarrier; }
    Mark lastLocalFence() const { return m_time.fenced[1]; }

    /// True for no access at all, too. Local memory keeps the marks of earlier groups, which count as none.
    bool happensBefore(Mark earlier, Mark present, bool isLocal)
    {
        const Mark floor = isLocal ? 0 : m_groupStart;
        return earlier - floor < m_time.fenced[isLocal] - floor || earlier == 0 ||
               m_layout.haveOneActor(earlier, present) ||
               (m_kernel.synchronises && isSynchronised(earlier, present, isLocal));
    }

    void beginGroup(std::uint64_t group);
    void passBarrier(std::uint32_t fences);
    void passSubGroupBarrier(std::uint32_t subGroup, std::uint32_t fences);
    void passAtomic(const MemoryEvent& event, bool isLocal);
    void passFence(const WorkItem& item, const Site& site);

private:
    bool isSynchronised(Mark earlier, Mark present, bool isLocal);
    /// Returns a time after all that the group has done.
    Mark advance();
    static void fence(std::array<Mark, 2>& fenced, std::uint32_t fences, Mark time);

    MarkLayout m_layout;
    const Kernel& m_kernel;
    Mark m_groupStart = 0;
    Mark m_lastBarrier = 0;
    ReleaseOrder::GroupTime m_time;
    std::vector<std::array<Mark, 2>> m_subGroupsFenced;
    ReleaseOrder m_releases{m_layout};
};

} // namespace clyde::sim
