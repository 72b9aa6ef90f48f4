#pragma once

#include "simulator/machine/launch.h"

#include <deque>
#include <set>

namespace clyde::sim {

/// Gives each work-group of a launch once, in an order of which any beginning is spread over the whole launch.
/// Groups that may wait for earlier ones come in their own order instead.
class GroupSample {
public:
    /// `neighbours` groups that follow each other stay together.
    GroupSample(const KernelLaunch& launch, std::uint64_t neighbours);

    /// Has a group come before the rest, after any that were favoured earlier.
    void favour(const Id3& group);
    /// The same for the corners of the launch, the middles of its sides, and their neighbours.
    void favourEdges();

    std::uint64_t next();

private:
    Id3 m_counts;
    bool m_isInOrder;
    std::uint64_t m_neighbours;
    std::uint64_t m_runCount;
    std::uint64_t m_stride;
    std::uint64_t m_position = 0;
    std::deque<std::uint64_t> m_waiting;
    std::set<std::uint64_t> m_favoured;
};

} // namespace clyde::sim
