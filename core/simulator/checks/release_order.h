#pragma once

#include "simulator/checks/mark.h"
#include "simulator/machine/group_observer.h"

#include <queue>
#include <unordered_map>
#include <unordered_set>

namespace clyde::sim {

/// The order that releases and acquires put accesses in, as a graph. Vector clocks would take time in the square of
/// the work-items that share a lock; here a question looks back only as far as the access that it is about.
class ReleaseOrder {
public:
    /// A work-group's time, and the times before which its barriers have fenced global and local memory.
    struct GroupTime {
        Mark now = 0;
        std::array<Mark, 2> fenced{};
    };

    explicit ReleaseOrder(const MarkLayout& layout) : m_layout(layout) {}

    void beginGroup(std::uint64_t group);
    /// What one work-item has acquired, all now have.
    void passBarrier(Mark now);
    /// These two return whether they released anything. The group's time must then go on.
    bool passAtomic(const MemoryEvent& event, bool isLocal, const GroupTime& time);
    bool passFence(std::uint32_t item, const Site& site, const GroupTime& time);

    bool happensBefore(Mark earlier, std::uint32_t item, bool isLocal);

private:
    using NodeId = std::uint32_t; ///< 0 is none

    /// Stands for all that its parents stand for, and for what `item` and its group had done by `time`.
    struct Node {
        GroupTime time;
        std::uint32_t item = Actor::wholeGroup; ///< this value in one that only joins its parents
        std::array<NodeId, 2> parents{};
    };

    /// What is in order before a work-item or a group, worked out as far as it has been asked for.
    struct Knowledge {
        NodeId head = 0;
        NodeId last = 0; ///< the one that came last, as it does again and again in a spinning loop
        std::priority_queue<NodeId> unread;
        std::unordered_set<NodeId> seen;
        std::map<Actor, std::array<Mark, 2>> reach; ///< marks below these are covered, in global and local memory
    };

    /// What has been released for everybody, and what for one group.
    struct Released {
        NodeId toDevice = 0;
        NodeId toGroup = 0;
        std::uint64_t group = 0;
    };

    struct ItemState {
        Knowledge known;
        Released byFences;    ///< for later relaxed writes to pass on
        Released seenRelaxed; ///< for a later fence to acquire
    };

    NodeId add(const Node& node);
    NodeId join(NodeId one, NodeId other, Mark now);
    NodeId release(std::uint32_t item, const GroupTime& time);
    void learn(Knowledge& knowledge, NodeId node, Mark now);
    void acquire(ItemState& state, const Released& released, MemoryScope scope, Mark now);
    bool covers(Knowledge& knowledge, Mark earlier, bool isLocal);

    const MarkLayout& m_layout;
    std::vector<Node> m_nodes{Node()};
    std::unordered_map<Address, Released> m_locations;
    std::uint64_t m_group = 0;
    Knowledge m_groupKnown;
    std::unordered_map<std::uint32_t, ItemState> m_items;
};

} // namespace clyde::sim
