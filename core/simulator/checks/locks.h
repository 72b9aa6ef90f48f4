#pragma once

#include "simulator/machine/worker.h"

namespace clyde::sim {

/// Finds locks that work-items of one group take in turn. Here they run one after another, and never have to spin.
class LockCheck {
public:
    explicit LockCheck(Worker& worker) : m_worker(worker) {}

    /// For an atomic whose site spins for a lock.
    void check(const MemoryEvent& event);
    /// For a new group, and a barrier: nobody contends across those.
    void forget();

private:
    struct Taking {
        std::uint32_t item = 0;
        std::uint64_t freeValue = 0;
    };

    Worker& m_worker;
    std::map<Address, Taking> m_takings;
};

} // namespace clyde::sim
