#pragma once

#include "simulator/machine/launch.h"

#include <bit>

namespace clyde::sim {

/// An access in 64 bits: from the top, its work-group, that group's time, its work-item and its site. 0 is none.
/// Groups run in rising order on each thread, so there a later time makes a greater mark.
using Mark = std::uint64_t;

/// Each field is as wide as one launch needs. Time gets the rest.
class MarkLayout {
public:
    explicit MarkLayout(const KernelLaunch& launch)
        : m_itemShift(std::bit_width(launch.kernel.sites.size())),
          m_timeShift(m_itemShift + std::bit_width(volumeOf(launch.range.local))),
          m_groupShift(64 - std::bit_width(launch.groupCount())), m_itemMask((tick() - 1) >> m_itemShift),
          m_actorMask(m_itemMask << m_itemShift | ~Mark() << m_groupShift)
    {
    }

    bool isUsable() const { return m_groupShift >= m_timeShift + leastTimeBits; }

    Mark startOf(std::uint64_t group) const { return group << m_groupShift; }
    Mark tick() const { return Mark(1) << m_timeShift; }
    /// `time` is a group's start and some ticks.
    Mark markOf(Mark time, std::uint32_t item, const Site& site) const
    {
        return time | (item & m_itemMask) << m_itemShift | site.number;
    }

    std::uint32_t siteOf(Mark mark) const { return std::uint32_t(mark & ((Mark(1) << m_itemShift) - 1)); }
    Mark timeOf(Mark mark) const { return mark & ~(tick() - 1); }
    Actor actorOf(Mark mark) const
    {
        const Mark item = mark >> m_itemShift & m_itemMask;
        return {mark >> m_groupShift, item == m_itemMask ? Actor::wholeGroup : std::uint32_t(item)};
    }
    bool haveOneActor(Mark one, Mark other) const { return ((one ^ other) & m_actorMask) == 0; }
    bool haveOneGroup(Mark one, Mark other) const { return (one ^ other) >> m_groupShift == 0; }

private:
    static constexpr std::uint64_t leastTimeBits = 8;

    std::uint64_t m_itemShift;
    std::uint64_t m_timeShift;
    std::uint64_t m_groupShift;
    Mark m_itemMask;
    Mark m_actorMask;
};

} // namespace clyde::sim
