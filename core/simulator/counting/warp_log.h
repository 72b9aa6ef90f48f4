#pragma once

#include "simulator/machine/group_observer.h"
#include "trace/warp_request.h"

#include <llvm/ADT/DenseMap.h>

namespace clyde::sim {

/// Puts together what the work-items of one warp would do in lock step, though here they run one after another.
class WarpLog {
public:
    /// A block that some lanes run together, or an access that they make together.
    struct Event {
        std::uint64_t key = 0;
        const Site* site = nullptr; ///< null for a block
        std::uint32_t number = 0;   ///< of the block; or for addressesOf()
        std::uint32_t lanes = 0;
        std::uint32_t size = 0;
        bool writes = false;
    };
    using Addresses = std::array<Address, warpSize>;

    /// `key` is equal for the lanes that would be together, and comes once in each.
    void addBlock(std::uint32_t lane, std::uint64_t key, std::uint32_t block) { join(lane, key).number = block; }
    void addAccess(std::uint32_t lane, std::uint64_t key, const MemoryEvent& access);

    const std::vector<Event>& events() const { return m_events; }
    const Addresses& addressesOf(const Event& access) const { return m_addresses[access.number]; }
    void clear();

private:
    /// A lane mostly does what the one before it did.
    Event& join(std::uint32_t lane, std::uint64_t key)
    {
        std::uint32_t& next = m_next[lane];
        if (next >= m_events.size() || m_events[next].key != key)
            next = find(lane, key);
        m_events[next].lanes |= 1U << lane;
        return m_events[next++];
    }
    std::uint32_t find(std::uint32_t lane, std::uint64_t key);

    std::vector<Event> m_events;
    std::vector<Addresses> m_addresses;
    std::array<std::uint32_t, warpSize> m_next{};
    std::uint32_t m_authors = 0;                          ///< the lanes that have added events
    llvm::DenseMap<std::uint64_t, std::uint32_t> m_index; ///< of the first events, by key
};

} // namespace clyde::sim
