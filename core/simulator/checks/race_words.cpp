#include "simulator/checks/race_words.h"

namespace clyde::sim {
namespace {

const char* verbOf(const Race::Side& side)
{
    return !side.writes ? "reads" : side.site->isAtomic ? "atomically updates" : "writes";
}

std::string cureOf(const Race& race, const Worker& worker)
{
    const auto& [one, other] = std::tie(race.one, race.other);
    const bool isLocal = worker.kernel().allocations[race.allocation].space == AddressSpace::Local;
    const char* fence = isLocal                                           ? "CLK_LOCAL_MEM_FENCE"
                        : worker.launch().memories[race.allocation].image ? "CLK_IMAGE_MEM_FENCE"
                                                                          : "CLK_GLOBAL_MEM_FENCE";
    const bool bothWrite = one.writesPlainly() && other.writesPlainly();
    const bool isOneLine = one.site->line() == other.site->line();
    const std::string atomic = "If they add to or count in one place, an atomic such as atomic_add can; otherwise give "
                               "each work-item an element of its own.";
    if (one.actor.group != other.actor.group) {
        const std::string apart = "They are in different work-groups, so a barrier cannot cure this. ";
        if (one.site->isAtomic && other.site->isAtomic)
            return apart + "Atomics that are shared between groups need memory_scope_device.";
        if (one.site->isAtomic || other.site->isAtomic)
            return apart + "Make both accesses atomic, or move the plain one to a step of its own.";
        if (worker.kernel().groupsMayCommunicate)
            return apart + "To hand data over within a launch, release it and acquire it with memory_scope_device; "
                           "mem_fence() reaches only one group. Otherwise split the kernel into two steps.";
        return apart + (bothWrite ? atomic
                                  : "Nor can an atomic put them in order: write to a second buffer, or split the "
                                    "kernel into two steps.");
    }
    if (one.actor.item == Actor::wholeGroup || other.actor.item == Actor::wholeGroup)
        return fmt::format("Leave this memory alone from the start of the copy until wait_group_events(), and put "
                           "barrier({}) between earlier uses and the copy.",
                           fence);
    if (race.hasBarrierBetween)
        return fmt::format("The barrier between them does not order this kind of memory: add {} to its flags.", fence);
    if (bothWrite && isOneLine)
        return "Both run the same statement, so a barrier cannot cure this. " + atomic;
    return fmt::format("They are in the same work-group, so barrier({}) between the two accesses can cure this.{}",
                       fence, isOneLine ? " Read into a variable, wait, then write." : "");
}

} // namespace

void reportRace(Worker& worker, Race race)
{
    // The side that gets a wrong value leads.
    const auto rankOf = [](const Race::Side& side) {
        return std::tuple(side.writesPlainly(), side.writes, side.actor);
    };
    if (rankOf(race.other) < rankOf(race.one))
        std::swap(race.one, race.other);
    const bool bothWrite = race.one.writesPlainly() && race.other.writesPlainly();
    const auto describe = [&](const NamedObject& object) -> Words {
        const std::string element = object.elementAt(race.offset);
        const std::string first = nameActor(race.one.actor, worker.launch().range);
        const std::string second = nameActor(race.other.actor, worker.launch().range);
        return {bothWrite ? fmt::format("data race: {} and {} both write {}", first, second, element)
                          : fmt::format("data race: {} {} {} while {} {} it", first, verbOf(race.one), element, second,
                                        verbOf(race.other)),
                cureOf(race, worker),
                fmt::format("the other side of the race: {} {} {} here", second, verbOf(race.other), element)};
    };
    worker.observer().report({.kind = Fault::Kind::Race,
                              .site = race.one.site,
                              .otherSite = race.other.site,
                              .priority = int(!bothWrite) * 2 + int(race.one.actor.group == race.other.actor.group),
                              .actor = race.one.actor,
                              .otherActor = race.other.actor,
                              .allocation = race.allocation,
                              .offset = race.offset},
                             describe);
}

} // namespace clyde::sim
