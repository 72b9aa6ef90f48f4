#pragma once

#include "simulator/checks/ledger.h"
#include "simulator/checks/locks.h"
#include "simulator/checks/numbers.h"
#include "simulator/checks/races.h"
#include "simulator/checks/sums.h"
#include "simulator/machine/demand_fill.h"

namespace clyde::sim {

/// What the threads of one checked launch share.
struct LaunchChecks {
    Ledger& ledger;
    std::vector<Access> allowed;          ///< by allocation
    std::vector<AccessHistory> histories; ///< by allocation; empty unless races are looked for
    std::atomic<bool>* groupsOverlap = nullptr;
    std::vector<bool> isBlank;                     ///< see NeverSetCheck; empty if none is
    const LaunchObserver* numberWatcher = nullptr; ///< if numbers are watched
    DemandFill* demandFill = nullptr;
};

/// Hands what the work-groups of one thread do to each check.
class GroupChecker : public GroupObserver {
public:
    GroupChecker(Worker& worker, const LaunchChecks& checks);

    void beginGroup() override;
    void prepare(const MemoryEvent& event) override;
    void observe(const MemoryEvent& event) override;
    void passBarrier(std::uint32_t fences) override;
    void passSubGroupBarrier(std::uint32_t subGroup, std::uint32_t fences) override;
    void passFence(const WorkItem& item, const Site& site) override;
    void makeNotFinite(const WorkItem& item, const Site& site, const std::array<double, 4>& values) override;
    void report(const Occurrence& occurrence, Describe describe) override;

private:
    Worker& m_worker;
    const LaunchChecks& m_checks;
    std::optional<RaceCheck> m_races;
    LockCheck m_locks{m_worker};
    SumOrderCheck m_sumOrder{m_worker};
    NeverSetCheck m_neverSet{m_worker, m_checks.isBlank};
    std::optional<NumberCheck> m_numbers;
};

} // namespace clyde::sim
