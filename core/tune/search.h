#pragma once

#include "tune/candidates.h"

#include <map>
#include <unordered_set>

namespace clyde {

/// Chooses the configurations to try: all of them, or a budget's worth that results guide. It gives none twice, and
/// may be asked for several before it hears of any.
class Search {
public:
    /// `candidates` outlives it, and is listed unless there is a budget.
    Search(const Candidates& candidates, std::optional<std::uint64_t> budget, std::uint64_t seed);

    /// How many it will have given in the end.
    std::uint64_t total() const { return m_total; }
    bool isExhaustive() const { return m_candidates.isListed() && m_total == m_candidates.list().size(); }
    /// Has it give this one next, unless that is no candidate or has been given.
    void prefer(ConfigIndex index);
    std::optional<ConfigIndex> next();
    /// Also takes results of an earlier search. `time` is absent for a configuration that failed.
    void tell(ConfigIndex index, std::optional<double> time);

private:
    std::optional<ConfigIndex> nextInList();
    std::optional<ConfigIndex> nextNearLeaders();
    std::vector<std::vector<double>> rateChoices() const;
    ConfigIndex mutate(ConfigIndex index);

    const Candidates& m_candidates;
    std::uint64_t m_total;
    std::mt19937_64 m_random;
    std::unordered_set<ConfigIndex> m_given;
    std::multimap<double, ConfigIndex> m_byTime;
    std::vector<std::vector<double>> m_timesChosen; ///< among the results, for each choice of each axis
    std::optional<ConfigIndex> m_preferred;
    std::size_t m_placeInList = 0;
};

} // namespace clyde
