#include "trace/stepping.h"

#include <algorithm>

namespace clyde {
namespace {

/// The nearest stop in that direction that is wanted, or else the last one there.
template <typename Wanted>
Cursor seekStop(const GroupTrace& trace, Cursor cursor, Direction direction, Wanted wanted)
{
    const std::vector<Stop>& stops = trace.items[cursor.item].stops;
    const bool forwards = direction == Direction::Forwards;
    while (forwards ? cursor.stop + 1 < stops.size() : cursor.stop > 0) {
        cursor.stop = forwards ? cursor.stop + 1 : cursor.stop - 1;
        if (wanted(stops[cursor.stop]))
            break;
    }
    return cursor;
}

} // namespace

Cursor stepFrom(const GroupTrace& trace, Cursor cursor, Stride stride, Direction direction)
{
    const std::vector<Frame>& frames = trace.items[cursor.item].frames;
    const std::uint32_t depth = frames[trace.stopAt(cursor).frame].depth;
    return seekStop(trace, cursor, direction, [&](const Stop& stop) {
        const std::uint32_t there = frames[stop.frame].depth;
        return stride == Stride::Into || there < depth || (stride == Stride::Over && there == depth && !stop.resumes);
    });
}

Cursor runToBreakpoint(const GroupTrace& trace, Cursor cursor, std::span<const SourceLocation> breakpoints,
                       Direction direction)
{
    std::vector<bool> isMarked;
    isMarked.reserve(trace.places.size());
    for (const Place& place : trace.places)
        isMarked.push_back(std::ranges::any_of(breakpoints, [&place](const SourceLocation& breakpoint) {
            return breakpoint.line == place.location.line && breakpoint.file == place.location.file;
        }));
    return seekStop(trace, cursor, direction, [&](const Stop& stop) { return isMarked[stop.place] && !stop.resumes; });
}

std::vector<CallFrame> callStackAt(const GroupTrace& trace, Cursor cursor)
{
    std::vector<CallFrame> stack;
    while (cursor.stop != noIndex) {
        const Stop& stop = trace.stopAt(cursor);
        stack.push_back({trace.scopes[trace.places[stop.place].scope].function, cursor});
        cursor.stop = trace.items[cursor.item].frames[stop.frame].callStop;
    }
    return stack;
}

std::optional<Cursor> matchingStop(const GroupTrace& trace, Cursor cursor, std::uint32_t item)
{
    const Stop& wanted = trace.stopAt(cursor);
    const auto matches = [&wanted](const Stop& stop) {
        return stop.moment == wanted.moment && stop.place == wanted.place && stop.resumes == wanted.resumes;
    };
    // A statement of several lines may come to one of them more than once.
    auto earlier = std::ranges::count_if(std::span(trace.items[cursor.item].stops).first(cursor.stop), matches);
    const std::vector<Stop>& stops = trace.items[item].stops;
    for (std::uint32_t index = 0; index < stops.size(); ++index)
        if (matches(stops[index]) && earlier-- == 0)
            return Cursor{item, index};
    return std::nullopt;
}

std::vector<BranchTaken> branchesAt(const GroupTrace& trace, Cursor cursor)
{
    std::vector<std::optional<Cursor>> matching;
    matching.reserve(trace.items.size());
    for (std::uint32_t item = 0; item < trace.items.size(); ++item)
        matching.push_back(matchingStop(trace, cursor, item));

    using Occasion = std::pair<std::uint32_t, std::uint64_t>;
    std::vector<Occasion> occasions;
    for (const Decision& decision : trace.decisions)
        if (const Occasion occasion(decision.condition, decision.moment);
            matching[decision.item] == Cursor{decision.item, decision.stop} &&
            std::ranges::find(occasions, occasion) == occasions.end())
            occasions.push_back(occasion);

    // A condition of several lines is settled on different ones by different work-items.
    std::vector<BranchTaken> branches;
    for (const Occasion& occasion : occasions) {
        BranchTaken branch{occasion.first, std::vector<std::optional<std::uint32_t>>(trace.items.size())};
        for (const Decision& decision : trace.decisions)
            if (Occasion(decision.condition, decision.moment) == occasion)
                branch.arms[decision.item] = decision.arm;
        branches.push_back(std::move(branch));
    }
    return branches;
}

} // namespace clyde
