#include "tracing/checks/divergence.h"

#include "base/units.h"

namespace clyde {
namespace {

constexpr const char* barrierRule =
    "Every work-item of a group must reach the same barrier, equally often, or the kernel may hang. Move the barrier "
    "out of any condition or loop that differs between work-items, and do not return before it.";
constexpr const char* copyRule =
    "Every work-item of a group must make the same async copy with the same arguments, and then wait for it.";

void reportMissedBarrier(const GroupMoment& moment, Ledger& ledger)
{
    const auto describe = [&](const NamedObject&) -> Ledger::Words {
        const oclgrind::Size3 size = moment.group.getGroupSize();
        const std::size_t all = size.x * size.y * size.z;
        std::vector<std::uint16_t> gone;
        for (std::size_t item = 0; item < all; ++item)
            if (moment.group.getWorkItem({item, size})->getState() == oclgrind::WorkItem::FINISHED)
                gone.push_back(std::uint16_t(item));
        return {fmt::format("divergent barrier: only {} of the {} of {} reach it; {} ends without it",
                            all - gone.size(), formatCount(all, "work-item"),
                            nameGroup(moment.actor.group, ledger.observer()),
                            nameActor({moment.actor.group, gone.front()}, ledger.observer())),
                barrierRule};
    };
    ledger.add({.kind = Fault::Kind::Divergence, .site = moment.barrier, .actor = moment.actor}, nullptr, describe);
}

void reportOtherBarrier(const GroupMoment& moment, Ledger& ledger)
{
    const auto describe = [&](const NamedObject&) -> Ledger::Words {
        return {fmt::format("divergent barrier: {} waits here {}", nameActor(moment.actor, ledger.observer()),
                            moment.itemSite == moment.barrier ? "with other arguments than the rest of its group"
                                                              : "while others of its group wait at another"),
                barrierRule, "the others wait here"};
    };
    ledger.add({Fault::Kind::Divergence, 1, moment.itemSite, moment.barrier, 0, moment.actor}, nullptr, describe);
}

} // namespace

void reportOtherPath(const Site& barrier, Actor actor, Actor other, Ledger& ledger)
{
    const auto describe = [&](const NamedObject&) -> Ledger::Words {
        return {
            fmt::format("divergent barrier: {} reaches it through another call, or on another pass of a loop, than {}",
                        nameActor(actor, ledger.observer()), nameActor(other, ledger.observer())),
            barrierRule};
    };
    ledger.add({.kind = Fault::Kind::Divergence, .variant = 2, .site = &barrier, .actor = actor}, nullptr, describe);
}

void checkGroupMessage(std::string_view message, const GroupMoment& moment, Ledger& ledger)
{
    const auto reportCopy = [&](int variant, const Site* site, fmt::format_string<std::string> text) {
        const auto describe = [&](const NamedObject&) -> Ledger::Words {
            const bool isItem = site == moment.itemSite;
            return {fmt::format(text, isItem ? nameActor(moment.actor, ledger.observer())
                                             : nameGroup(moment.actor.group, ledger.observer())),
                    copyRule};
        };
        ledger.add({.kind = Fault::Kind::AsyncCopy, .variant = variant, .site = site, .actor = moment.actor}, nullptr,
                   describe);
    };
    if (message.starts_with("Work-group divergence detected (barrier)"))
        moment.itemSite ? reportOtherBarrier(moment, ledger) : reportMissedBarrier(moment, ledger);
    else if (message.starts_with("Work-group divergence detected (async copy)") && moment.itemSite)
        reportCopy(0, moment.itemSite, "{} makes a different async copy than the rest of its group");
    else if (message.starts_with("Work-group divergence detected (async copy)"))
        reportCopy(1, moment.lastCopy, "only some work-items of {} make this async copy");
    else if (message.starts_with("Invalid wait event"))
        reportCopy(2, moment.itemSite, "{} waits for an event that belongs to no async copy under way");
    else if (message.starts_with("Work-item finished without waiting"))
        reportCopy(3, moment.lastCopy, "{} ends without waiting for this async copy");
}

} // namespace clyde
