#include "simulator/counting/warp_log.h"

#include "trace/addresses.h"

namespace clyde::sim {

void WarpLog::addAccess(std::uint32_t lane, std::uint64_t key, const MemoryEvent& access)
{
    Event& event = join(lane, key);
    if (event.site == nullptr) {
        event.site = &access.site;
        event.number = std::uint32_t(m_addresses.size());
        event.size = std::uint32_t(access.size);
        m_addresses.emplace_back();
    }
    event.writes |= access.writes();
    m_addresses[event.number][lane] = addressOf(access.allocation) + access.offset;
}

void WarpLog::clear()
{
    m_events.clear();
    m_addresses.clear();
    m_index.clear();
    m_next = {};
    m_authors = 0;
}

std::uint32_t WarpLog::find(std::uint32_t lane, std::uint64_t key)
{
    // The greatest keys are the map's own.
    if ((m_authors & ~(1U << lane)) != 0) {
        for (std::uint32_t index = m_index.size(); index < m_events.size(); ++index)
            m_index[m_events[index].key >> 1] = index;
        if (const auto found = m_index.find(key >> 1); found != m_index.end())
            return found->second;
    }
    m_authors |= 1U << lane;
    m_events.push_back({key});
    return std::uint32_t(m_events.size() - 1);
}

} // namespace clyde::sim
