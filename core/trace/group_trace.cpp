#include "trace/group_trace.h"

#include "base/checked.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

namespace clyde {

std::uint64_t volumeOf(const Id3& sizes)
{
    return sizes[0] * sizes[1] * sizes[2];
}

std::uint64_t positionIn(const Id3& sizes, const Id3& id)
{
    return id[0] + sizes[0] * (id[1] + sizes[1] * id[2]);
}

Id3 idAt(const Id3& sizes, std::uint64_t position)
{
    return {position % sizes[0], position / sizes[0] % sizes[1], position / sizes[0] / sizes[1]};
}

Id3 TracedLaunch::groupCounts() const
{
    return {divideUp(global[0], local[0]), divideUp(global[1], local[1]), divideUp(global[2], local[2])};
}

Id3 TracedLaunch::sizeOfGroup(const Id3& group) const
{
    Id3 size{};
    for (std::size_t axis = 0; axis < 3; ++axis)
        size[axis] = std::min(local[axis], global[axis] - group[axis] * local[axis]);
    return size;
}

Id3 TracedLaunch::globalIdOf(const Id3& group, std::uint32_t item) const
{
    Id3 id = idAt(sizeOfGroup(group), item);
    for (std::size_t axis = 0; axis < 3; ++axis)
        id[axis] += offset[axis] + group[axis] * local[axis];
    return id;
}

bool TracedLaunch::contains(const Id3& globalId) const
{
    for (std::size_t axis = 0; axis < 3; ++axis)
        if (globalId[axis] < offset[axis] || globalId[axis] - offset[axis] >= global[axis])
            return false;
    return true;
}

Id3 TracedLaunch::groupOf(const Id3& globalId) const
{
    Id3 group{};
    for (std::size_t axis = 0; axis < 3; ++axis)
        group[axis] = (globalId[axis] - offset[axis]) / local[axis];
    return group;
}

std::string TracedLaunch::describe(const Id3& id) const
{
    return dimensions == 1 ? std::to_string(id[0])
                           : fmt::format("({})", fmt::join(std::span(id).first(dimensions), ", "));
}

std::uint64_t Region::count() const
{
    return std::accumulate(shape.begin(), shape.end(), std::uint64_t(1), std::multiplies());
}

std::int64_t Region::elementAt(std::int64_t offset) const
{
    const auto size = static_cast<std::int64_t>(type.size);
    return offset >= 0 ? offset / size : (offset + 1) / size - 1;
}

std::optional<std::uint32_t> GroupTrace::itemOf(const Id3& globalId) const
{
    if (!launch.contains(globalId) || launch.groupOf(globalId) != group)
        return std::nullopt;
    Id3 id{};
    for (std::size_t axis = 0; axis < 3; ++axis)
        id[axis] = (globalId[axis] - launch.offset[axis]) % launch.local[axis];
    return static_cast<std::uint32_t>(positionIn(size(), id));
}

bool GroupTrace::isCut() const
{
    return std::ranges::any_of(items, &ItemTrace::isCut);
}

} // namespace clyde
