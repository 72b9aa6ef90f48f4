#pragma once

#include "simulator/checks/ledger.h"
#include "simulator/checks/locks.h"
#include "simulator/checks/races.h"

namespace clyde::sim {

/// What the threads of one checked launch share.
struct LaunchChecks {
    Ledger& ledger;
    std::vector<Access> allowed;          ///< by allocation
    std::vector<AccessHistory> histories; ///< by allocation; empty unless races are looked for
    std::atomic<bool>* groupsOverlap = nullptr;
};

/// Hands what the work-groups of one thread do to each check.
class GroupChecker : public GroupObserver {
public:
    GroupChecker(Worker& worker, const LaunchChecks& checks);

    void beginGroup() override;
    void observe(const MemoryEvent& event) override;
    void passBarrier(std::uint32_t fences) override;
    void passSubGroupBarrier(std::uint32_t subGroup, std::uint32_t fences) override;
    void passFence(const WorkItem& item, const Site& site) override;
    void report(const Occurrence& occurrence, Describe describe) override;

private:
    Worker& m_worker;
    const LaunchChecks& m_checks;
    std::optional<RaceCheck> m_races;
    LockCheck m_locks{m_worker};
};

} // namespace clyde::sim
