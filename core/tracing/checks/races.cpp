#include "tracing/checks/races.h"

namespace clyde {
namespace {

struct Side {
    Actor actor;
    const Site* site = nullptr;
    bool writes = false; ///< plainly
    bool isAtomic = false;

    const char* verb() const { return isAtomic ? "atomically updates" : writes ? "writes" : "reads"; }
};

std::string cureOf(const Side& one, const Side& other, bool isLocal, bool hasBarrierBetween)
{
    const char* fence = isLocal ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE";
    const bool bothWrite = one.writes && other.writes;
    const std::string atomic = "If they add to or count in one place, an atomic such as atomic_add can; otherwise give "
                               "each work-item an element of its own.";
    if (one.actor.group != other.actor.group) {
        const std::string apart = "They are in different work-groups, so a barrier cannot cure this. ";
        if (one.isAtomic || other.isAtomic)
            return apart + "Make both accesses atomic, or move the plain one to a step of its own.";
        return apart + (bothWrite ? atomic
                                  : "Nor can an atomic put them in order: write to a second buffer, or split the "
                                    "kernel into two steps.");
    }
    if (one.actor.item == Actor::wholeGroup || other.actor.item == Actor::wholeGroup)
        return fmt::format("Leave this memory alone from the start of the copy until wait_group_events(), and put "
                           "barrier({}) between earlier uses and the copy.",
                           fence);
    if (hasBarrierBetween)
        return fmt::format("The barrier between them does not order this kind of memory: add {} to its flags.", fence);
    if (bothWrite && one.site->line == other.site->line)
        return "Both run the same statement, so a barrier cannot cure this. " + atomic;
    return fmt::format("They are in the same work-group, so barrier({}) between the two accesses can cure this.{}",
                       fence, one.site->line == other.site->line ? " Read into a variable, wait, then write." : "");
}

} // namespace

void RaceCheck::Group::passBarrier(std::uint32_t fences)
{
    global.barriers = ++local.barriers;
    if ((fences & CLK_LOCAL_MEM_FENCE) != 0)
        local.lastFence = local.barriers;
    if ((fences & CLK_GLOBAL_MEM_FENCE) != 0)
        global.lastFence = global.barriers;
}

void RaceCheck::beginLaunch()
{
    m_buffers.clear();
    const Observer& observer = m_ledger.observer();
    for (const BoundBuffer& buffer : observer.buffers())
        m_buffers.try_emplace(&buffer, observer.plan().buffers[buffer.memory].contents.byteSize(), buffer.mayWrite);
}

void RaceCheck::check(const CheckedAccess& access, Group& group)
{
    AccessHistory* history = nullptr;
    if (access.space == oclgrind::AddrSpaceLocal) {
        history = &group.histories.try_emplace(access.base, access.memory.getBuffer(access.base)->size).first->second;
    } else if (access.buffer != nullptr) {
        Shared& shared = m_buffers.at(access.buffer);
        if (access.writes && !shared.isWritten)
            shared.isWritten = true;
        history = shared.isWritten ? &shared.history : nullptr;
    }
    if (history == nullptr)
        return;
    const GroupClock& clock = access.space == oclgrind::AddrSpaceLocal ? group.local : group.global;
    for (const AccessHistory::Mark& rival : history->add(access, clock))
        report(access, rival, clock);
}

void RaceCheck::report(const CheckedAccess& access, const AccessHistory::Mark& rival, const GroupClock& clock)
{
    using Kind = AccessHistory::Kind;
    Side one{access.actor, &access.site, access.writes && !access.isAtomic, access.isAtomic};
    Side other{rival.actor, &m_sites[rival.site], rival.kind == Kind::Write, rival.kind == Kind::Atomic};
    // The same words whichever ran first: the side that gets a wrong value leads.
    if (std::tie(other.writes, other.isAtomic, other.actor) < std::tie(one.writes, one.isAtomic, one.actor))
        std::swap(one, other);
    const bool isOneGroup = one.actor.group == other.actor.group;
    const bool bothWrite = one.writes && other.writes;

    const auto describe = [&](const NamedObject& object) -> Ledger::Words {
        const std::string element = object.elementAt(access.offset());
        const std::string first = nameActor(one.actor, m_ledger.observer());
        const std::string second = nameActor(other.actor, m_ledger.observer());
        return {bothWrite ? fmt::format("data race: {} and {} both write {}", first, second, element)
                          : fmt::format("data race: {} {} {} while {} {} it", first, one.verb(), element, second,
                                        other.verb()),
                cureOf(one, other, access.space == oclgrind::AddrSpaceLocal, rival.barriers != clock.barriers),
                fmt::format("the other side of the race: {} {} {} here", second, other.verb(), element)};
    };
    m_ledger.add({.kind = Fault::Kind::Race,
                  .site = one.site,
                  .otherSite = other.site,
                  .priority = int(!bothWrite) * 2 + int(isOneGroup),
                  .actor = one.actor,
                  .otherActor = other.actor},
                 &access, describe);
}

} // namespace clyde
