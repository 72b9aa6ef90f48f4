#include "gui/course/playback.h"

#include "base/units.h"
#include "trace/values.h"

#include <fmt/ranges.h>

namespace clyde {
namespace {

/// A flat array is wrapped, in rows as long as a warp or half of one.
Playback::Array drawnArrayOf(const Region& region, std::uint64_t groupVolume)
{
    const std::uint64_t count = std::max<std::uint64_t>(region.count(), 1);
    const std::uint64_t rowLength =
        region.shape.size() > 1 ? region.shape.back() : std::min<std::uint64_t>(count, groupVolume > 32 ? 32 : 16);
    return {region, rowLength, std::min(rowLength, Playback::longestSide),
            std::min((count + rowLength - 1) / rowLength, Playback::longestSide)};
}

std::string nameOfCell(const Playback& playback, const Playback::Cell& cell)
{
    const Region& region = playback.arrays[cell.array].region;
    return describeTarget(region, cell.element * std::int64_t(region.type.size), region.type.size) +
           (playback.isOutside(cell) ? " (outside)" : "");
}

/// "a[3], b[3]", or "16 elements of a" where there are many.
std::string describeCells(const Playback& playback, const std::map<std::size_t, std::vector<Playback::Cell>>& byArray)
{
    std::vector<std::string> names;
    for (const auto& [array, cells] : byArray) {
        if (cells.size() > 3)
            names.push_back(fmt::format("{} elements of {}", cells.size(), playback.arrays[array].region.name));
        for (const Playback::Cell& cell : cells)
            if (cells.size() <= 3 || (&cell == &cells.back() && playback.isOutside(cell)))
                names.push_back(nameOfCell(playback, cell));
    }
    return fmt::to_string(fmt::join(names, ", "));
}

void noteAccess(Playback::Scene& scene, std::size_t array, const GroupTrace& trace, const MemoryAccess& access)
{
    const Region& region = trace.regions[access.region];
    const std::span<const std::byte> bytes = access.writes() ? bytesWritten(trace, access) : bytesRead(trace, access);
    const std::int64_t last = region.elementAt(access.offset + access.size - 1);
    for (std::int64_t element = region.elementAt(access.offset); element <= last; ++element) {
        Playback::Use& use = scene.uses[{array, element}];
        use.readers[access.item] = use.readers[access.item] || access.reads();
        use.writers[access.item] = use.writers[access.item] || access.writes();
        const std::int64_t offset = element * std::int64_t(region.type.size);
        const auto start = std::size_t(offset - access.offset);
        if (offset >= access.offset && start + region.type.size <= bytes.size() &&
            (access.writes() || use.value.empty()))
            use.value = describeValue(region, offset, bytes.subspan(start, region.type.size));
    }
}

Playback::Items firstParting(const GroupTrace& trace, std::uint32_t interval)
{
    using Occasion = std::pair<std::uint32_t, std::uint64_t>;
    std::map<Occasion, std::uint32_t> firstArms;
    std::optional<Occasion> parting;
    Playback::Items parted;
    for (const Decision& decision : trace.decisions) {
        if (decision.item >= Playback::mostItems || trace.stopAt({decision.item, decision.stop}).interval != interval)
            continue;
        const Occasion occasion(decision.condition, decision.moment);
        if (firstArms.try_emplace(occasion, decision.arm).first->second != decision.arm &&
            parting.value_or(occasion) == occasion) {
            parting = occasion;
            parted[decision.item] = true;
        }
    }
    return parted;
}

} // namespace

bool Playback::Array::draws(std::int64_t element) const
{
    const auto index = std::uint64_t(element);
    return index < region.count() && index % rowLength < columns && index / rowLength < rows;
}

void Playback::addGroup(const GroupTrace& trace)
{
    std::map<std::uint32_t, std::size_t> arrayOfRegion;
    const auto arrayOf = [&](const Region& region) {
        const auto known = std::ranges::find_if(arrays, [&region](const Array& array) {
            return array.region.name == region.name && array.region.space == region.space;
        });
        const std::size_t index = known - arrays.begin();
        if (index == arrays.size())
            arrays.push_back(drawnArrayOf(region, volumeOf(launch.local)));
        return index;
    };
    for (const MemoryAccess& access : trace.accesses) {
        if (access.item >= mostItems || access.region == noIndex)
            continue;
        const std::uint32_t interval = trace.stopAt({access.item, access.stop}).interval;
        if (scenes.empty() || scenes.back().group != trace.group || scenes.back().barriersPassed < interval) {
            if (scenes.size() == mostScenes)
                return;
            scenes.push_back({trace.group, interval, {}, firstParting(trace, interval)});
        }
        if (!arrayOfRegion.contains(access.region))
            arrayOfRegion[access.region] = arrayOf(trace.regions[access.region]);
        if (scenes.back().uses.size() < 4 * longestSide * longestSide)
            noteAccess(scenes.back(), arrayOfRegion[access.region], trace, access);
    }
}

bool Playback::isOutside(const Cell& cell) const
{
    return std::uint64_t(cell.element) >= arrays[cell.array].region.count();
}

std::map<Playback::Cell, std::string> Playback::writtenBefore(std::size_t scene) const
{
    std::map<Cell, std::string> written;
    for (const Scene& earlier : std::span(scenes).first(scene))
        for (const auto& [cell, use] : earlier.uses)
            if (use.writers.any() && (!arrays[cell.array].isLocal() || earlier.group == scenes[scene].group))
                written[cell] = use.value;
    return written;
}

std::string Playback::describeItem(const Scene& scene, std::uint32_t item) const
{
    std::vector<std::string> deeds;
    for (const auto& [verb, users] : {std::pair("reads", &Use::readers), std::pair("writes", &Use::writers)}) {
        std::map<std::size_t, std::vector<Cell>> byArray;
        for (const auto& [cell, use] : scene.uses)
            if ((use.*users)[item])
                byArray[cell.array].push_back(cell);
        if (!byArray.empty())
            deeds.push_back(fmt::format("{} {}", verb, describeCells(*this, byArray)));
    }
    if (deeds.empty())
        deeds.emplace_back("touches no memory");
    return fmt::format("Work-item {} {}.", launch.describe(launch.globalIdOf(scene.group, item)),
                       fmt::join(deeds, " and "));
}

std::string Playback::describeCell(const Scene& scene, const Cell& cell) const
{
    const auto found = scene.uses.find(cell);
    if (found == scene.uses.end())
        return nameOfCell(*this, cell) + " is not used here.";
    const Use& use = found->second;
    std::vector<std::string> deeds;
    for (const auto& [verb, users] : {std::pair("read", use.readers), std::pair("written", use.writers)})
        if (users.any())
            deeds.push_back(fmt::format("{} by {}", verb, formatCount(users.count(), "work-item")));
    return fmt::format("{}{} is {}.", nameOfCell(*this, cell), use.value.empty() ? "" : " = " + use.value,
                       fmt::join(deeds, " and "));
}

Result<TracedLaunch> launchToDraw(const Plan& plan)
{
    const auto timed = std::ranges::find(plan.steps, true, &KernelStep::timed);
    if (timed == plan.steps.end())
        return fail("no step is timed");
    return tracedLaunch(plan, CLYDE_TRY(findLaunch(plan, timed - plan.steps.begin(), 0)));
}

std::shared_ptr<const Playback> recordPlayback(Session& session, const Request& request, const TracedLaunch& launch)
{
    auto playback = std::make_shared<Playback>(Playback{launch});
    const std::uint64_t groups = std::min(volumeOf(launch.groupCounts()), Playback::mostGroups);
    for (std::uint64_t group = 0; group < groups && playback->scenes.size() < Playback::mostScenes; ++group) {
        const ItemQuery first{launch.globalIdOf(idAt(launch.groupCounts(), group), 0), launch.number};
        const TracePointer trace = traceItem(session, request, first).trace;
        if (!trace)
            break;
        playback->addGroup(*trace);
        if (trace->isCut())
            break;
    }
    return playback->scenes.empty() ? nullptr : playback;
}

} // namespace clyde
