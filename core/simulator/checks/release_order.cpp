#include "simulator/checks/release_order.h"

#include "trace/addresses.h"

namespace clyde::sim {
namespace {

/// Beyond this, whoever has acquired anything is taken to follow all that came before.
constexpr std::size_t mostNodes = 8 << 20;

} // namespace

void ReleaseOrder::beginGroup(std::uint64_t group)
{
    m_group = group;
    m_groupKnown = {};
    m_items.clear();
}

ReleaseOrder::NodeId ReleaseOrder::add(const Node& node)
{
    if (m_nodes.size() < mostNodes)
        m_nodes.push_back(node);
    return NodeId(m_nodes.size() - 1);
}

ReleaseOrder::NodeId ReleaseOrder::join(NodeId one, NodeId other, Mark now)
{
    return one == 0 || other == 0 || one == other ? std::max(one, other)
                                                  : add({.time = {now}, .parents = {one, other}});
}

ReleaseOrder::NodeId ReleaseOrder::release(std::uint32_t item, const GroupTime& time)
{
    return add({time, item, {m_items[item].known.head, m_groupKnown.head}});
}

void ReleaseOrder::learn(Knowledge& knowledge, NodeId node, Mark now)
{
    if (node == 0 || std::exchange(knowledge.last, node) == node)
        return;
    knowledge.head = join(knowledge.head, node, now);
    knowledge.unread.push(node);
}

void ReleaseOrder::acquire(ItemState& state, const Released& released, MemoryScope scope, Mark now)
{
    if (scope == MemoryScope::Device)
        learn(state.known, released.toDevice, now);
    if (released.group == m_group && (scope != MemoryScope::Device || released.toGroup != released.toDevice))
        learn(state.known, released.toGroup, now);
}

void ReleaseOrder::passBarrier(Mark now)
{
    for (auto& [item, state] : m_items)
        learn(m_groupKnown, std::exchange(state.known, {}).head, now);
}

bool ReleaseOrder::passAtomic(const MemoryEvent& event, bool isLocal, const GroupTime& time)
{
    const Site& site = event.site;
    ItemState& state = m_items[event.item->index];
    const Address address = addressOf(event.allocation) + event.offset;
    const bool publishes = event.writes() && (site.releases || state.byFences.toGroup != 0);
    if (!publishes && !m_locations.contains(address))
        return false;

    // An update goes on with the sequence of releases that it reads from. A store starts a new one.
    Released& location = m_locations[address];
    if (site.operation == Operation::Store)
        location = {};
    if (location.group != m_group)
        location = {location.toDevice, 0, m_group};

    const bool reachesDevice = site.scope == MemoryScope::Device && !isLocal;
    if (site.acquires) {
        acquire(state, location, site.scope, time.now);
    } else if (event.reads) {
        Released& seen = state.seenRelaxed;
        seen = {reachesDevice ? join(seen.toDevice, location.toDevice, time.now) : seen.toDevice,
                join(seen.toGroup, location.toGroup, time.now), m_group};
    }
    if (!publishes)
        return false;

    const NodeId own = site.releases ? release(event.item->index, time) : 0;
    const Released published = site.releases ? Released{own, own} : state.byFences;
    location.toGroup = join(location.toGroup, published.toGroup, time.now);
    if (reachesDevice)
        location.toDevice = join(location.toDevice, published.toDevice, time.now);
    return site.releases;
}

bool ReleaseOrder::passFence(std::uint32_t item, const Site& site, const GroupTime& time)
{
    ItemState& state = m_items[item];
    if (site.acquires)
        acquire(state, state.seenRelaxed, site.scope, time.now);
    if (site.releases) {
        state.byFences.toGroup = release(item, time);
        if (site.scope == MemoryScope::Device)
            state.byFences.toDevice = state.byFences.toGroup;
    }
    return site.releases;
}

bool ReleaseOrder::covers(Knowledge& knowledge, Mark earlier, bool isLocal)
{
    if (knowledge.head == 0 || m_nodes.size() == mostNodes)
        return knowledge.head != 0;
    const Actor actor = m_layout.actorOf(earlier);
    const auto reaches = [&](const Actor& key) {
        const auto found = knowledge.reach.find(key);
        return found != knowledge.reach.end() && earlier < found->second[isLocal];
    };
    const auto extend = [&](const Actor& key, const std::array<Mark, 2>& times) {
        std::array<Mark, 2>& reach = knowledge.reach[key];
        reach = {std::max(reach[0], times[0]), std::max(reach[1], times[1])};
    };
    while (!reaches(actor) && !reaches({actor.group, Actor::wholeGroup})) {
        if (knowledge.unread.empty() || m_nodes[knowledge.unread.top()].time.now < m_layout.timeOf(earlier))
            return false;
        const Node& node = m_nodes[knowledge.unread.top()];
        knowledge.unread.pop();
        if (node.item != Actor::wholeGroup) {
            const std::uint64_t group = m_layout.actorOf(node.time.now).group;
            const Mark next = node.time.now + m_layout.tick();
            extend({group, node.item}, {next, next});
            extend({group, Actor::wholeGroup}, node.time.fenced);
        }
        for (const NodeId parent : node.parents)
            if (parent != 0 && knowledge.seen.insert(parent).second)
                knowledge.unread.push(parent);
    }
    return true;
}

bool ReleaseOrder::happensBefore(Mark earlier, std::uint32_t item, bool isLocal)
{
    const auto own = m_items.find(item);
    return (own != m_items.end() && covers(own->second.known, earlier, isLocal)) ||
           covers(m_groupKnown, earlier, isLocal);
}

} // namespace clyde::sim
