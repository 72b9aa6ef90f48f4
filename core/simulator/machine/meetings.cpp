#include "simulator/machine/meetings.h"

#include "base/units.h"
#include "simulator/machine/collectives.h"
#include "simulator/machine/requests.h"

namespace clyde::sim {
namespace {

enum class Divergence { Missed, OtherSite, OtherPath };

bool isBarrier(const Site& site)
{
    return site.operation == Operation::None;
}

std::string nameMeeting(const Site& site)
{
    return site.function == "work_group_barrier" || site.function == "wait_group_events" ? "barrier" : site.function;
}

std::string ruleOfMeeting(const Site& site)
{
    const std::string what = isBarrier(site) ? "barrier" : "call";
    return fmt::format(
        "Every work-item of a {} must reach the same {}, equally often, or the kernel may hang. Move the "
        "{} out of any condition or loop that differs between work-items, and do not return before it.",
        site.meeting == Meeting::WorkGroup ? "group" : "sub-group", what, what);
}

void reportDivergence(Worker& worker, Divergence variant, const Site& site, const Site* other, std::uint32_t item,
                      const std::function<std::string()>& words)
{
    const auto describe = [&](const NamedObject&) -> Words {
        return {fmt::format("divergent {}: {}", nameMeeting(site), words()), ruleOfMeeting(site),
                "the others wait here"};
    };
    worker.observer().report({Fault::Kind::Divergence, std::uint64_t(variant), &site, other, 0, {worker.group(), item}},
                             describe);
}

/// Of the work-items [first, end), only those in `present` have come.
void reportMissing(Worker& worker, std::span<const std::uint32_t> present, std::uint32_t first, std::uint32_t end)
{
    const Site& site = *worker.waiter(present.front())->site;
    reportDivergence(worker, Divergence::Missed, site, nullptr, present.front(), [&] {
        std::uint32_t absent = first;
        while (absent - first < present.size() && present[absent - first] == absent)
            ++absent;
        const std::string subGroup = site.meeting == Meeting::WorkGroup
                                         ? ""
                                         : fmt::format("sub-group {} of ", first / worker.kernel().subGroupSize);
        return fmt::format("only {} of the {} of {}{} reach it; {} {} without it", present.size(),
                           formatCount(end - first, "work-item"), subGroup,
                           nameGroup(worker.group(), worker.launch().range), worker.nameOf(absent),
                           worker.waiter(absent) == nullptr ? "ends" : "goes on");
    });
}

/// Whether the work-item waits where the leader does, and in the same way.
bool checkArrival(Worker& worker, std::uint32_t item, std::uint32_t leader)
{
    const Waiter& own = *worker.waiter(item);
    const Waiter& first = *worker.waiter(leader);
    const bool isSameSite = own.site == first.site;
    if (!isSameSite || (isBarrier(*own.site) && own.operand != first.operand)) {
        reportDivergence(worker, Divergence::OtherSite, *own.site, first.site, item, [&] {
            return fmt::format("{} waits here {}", worker.nameOf(item),
                               isSameSite ? "with other arguments than the rest of its group"
                                          : "while others of its group wait at another");
        });
    } else if (comparePaths(own, first) != 0) {
        reportDivergence(worker, Divergence::OtherPath, *own.site, nullptr, item, [&] {
            return fmt::format("{} reaches it through another call, or on another pass of a loop, than {}",
                               worker.nameOf(item), worker.nameOf(leader));
        });
    }
    return isSameSite;
}

} // namespace

int comparePaths(const Waiter& one, const Waiter& other)
{
    // One is never the start of another, since each ends with a site's position.
    const auto& first = one.payload->path;
    const auto& second = other.payload->path;
    for (std::uint32_t index = 1; index <= std::min(first[0], second[0]); ++index)
        if (first[index] != second[index])
            return first[index] < second[index] ? -1 : 1;
    return 0;
}

void meetInSubGroup(Worker& worker, std::span<const std::uint32_t> present, std::uint32_t first, std::uint32_t end)
{
    const Waiter& leader = *worker.waiter(present.front());
    if (leader.site->meeting == Meeting::SubGroup && present.size() < end - first)
        reportMissing(worker, present, first, end);
    if (isBarrier(*leader.site))
        worker.observer().passSubGroupBarrier(first / worker.kernel().subGroupSize, std::uint32_t(leader.operand));
    else
        computeCollective(worker, present, first);
}

void meetInGroup(Worker& worker, std::span<const std::uint32_t> present)
{
    if (present.size() < worker.itemCount())
        reportMissing(worker, present, 0, worker.itemCount());
    bool isOneSite = true;
    for (const std::uint32_t item : present.subspan(1))
        isOneSite &= checkArrival(worker, item, present.front());

    const Waiter& leader = *worker.waiter(present.front());
    if (isBarrier(*leader.site)) {
        worker.copies.finishAwaited();
        worker.observer().passBarrier(std::uint32_t(leader.operand));
    } else if (isOneSite) {
        computeCollective(worker, present, 0);
    }
}

namespace request {

void barrier(WorkItem& item, std::uint32_t site, Payload& payload, std::uint64_t fences)
{
    item.worker->wait(item, {&item.worker->site(site), &payload, fences});
}

Reply collective(WorkItem& item, std::uint32_t site, Payload& payload, std::uint64_t lane)
{
    item.worker->wait(item, {&item.worker->site(site), &payload, lane});
    return {payload.bytes.data(), payload.origins.data()};
}

} // namespace request
} // namespace clyde::sim
