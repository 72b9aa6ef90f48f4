#pragma once

#include "trace/group_trace.h"

#include <deque>
#include <map>

namespace clyde {

/// The order in which to search a launch's groups for the one that writes an element: the likely ones, then the
/// rest from last to first. It guesses from the element's position, and then from where a few groups wrote.
class GroupOrder {
public:
    GroupOrder(const TracedLaunch& launch, const Shape& shape, std::uint64_t element);

    /// Each group comes once. Call learn() before asking for another.
    std::optional<Id3> nextLikely();
    std::optional<Id3> nextOfRest();
    /// The least element that `group` wrote, if any.
    void learn(const Id3& group, std::optional<std::int64_t> firstWritten);

private:
    void addGroupOfItem(const Id3& item);
    void addNeighbourhood(const Id3& group);
    void extrapolate();
    std::optional<std::int64_t> firstWrittenBy(const Id3& group) const;

    Id3 m_counts;
    Id3 m_local;
    Id3 m_middle{};
    std::int64_t m_element;
    std::deque<Id3> m_likely;
    std::map<Id3, std::optional<std::int64_t>> m_tried; ///< of the likely ones
    bool m_hasExtrapolated = false;
    std::uint64_t m_rest;
};

} // namespace clyde
