#include "simulator/checks/access_order.h"

namespace clyde::sim {

void AccessOrder::beginGroup(std::uint64_t group)
{
    m_groupStart = m_lastBarrier = m_layout.startOf(group);
    m_time = {m_groupStart, {m_groupStart, m_groupStart}};
    m_subGroupsFenced.clear();
    if (m_kernel.synchronises)
        m_releases.beginGroup(group);
}

/// When its bits run out, time stands still, and races within the group go unseen.
Mark AccessOrder::advance()
{
    const Mark next = m_time.now + m_layout.tick();
    if (m_layout.haveOneGroup(next, m_groupStart))
        m_time.now = next;
    return next;
}

void AccessOrder::fence(std::array<Mark, 2>& fenced, std::uint32_t fences, Mark time)
{
    fenced = {(fences & globalFence) != 0 ? time : fenced[0], (fences & localFence) != 0 ? time : fenced[1]};
}

void AccessOrder::passBarrier(std::uint32_t fences)
{
    m_lastBarrier = advance();
    fence(m_time.fenced, fences, m_lastBarrier);
    if (m_kernel.synchronises)
        m_releases.passBarrier(m_time.now);
}

void AccessOrder::passSubGroupBarrier(std::uint32_t subGroup, std::uint32_t fences)
{
    m_subGroupsFenced.resize(std::max<std::size_t>(m_subGroupsFenced.size(), subGroup + 1));
    fence(m_subGroupsFenced[subGroup], fences, advance());
}

void AccessOrder::passAtomic(const MemoryEvent& event, bool isLocal)
{
    if (m_kernel.synchronises && m_releases.passAtomic(event, isLocal, m_time))
        advance();
}

void AccessOrder::passFence(const WorkItem& item, const Site& site)
{
    if (m_kernel.synchronises && m_releases.passFence(item.index, site, m_time))
        advance();
}

bool AccessOrder::isSynchronised(Mark earlier, Mark present, bool isLocal)
{
    const Actor first = m_layout.actorOf(earlier);
    const Actor second = m_layout.actorOf(present);
    if (first.group == second.group) {
        // An async copy is done once it has been waited for, whatever that fences.
        if (first.item == Actor::wholeGroup)
            return isBeforeLastBarrier(earlier);
        const std::uint32_t subGroup = first.item / m_kernel.subGroupSize;
        if (subGroup == second.item / m_kernel.subGroupSize && subGroup < m_subGroupsFenced.size() &&
            earlier < m_subGroupsFenced[subGroup][isLocal])
            return true;
    }
    return m_releases.happensBefore(earlier, second.item, isLocal);
}

} // namespace clyde::sim
