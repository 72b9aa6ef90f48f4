#include "tune/search.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace clyde {
namespace {

constexpr std::size_t leastRandomStart = 8;
constexpr std::size_t randomStartDivisor = 6; ///< of the budget
constexpr std::size_t randomEvery = 8;        ///< so that the search can leave a valley
constexpr std::size_t leaderDivisor = 6;      ///< of the results
constexpr std::size_t mostLeaders = 20;
constexpr int proposals = 24;
constexpr double weightOfNeighbour = 0.3;

/// The share of each choice among `counts`, with some of it lent to the choices beside it, and none at zero.
std::vector<double> smoothedShares(const std::vector<double>& counts)
{
    std::vector<double> shares(counts.size());
    double sum = 0;
    for (std::size_t i = 0; i < counts.size(); ++i) {
        const double beside = (i > 0 ? counts[i - 1] : 0) + (i + 1 < counts.size() ? counts[i + 1] : 0);
        sum += shares[i] = 1 + counts[i] + weightOfNeighbour * beside;
    }
    for (double& share : shares)
        share /= sum;
    return shares;
}

} // namespace

Search::Search(const Candidates& candidates, std::optional<std::uint64_t> budget, std::uint64_t seed)
    : m_candidates(candidates),
      m_total(std::min(budget.value_or(UINT64_MAX), candidates.isListed() ? candidates.list().size() : UINT64_MAX)),
      m_random(seed)
{
    for (std::size_t axis = 0; axis < candidates.grid().axisCount(); ++axis)
        m_timesChosen.emplace_back(candidates.grid().extent(axis));
}

void Search::prefer(ConfigIndex index)
{
    if (m_candidates.contains(index) && !m_given.contains(index))
        m_preferred = index;
}

std::optional<ConfigIndex> Search::next()
{
    if (m_given.size() >= m_total)
        return std::nullopt;
    const bool isGuided = m_given.size() >= std::max(leastRandomStart, m_total / randomStartDivisor) &&
                          m_given.size() % randomEvery != 0 && !m_byTime.empty();
    std::optional<ConfigIndex> index = std::exchange(m_preferred, std::nullopt);
    if (!index)
        index = isExhaustive() ? nextInList() : isGuided ? nextNearLeaders() : std::nullopt;
    if (!index)
        index = m_candidates.draw(m_random, [this](ConfigIndex drawn) { return !m_given.contains(drawn); });
    if (index)
        m_given.insert(*index);
    else
        m_total = m_given.size();
    return index;
}

void Search::tell(ConfigIndex index, std::optional<double> time)
{
    m_given.insert(index);
    m_byTime.emplace(time.value_or(HUGE_VAL), index);
    for (std::size_t axis = 0; axis < m_timesChosen.size(); ++axis)
        ++m_timesChosen[axis][m_candidates.grid().choice(index, axis)];
}

std::optional<ConfigIndex> Search::nextInList()
{
    while (m_placeInList < m_candidates.list().size())
        if (const ConfigIndex index = m_candidates.list()[m_placeInList++]; !m_given.contains(index))
            return index;
    return std::nullopt;
}

/// Of some small changes to the fastest configurations, the one whose choices rate highest.
std::optional<ConfigIndex> Search::nextNearLeaders()
{
    const Grid& grid = m_candidates.grid();
    const std::vector<std::vector<double>> ratings = rateChoices();
    std::optional<ConfigIndex> best;
    double bestRating = -HUGE_VAL;
    for (int proposal = 0; proposal < proposals; ++proposal) {
        auto parent = m_byTime.begin();
        while (m_random() % 2 == 0 && std::next(parent) != m_byTime.end())
            ++parent;
        const ConfigIndex index = mutate(parent->second);
        double rating = 0;
        for (std::size_t axis = 0; axis < grid.axisCount(); ++axis)
            rating += ratings[axis][grid.choice(index, axis)];
        if (rating > bestRating && !m_given.contains(index) && m_candidates.contains(index)) {
            best = index;
            bestRating = rating;
        }
    }
    return best;
}

/// For each choice of each axis, the logarithm of how much commoner it is among the leaders than among the rest.
std::vector<std::vector<double>> Search::rateChoices() const
{
    const Grid& grid = m_candidates.grid();
    const std::size_t leaders = std::clamp<std::size_t>(m_byTime.size() / leaderDivisor, 1, mostLeaders);
    std::vector<std::vector<double>> ratings;
    for (std::size_t axis = 0; axis < grid.axisCount(); ++axis) {
        std::vector<double> fast(grid.extent(axis)), slow = m_timesChosen[axis];
        for (std::size_t rank = 0; const auto& [time, index] : m_byTime) {
            if (rank++ == leaders || !std::isfinite(time))
                break;
            ++fast[grid.choice(index, axis)];
            --slow[grid.choice(index, axis)];
        }
        fast = smoothedShares(fast);
        std::ranges::transform(fast, smoothedShares(slow), fast.begin(),
                               [](double ofFast, double ofSlow) { return std::log(ofFast / ofSlow); });
        ratings.push_back(std::move(fast));
    }
    return ratings;
}

/// Changes one axis or a few, each to a neighbouring choice or to any.
ConfigIndex Search::mutate(ConfigIndex index)
{
    const Grid& grid = m_candidates.grid();
    do {
        const std::size_t axis = m_random() % grid.axisCount();
        const std::uint64_t beside = grid.choice(index, axis) + m_random() % 2 * 2 - 1;
        const bool steps = m_random() % 2 == 0 && beside < grid.extent(axis);
        index = grid.withChoice(index, axis, steps ? beside : m_random() % grid.extent(axis));
    } while (m_random() % 3 == 0);
    return index;
}

} // namespace clyde
