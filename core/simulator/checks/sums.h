#pragma once

#include "simulator/machine/worker.h"

#include <unordered_map>
#include <unordered_set>

namespace clyde::sim {

/// Finds floats that work-items add in an order that varies. Such a kernel runs on one thread.
class SumOrderCheck {
public:
    explicit SumOrderCheck(Worker& worker) : m_worker(worker) {}

    /// For an atomic whose site adds floats.
    void check(const MemoryEvent& event);

private:
    Worker& m_worker;
    std::unordered_map<Address, Actor> m_firstAdders;
};

/// Finds additions to a buffer that holds zeros only because Clyde clears it. A few work-groups are enough for that.
class NeverSetCheck {
public:
    /// `isBlank` says by allocation whether neither the experiment nor an earlier launch has given it values.
    NeverSetCheck(Worker& worker, const std::vector<bool>& isBlank) : m_worker(worker), m_isBlank(isBlank) {}

    void beginGroup();
    void check(const MemoryEvent& event)
    {
        if (m_isLooking && m_isBlank[event.allocation])
            checkBlank(event);
    }

private:
    void checkBlank(const MemoryEvent& event);

    Worker& m_worker;
    const std::vector<bool>& m_isBlank;
    bool m_isLooking = false;
    std::unordered_set<Address> m_written;
    std::map<std::uint32_t, std::pair<std::uint32_t, std::int64_t>> m_lastRead; ///< by allocation: who, and where
};

} // namespace clyde::sim
