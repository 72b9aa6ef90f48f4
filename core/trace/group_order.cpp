#include "trace/group_order.h"

#include <algorithm>

namespace clyde {
namespace {

Id3 movedAlong(Id3 id, std::size_t axis, std::int64_t by)
{
    id[axis] += by;
    return id;
}

} // namespace

GroupOrder::GroupOrder(const TracedLaunch& launch, const Shape& shape, std::uint64_t element)
    : m_counts(launch.groupCounts()), m_local(launch.local), m_element(static_cast<std::int64_t>(element)),
      m_rest(volumeOf(m_counts))
{
    if (shape.size() == launch.dimensions && shape.size() > 1) {
        Id3 item{};
        std::ranges::reverse_copy(coordinatesOf(shape, element), item.begin());
        addGroupOfItem(item);
        addGroupOfItem({item[1], item[0], item[2]});
    } else {
        addGroupOfItem(idAt(launch.global, element));
    }
    // Groups at the edges often write less than others.
    for (std::size_t axis = 0; axis < 3; ++axis)
        m_middle[axis] = (m_counts[axis] - 1) / 2;
    m_likely.push_back(m_middle);
    for (std::size_t axis = 0; axis < 3; ++axis)
        m_likely.push_back(movedAlong(m_middle, axis, 1));
}

std::optional<Id3> GroupOrder::nextLikely()
{
    while (!m_likely.empty() || !m_hasExtrapolated) {
        if (m_likely.empty())
            extrapolate();
        const Id3 group = m_likely.front();
        m_likely.pop_front();
        if (std::ranges::equal(group, m_counts, std::less()) && m_tried.emplace(group, std::nullopt).second)
            return group;
    }
    return std::nullopt;
}

std::optional<Id3> GroupOrder::nextOfRest()
{
    while (m_rest > 0)
        if (const Id3 group = idAt(m_counts, --m_rest); !m_tried.contains(group))
            return group;
    return std::nullopt;
}

void GroupOrder::learn(const Id3& group, std::optional<std::int64_t> firstWritten)
{
    if (const auto tried = m_tried.find(group); tried != m_tried.end())
        tried->second = firstWritten;
}

void GroupOrder::addGroupOfItem(const Id3& item)
{
    m_likely.push_back({item[0] / m_local[0], item[1] / m_local[1], item[2] / m_local[2]});
}

void GroupOrder::addNeighbourhood(const Id3& group)
{
    m_likely.push_back(group);
    for (std::size_t axis = 0; axis < 3; ++axis)
        for (const std::int64_t by : {-1, 1})
            m_likely.push_back(movedAlong(group, axis, by));
}

std::optional<std::int64_t> GroupOrder::firstWrittenBy(const Id3& group) const
{
    const auto tried = m_tried.find(group);
    return tried == m_tried.end() ? std::nullopt : tried->second;
}

/// Supposes that each step to the next group along an axis moves the writes by the same number of elements.
void GroupOrder::extrapolate()
{
    m_hasExtrapolated = true;
    if (const std::optional<std::int64_t> middle = firstWrittenBy(m_middle)) {
        std::array<std::int64_t, 3> strides{};
        std::int64_t rest = m_element - *middle;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            strides[axis] = firstWrittenBy(movedAlong(m_middle, axis, 1)).value_or(*middle) - *middle;
            const std::uint64_t toLeast = strides[axis] > 0 ? m_middle[axis] : m_counts[axis] - 1 - m_middle[axis];
            rest += static_cast<std::int64_t>(toLeast) * std::abs(strides[axis]);
        }
        std::array<std::size_t, 3> axes{0, 1, 2};
        std::ranges::sort(axes, std::greater(), [&strides](std::size_t axis) { return std::abs(strides[axis]); });
        Id3 group = m_middle;
        for (const std::size_t axis : axes) {
            const std::uint64_t stride = std::abs(strides[axis]);
            if (stride == 0)
                break;
            const std::uint64_t distance = std::max<std::int64_t>(rest, 0);
            const std::uint64_t steps = distance / stride % m_counts[axis];
            group[axis] = strides[axis] > 0 ? steps : m_counts[axis] - 1 - steps;
            // A group writes a row for each of its work-items along this axis.
            rest =
                static_cast<std::int64_t>(distance % (stride % m_local[axis] == 0 ? stride / m_local[axis] : stride));
        }
        addNeighbourhood(group);
    }
    m_likely.push_back({});
    m_likely.push_back(idAt(m_counts, volumeOf(m_counts) - 1));
}

} // namespace clyde
