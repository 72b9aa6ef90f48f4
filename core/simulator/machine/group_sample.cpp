#include "simulator/machine/group_sample.h"

#include "base/checked.h"

#include <numbers>
#include <numeric>

namespace clyde::sim {

GroupSample::GroupSample(const KernelLaunch& launch, std::uint64_t neighbours)
    : m_counts(launch.range.groupCounts()), m_isInOrder(launch.kernel.groupsMayCommunicate && launch.kernel.waits),
      m_neighbours(neighbours), m_runCount(divideUp(launch.groupCount(), neighbours)),
      m_stride(std::uint64_t(double(m_runCount) / std::numbers::phi))
{
    while (std::gcd(m_stride, m_runCount) != 1)
        ++m_stride;
}

void GroupSample::favour(const Id3& group)
{
    if (const std::uint64_t number = positionIn(m_counts, group); m_favoured.insert(number).second)
        m_waiting.push_back(number);
}

void GroupSample::favourEdges()
{
    const auto placesAlong = [this](std::size_t axis) {
        const std::uint64_t last = m_counts[axis] - 1;
        return std::array{std::uint64_t(), last, std::min<std::uint64_t>(1, last), last - (last > 0 ? 1 : 0), last / 2};
    };
    for (const std::uint64_t places : {2, 5})
        for (std::uint64_t index = 0; index < places * places * places; ++index) {
            const Id3 choice = idAt({places, places, places}, index);
            favour({placesAlong(0)[choice[0]], placesAlong(1)[choice[1]], placesAlong(2)[choice[2]]});
        }
}

std::uint64_t GroupSample::next()
{
    if (m_isInOrder)
        return m_position++;
    while (m_waiting.empty()) {
        const auto run = std::uint64_t(Int128(++m_position) * m_stride % m_runCount);
        const std::uint64_t end = std::min((run + 1) * m_neighbours, volumeOf(m_counts));
        for (std::uint64_t group = run * m_neighbours; group < end; ++group)
            if (!m_favoured.contains(group))
                m_waiting.push_back(group);
    }
    const std::uint64_t group = m_waiting.front();
    m_waiting.pop_front();
    return group;
}

} // namespace clyde::sim
