#pragma once

#include "tune/grid.h"

#include <functional>
#include <optional>
#include <random>

namespace clyde {

/// One of `count` disjoint parts of a search.
struct Shard {
    std::uint64_t number = 1; ///< from 1
    std::uint64_t count = 1;

    bool operator==(const Shard&) const = default;
};

/// The allowed configurations of one shard. A grid of up to `mostListed` is listed; a larger one is only sampled.
class Candidates {
public:
    static constexpr std::uint64_t mostListed = 1 << 22;

    Candidates(Grid grid, std::function<bool(ConfigIndex)> allows, Shard shard = {});

    const Grid& grid() const { return m_grid; }
    bool isListed() const { return m_grid.size() <= mostListed; }
    /// In a scattered order that is the same on every machine. Empty unless isListed().
    const std::vector<ConfigIndex>& list() const { return m_list; }
    /// Over all shards. 0 unless isListed().
    std::uint64_t allowedCount() const { return m_allowedCount; }
    bool contains(ConfigIndex index) const;
    /// A random one that is `wanted`. It gives nothing if none is left, or if a million draws from a grid that is not
    /// listed find none.
    std::optional<ConfigIndex> draw(std::mt19937_64& random, const std::function<bool(ConfigIndex)>& wanted) const;

private:
    Grid m_grid;
    std::function<bool(ConfigIndex)> m_allows;
    Shard m_shard;
    std::vector<ConfigIndex> m_list;
    std::vector<bool> m_isMember;
    std::uint64_t m_allowedCount = 0;
};

} // namespace clyde
