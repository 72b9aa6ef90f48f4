#include "workflows/trace.h"

#include "base/text.h"
#include "base/units.h"
#include "data/cell_text.h"
#include "plan/launches.h"

#include <fmt/ranges.h>

namespace clyde {
namespace {

Id3 padded(const Sizes& sizes, std::uint64_t with)
{
    Id3 id{with, with, with};
    std::ranges::copy(sizes, id.begin());
    return id;
}

Error explainMissingItem(const Plan& plan, const TracedLaunch& launch, const Id3& item)
{
    TracedLaunch shown = launch;
    shown.dimensions = std::max<std::size_t>(launch.dimensions, item[2] != 0 ? 3 : item[1] != 0 ? 2 : 1);
    Id3 last = launch.offset;
    for (std::size_t axis = 0; axis < 3; ++axis)
        last[axis] += launch.global[axis] - 1;
    return {fmt::format("{} has no work-item {}: its global ids go from {} to {}", describeLaunch(launch, plan),
                        shown.describe(item), launch.describe(launch.offset), launch.describe(last)),
            plan.steps[launch.step].location};
}

} // namespace

Result<TracedLaunch> tracedLaunch(const Plan& plan, std::uint64_t number)
{
    if (const std::uint64_t count = launchCount(plan.sequence); number >= count)
        return fail("there is no launch {}: the run has {}", number + 1, formatCount(count));
    const LaunchPosition position = positionOf(plan, number);
    const Launch launch = CLYDE_TRY(evaluateLaunch(plan, position.step, position.counters));
    return TracedLaunch{number,
                        position.step,
                        position.counters.iteration,
                        plan.steps[position.step].kernel,
                        launch.global.size(),
                        padded(launch.global, 1),
                        padded(launch.local.empty() ? typicalLocalSize(launch.global) : launch.local, 1),
                        padded(launch.offset, 0)};
}

Result<std::uint64_t> findLaunch(const Plan& plan, std::size_t step, std::uint64_t iteration)
{
    const std::optional<LoopNest> loops = LoopNest::ofStep(plan.sequence, step);
    if (!loops || loops->passes() == 0)
        return failAt(plan.steps.at(step).location, "step {} never runs", step + 1);
    if (iteration >= loops->mostIterations())
        return failAt(plan.steps[step].location, "step {} has no iteration {}: its last is {}", step + 1, iteration,
                      loops->mostIterations() - 1);
    return loops->launchAt(loops->firstPassWith(iteration));
}

Result<std::uint64_t> findNamedLaunch(const Plan& plan, std::string_view step, std::uint64_t iteration)
{
    std::vector<std::string> choices;
    for (std::size_t index = 0; index < plan.steps.size(); ++index) {
        if (step == std::to_string(index + 1) || step == plan.steps[index].kernel)
            return findLaunch(plan, index, iteration);
        choices.push_back(fmt::format("{} ({})", index + 1, plan.steps[index].kernel));
    }
    return fail("the experiment has no step '{}'; it has {}", step, fmt::join(choices, ", "));
}

Result<std::uint64_t> findLaunchOfItem(const Plan& plan, const ItemQuery& query)
{
    std::vector<Result<std::uint64_t>> candidates;
    if (query.launch)
        candidates.emplace_back(*query.launch);
    else if (!query.step.empty())
        candidates.push_back(findNamedLaunch(plan, query.step, query.iteration));
    else
        for (std::size_t step = 0; step < plan.steps.size(); ++step)
            candidates.push_back(findLaunch(plan, step, query.iteration));

    std::optional<Error> missing;
    for (const Result<std::uint64_t>& number : candidates) {
        if (!number)
            continue;
        const TracedLaunch launch = CLYDE_TRY(tracedLaunch(plan, *number));
        if (launch.contains(query.item))
            return number;
        if (!missing)
            missing = explainMissingItem(plan, launch, query.item);
    }
    if (missing)
        return tl::unexpected(*missing);
    return candidates.empty() ? fail("the experiment has no step to trace") : candidates.front();
}

Result<std::size_t> findTracedBuffer(const Plan& plan, std::string_view name)
{
    std::vector<std::string> names;
    for (const BufferPlan& buffer : plan.buffers) {
        if (buffer.name == name)
            return names.size();
        names.push_back(buffer.name);
    }
    return fail("the experiment has no buffer named '{}'; it has {}", name,
                names.empty() ? "none" : fmt::format("'{}'", fmt::join(names, "', '")));
}

Result<ElementQuery> readElementQuery(const Plan& plan, std::string_view text)
{
    text = trimmed(text);
    const std::size_t dot = std::min(text.find('.'), text.size());
    const std::string whole = replaceAll(text.substr(0, dot), "][", ",") + std::string(text.substr(dot));
    const std::size_t open = whole.find('[');
    const std::size_t close = whole.find(']');
    if (close == std::string::npos || open > close || (close + 1 < whole.size() && whole[close + 1] != '.'))
        return fail("'{}' is not an element; write one as y[5], image[3, 7] or points[2].x", text);
    ElementQuery query{std::string(trimmed(whole.substr(0, open)))};
    const Array& array = plan.buffers[CLYDE_TRY(findTracedBuffer(plan, query.buffer))].contents;
    const Result<std::uint64_t> index = readIndex(whole.substr(open + 1, close - open - 1), array.shape);
    if (!index)
        return fail("there is no element {}: {}", text, index.error().message);
    query.index = *index;
    if (close + 1 < whole.size()) {
        const ColumnRange columns = CLYDE_TRY(findColumns(array.type, whole.substr(close + 2)));
        if (columns.count != 1)
            return fail("{} has several values; name one of them, such as .{}", text,
                        columnsOf(array.type)[columns.first].name);
        query.column = columns.first;
    }
    return query;
}

ElementQuery asLeftByLaunch(const Plan& plan, ElementQuery query, std::uint64_t number)
{
    query.launches = number + 1;
    if (const Result<std::size_t> name = findTracedBuffer(plan, query.buffer);
        name && number < launchCount(plan.sequence)) {
        const std::vector<std::size_t> after = namesAfter(plan, number + 1);
        query.buffer = plan.buffers[std::ranges::find(after, namesAfter(plan, number)[*name]) - after.begin()].name;
    }
    return query;
}

} // namespace clyde
