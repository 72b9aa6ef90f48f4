#include "gui/panels/time_axis.h"

#include <algorithm>

namespace clyde {
namespace {

constexpr std::size_t mostFolds = 4;
constexpr double foldWidth = 0.1;

std::uint64_t lengthOf(const TimeAxis::Stretch& stretch)
{
    return stretch.end - stretch.start;
}

} // namespace

TimeAxis::TimeAxis(std::vector<CommandTiming> commands)
{
    std::ranges::sort(commands, {}, &CommandTiming::start);
    std::vector<Stretch> waits;
    std::uint64_t end = 0;
    std::uint64_t busy = 0;
    for (const CommandTiming& command : commands) {
        if (command.start > end)
            waits.push_back({end, command.start, true});
        busy += command.end - command.start;
        end = std::max(end, command.end);
    }
    std::erase_if(waits, [busy](const Stretch& wait) { return busy == 0 || lengthOf(wait) <= busy; });
    std::ranges::sort(waits, std::greater(), lengthOf);
    waits.resize(std::min(waits.size(), mostFolds));
    std::ranges::sort(waits, {}, &Stretch::start);

    std::uint64_t reached = 0;
    std::uint64_t unfolded = end = std::max<std::uint64_t>(end, 1);
    for (const Stretch& wait : waits) {
        if (wait.start > reached)
            m_stretches.push_back({reached, wait.start});
        m_stretches.push_back(wait);
        reached = wait.end;
        unfolded -= lengthOf(wait);
    }
    if (end > reached)
        m_stretches.push_back({reached, end});

    const double scale = (1 - foldWidth * double(waits.size())) / double(unfolded);
    double left = 0;
    for (Stretch& stretch : m_stretches) {
        stretch.left = left;
        stretch.right = left += stretch.isFolded ? foldWidth : scale * double(lengthOf(stretch));
    }
}

double TimeAxis::placeOf(std::uint64_t time) const
{
    const auto found = std::ranges::lower_bound(m_stretches, time, {}, &Stretch::end);
    if (found == m_stretches.end())
        return 1;
    return found->left + (found->right - found->left) * double(time - found->start) / double(lengthOf(*found));
}

} // namespace clyde
