#include "workflows/trace_notes.h"

#include "base/units.h"
#include "plan/launches.h"
#include "trace/barriers.h"
#include "trace/values.h"

#include <unordered_set>

namespace clyde {
namespace {

bool touchesBuffer(const GroupTrace& trace, const MemoryAccess& access)
{
    return access.isValid && trace.regions[access.region].buffer;
}

/// Bytes of a trace's regions.
class ByteSet {
public:
    void add(const MemoryAccess& access)
    {
        for (std::uint64_t at = 0; at < access.size; ++at)
            m_bytes.insert(keyOf(access) + at);
    }

    bool overlaps(const MemoryAccess& access) const
    {
        for (std::uint64_t at = 0; at < access.size; ++at)
            if (m_bytes.contains(keyOf(access) + at))
                return true;
        return false;
    }

private:
    static std::uint64_t keyOf(const MemoryAccess& access)
    {
        return (std::uint64_t(access.region) << 48) + access.offset;
    }

    std::unordered_set<std::uint64_t> m_bytes;
};

std::string nameItem(const GroupTrace& trace, std::uint32_t item)
{
    return "work-item " + trace.launch.describe(trace.globalIdOf(item));
}

Diagnostic describeCut(const GroupTrace& trace, std::uint32_t wanted)
{
    const auto first = std::ranges::find_if(trace.items, &ItemTrace::isCut);
    const std::uint32_t item = trace.items[wanted].isCut ? wanted : std::uint32_t(first - trace.items.begin());
    const auto lines = static_cast<std::uint32_t>(trace.items[item].stops.size());
    const auto others = std::ranges::count_if(trace.items, &ItemTrace::isCut) - 1;
    return {
        Severity::Warning, Origin::Run, trace.locationAt({item, lines - 1}),
        fmt::format("the trace is cut short at its limit: {} was halted here after {}{}", nameItem(trace, item),
                    formatCount(lines, "line"),
                    others > 0 ? fmt::format(", and {} more of its group did not finish", formatCount(others)) : ""),
        fmt::format("A trace holds {} events (lines, reads and writes) of a work-item and {} of a group, and ends "
                    "at the first barrier after that. Look for an endless loop, or trace a smaller size.",
                    formatCount(mostEventsOfItem), formatCount(mostEventsOfGroup))};
}

} // namespace

Diagnostics describeTraceLimits(const GroupTrace& trace, std::uint32_t item, const Plan& plan,
                                std::chrono::nanoseconds time)
{
    Diagnostics notes;
    if (trace.isCut())
        notes.push_back(describeCut(trace, item));
    if (const auto bad = std::ranges::find(trace.accesses, false, &MemoryAccess::isValid); bad != trace.accesses.end())
        notes.push_back({Severity::Warning, Origin::Run, trace.locationOf(*bad),
                         fmt::format("{} {} {}, which is out of bounds", nameItem(trace, bad->item),
                                     bad->writes() ? "writes" : "reads", describeTarget(trace, *bad)),
                         "The simulator skips such an access; a real device may do anything. Check lists them all."});
    if (const auto barrier = findDivergentBarrier(trace))
        notes.push_back({Severity::Warning, Origin::Run, trace.locationAt(barrier->waiting),
                         fmt::format("divergent barrier: {} waits here, but {} {}",
                                     nameItem(trace, barrier->waiting.item), nameItem(trace, barrier->other),
                                     barrier->otherEnded ? "ends without it"
                                                         : "waits at another, or in another call or pass of a loop"),
                         "The simulator lets them go on; a real device may hang. Check lists all such barriers."});
    const KernelStep& step = plan.steps[trace.launch.step];
    if (trace.groupsRunBefore > 0)
        notes.push_back({Severity::Note, Origin::Run, step.location,
                         fmt::format("kernel '{}' uses atomics or volatile reads on global memory, so the {} before "
                                     "this one ran first; the trace took {}",
                                     step.kernel, formatCount(trace.groupsRunBefore, "group"),
                                     formatDuration(double(time.count()))),
                         "The simulator runs groups in order. A device may take them in another."});
    if (step.local.empty() && step.driverChoices.empty())
        notes.push_back({Severity::Note, Origin::Run, step.location,
                         fmt::format("this step leaves its local size to the driver; the trace uses {}",
                                     formatSizes(std::span(trace.launch.local).first(trace.launch.dimensions)))});
    return notes;
}

std::optional<Diagnostic> findRaceBetweenGroups(const GroupTrace& trace, const Plan& plan, const MemoryState& before,
                                                const MemoryState& after)
{
    const std::vector<std::size_t> names = namesAfter(plan, trace.launch.number);
    ByteSet written;
    for (const MemoryAccess& access : trace.accesses)
        if (touchesBuffer(trace, access) && access.writes())
            written.add(access);
    for (const MemoryAccess& access : trace.accesses) {
        if (!touchesBuffer(trace, access) || access.writes())
            continue;
        const std::size_t memory = names[*trace.regions[access.region].buffer];
        if (before[memory].stored.data() != after[memory].stored.data() && !written.overlaps(access) &&
            bytesWithin(before[memory], access.offset, access.size) !=
                bytesWithin(after[memory], access.offset, access.size))
            return Diagnostic{Severity::Warning, Origin::Run, trace.locationOf(access),
                              fmt::format("{} reads {}, which another group writes in the same launch",
                                          nameItem(trace, access.item), describeTarget(trace, access)),
                              "What it gets depends on the order of the groups, and the trace shows only one order. "
                              "Check finds such races."};
    }
    return std::nullopt;
}

std::optional<Diagnostic> findDifferenceFromDevice(const GroupTrace& trace, const Plan& plan, const MemoryState& after)
{
    const std::vector<std::size_t> names = namesAfter(plan, trace.launch.number);
    ByteSet overwritten;
    for (auto access = trace.accesses.rbegin(); access != trace.accesses.rend(); ++access) {
        if (!touchesBuffer(trace, *access) || !access->writes())
            continue;
        const Region& region = trace.regions[access->region];
        if (access->kind == MemoryAccess::Kind::Write && !overwritten.overlaps(*access))
            if (auto difference = compareWithDevice(
                    region, access->offset, bytesWritten(trace, *access),
                    bytesWithin(after[names[*region.buffer]], access->offset, access->size), trace.locationOf(*access)))
                return difference;
        overwritten.add(*access);
    }
    return std::nullopt;
}

std::optional<Diagnostic> compareWithDevice(const Region& region, std::int64_t offset,
                                            std::span<const std::byte> traced, std::span<const std::byte> onDevice,
                                            const SourceLocation& location)
{
    if (valuesAgree(region.type, offset, traced, onDevice))
        return std::nullopt;
    return Diagnostic{Severity::Warning, Origin::Run, location,
                      fmt::format("the trace gives {} = {}, but the device gave {}",
                                  describeTarget(region, offset, traced.size()), describeValue(region, offset, traced),
                                  describeValue(region, offset, onDevice)),
                      "The result depends on more than the source says: on a race, the order of atomics, uninitialised "
                      "memory, the local size, or rounding. Check finds races and uninitialised reads."};
}

} // namespace clyde
