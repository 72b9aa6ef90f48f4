#pragma once

#include "tracing/checks/access_history.h"
#include "tracing/checks/ledger.h"

namespace clyde {

/// Finds accesses to one element by two work-items, at least one of them a write, that nothing puts in order.
class RaceCheck {
public:
    /// What a work-group keeps for itself.
    struct Group {
        GroupClock local;
        GroupClock global;
        std::map<std::size_t, AccessHistory> histories; ///< of local memory, by address

        void passBarrier(std::uint32_t fences);
    };

    RaceCheck(const Sites& sites, Ledger& ledger) : m_sites(sites), m_ledger(ledger) {}

    void beginLaunch();
    /// For an access inside global or local memory.
    void check(const CheckedAccess& access, Group& group);

private:
    struct Shared {
        Shared(std::uint64_t size, bool mayWrite) : history(size), isWritten(mayWrite) {}

        AccessHistory history;
        std::atomic<bool> isWritten; ///< reads of what nothing writes need no history
    };

    void report(const CheckedAccess& access, const AccessHistory::Mark& rival, const GroupClock& clock);

    const Sites& m_sites;
    Ledger& m_ledger;
    std::map<const BoundBuffer*, Shared> m_buffers;
};

} // namespace clyde
