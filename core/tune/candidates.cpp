#include "tune/candidates.h"

#include <algorithm>

namespace clyde {
namespace {

/// One to one, with no pattern left between neighbours.
std::uint64_t scattered(std::uint64_t value)
{
    for (int round = 0; round < 2; ++round)
        value = (value ^ value >> 29) * 0x9e3779b97f4a7c15 + 1;
    return value ^ value >> 32;
}

} // namespace

Candidates::Candidates(Grid grid, std::function<bool(ConfigIndex)> allows, Shard shard)
    : m_grid(std::move(grid)), m_allows(std::move(allows)), m_shard(shard)
{
    if (!isListed())
        return;
    std::vector<ConfigIndex> allowed;
    for (ConfigIndex index = 0; index < m_grid.size(); ++index)
        if (m_allows(index))
            allowed.push_back(index);
    std::ranges::sort(allowed, {}, [](ConfigIndex index) { return scattered(index); });
    m_allowedCount = allowed.size();
    m_isMember.resize(m_grid.size());
    for (std::uint64_t place = shard.number - 1; place < allowed.size(); place += shard.count) {
        m_list.push_back(allowed[place]);
        m_isMember[allowed[place]] = true;
    }
}

bool Candidates::contains(ConfigIndex index) const
{
    return isListed() ? m_isMember[index] : scattered(index) % m_shard.count + 1 == m_shard.number && m_allows(index);
}

std::optional<ConfigIndex> Candidates::draw(std::mt19937_64& random,
                                            const std::function<bool(ConfigIndex)>& wanted) const
{
    constexpr int mostDraws = 1'000'000;
    for (int attempt = 0; !isListed() && attempt < mostDraws; ++attempt)
        if (const ConfigIndex index = random() % m_grid.size(); contains(index) && wanted(index))
            return index;
    const std::uint64_t start = m_list.empty() ? 0 : random() % m_list.size();
    for (std::uint64_t offset = 0; offset < m_list.size(); ++offset)
        if (const ConfigIndex index = m_list[(start + offset) % m_list.size()]; wanted(index))
            return index;
    return std::nullopt;
}

} // namespace clyde
