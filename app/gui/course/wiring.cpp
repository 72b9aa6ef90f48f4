#include "gui/course/wiring.h"

#include <fmt/ranges.h>

#include <map>

namespace clyde {
namespace {

void addWires(Wiring::Lane& lane, const MemoryAccess& access)
{
    std::set<std::int64_t>& elements = lane.elementsOfItem[access.item];
    const std::int64_t last = lane.region.elementAt(access.offset + access.size - 1);
    for (std::int64_t element = lane.region.elementAt(access.offset); element <= last; ++element) {
        if (elements.size() == Wiring::mostWiresOfItem && !elements.contains(element)) {
            lane.isCut = true;
            return;
        }
        elements.insert(element);
    }
}

std::string describeWires(const Wiring::Lane& lane, std::size_t item)
{
    const std::set<std::int64_t>& elements = lane.elementsOfItem[item];
    if (elements.size() > 3)
        return fmt::format("{}{} elements of {}", lane.isCut ? "at least " : "", elements.size(), lane.region.name);
    std::vector<std::string> names;
    names.reserve(elements.size());
    for (const std::int64_t element : elements)
        names.push_back(fmt::format("{}[{}]{}", lane.region.name, element, lane.holds(element) ? "" : " (outside)"));
    return fmt::to_string(fmt::join(names, ", "));
}

} // namespace

std::string Wiring::describe(const Stage& stage, std::size_t item) const
{
    std::vector<std::string> deeds;
    for (const bool isWrite : {false, true}) {
        std::vector<std::string> places;
        for (const Lane& lane : stage.lanes)
            if (lane.isWrite == isWrite && !lane.elementsOfItem[item].empty())
                places.push_back(describeWires(lane, item));
        if (!places.empty())
            deeds.push_back(fmt::format("{} {}", isWrite ? "writes" : "reads", fmt::join(places, ", ")));
    }
    if (deeds.empty())
        deeds.emplace_back("touches no memory");
    return fmt::format("Work-item {} {}.", launch.describe(items[item]), fmt::join(deeds, " and "));
}

Wiring wiringOf(const GroupTrace& trace)
{
    Wiring wiring{.launch = trace.launch};
    for (std::uint32_t item = 0; item < std::min<std::size_t>(trace.items.size(), Wiring::mostItems); ++item)
        wiring.items.push_back(trace.globalIdOf(item));

    std::map<std::uint32_t, std::map<std::pair<bool, std::uint32_t>, Wiring::Lane>> lanesOfStage;
    for (const MemoryAccess& access : trace.accesses) {
        if (access.item >= wiring.items.size() || access.region == noIndex)
            continue;
        const std::uint32_t interval = trace.stopAt({access.item, access.stop}).interval;
        if (lanesOfStage.size() == Wiring::mostStages && !lanesOfStage.contains(interval))
            break;
        Wiring::Lane& lane = lanesOfStage[interval][{access.writes(), access.region}];
        if (lane.elementsOfItem.empty())
            lane = {trace.regions[access.region], access.writes(), decltype(lane.elementsOfItem)(wiring.items.size())};
        addWires(lane, access);
    }

    for (auto& [interval, lanes] : lanesOfStage) {
        Wiring::Stage& stage = wiring.stages.emplace_back(Wiring::Stage{interval});
        for (auto& [key, lane] : lanes) {
            std::set<std::int64_t> all;
            for (const std::set<std::int64_t>& elements : lane.elementsOfItem)
                all.insert(elements.begin(), elements.end());
            lane.elements.assign(all.begin(), all.end());
            stage.lanes.push_back(std::move(lane));
        }
    }
    return wiring;
}

Result<TracedLaunch> launchToDraw(const Plan& plan)
{
    const auto timed = std::ranges::find(plan.steps, true, &KernelStep::timed);
    if (timed == plan.steps.end())
        return fail("no step is timed");
    return tracedLaunch(plan, CLYDE_TRY(findLaunch(plan, timed - plan.steps.begin(), 0)));
}

} // namespace clyde
