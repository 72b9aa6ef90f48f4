#include "simulator/checks/group_checker.h"

#include "simulator/checks/addresses.h"
#include "simulator/machine/stray_access.h"

namespace clyde::sim {

GroupChecker::GroupChecker(Worker& worker, const LaunchChecks& checks) : m_worker(worker), m_checks(checks)
{
    if (checks.histories.empty())
        return;
    m_races.emplace(worker, checks.histories, checks.groupsOverlap);
    if (checks.numberWatcher != nullptr)
        m_numbers.emplace(worker, *checks.numberWatcher);
    for (std::uint32_t index = 0; index < worker.memories().size(); ++index) {
        const MemoryUse& use = worker.launch().uses[index];
        worker.memories()[index].isWatched |=
            m_races->watches(index) || (checks.allowed[index] == Access::WriteOnly && use.mayRead);
    }
}

void GroupChecker::beginGroup()
{
    m_locks.forget();
    if (!m_races)
        return;
    m_races->beginGroup();
    m_neverSet.beginGroup();
    if (m_numbers)
        m_numbers->beginGroup();
}

void GroupChecker::prepare(const MemoryEvent& event)
{
    if (m_checks.demandFill != nullptr)
        m_checks.demandFill->fill(event);
}

void GroupChecker::observe(const MemoryEvent& event)
{
    if (event.data == nullptr) [[unlikely]]
        return reportStray(m_worker, event);
    GroupChecker::prepare(event);
    if (!m_races)
        return;
    if ((event.offset & (event.site.alignment - 1)) != 0) [[unlikely]]
        reportMisaligned(m_worker, event);
    const Access allowed = m_checks.allowed[event.allocation];
    if (allowed != Access::ReadWrite && (allowed == Access::ReadOnly ? event.writes() : event.reads)) [[unlikely]]
        reportForbidden(m_worker, event, allowed);
    if (event.site.spinsForLock) [[unlikely]]
        m_locks.check(event);
    if (event.site.addsFloats) [[unlikely]]
        m_sumOrder.check(event);
    if (m_numbers && event.writes()) [[unlikely]]
        m_numbers->check(event);
    m_neverSet.check(event);
    m_races->check(event);
}

void GroupChecker::passBarrier(std::uint32_t fences)
{
    m_locks.forget();
    if (!m_races)
        return;
    m_races->order().passBarrier(fences);
    m_races->unsettleWords();
}

void GroupChecker::passSubGroupBarrier(std::uint32_t subGroup, std::uint32_t fences)
{
    if (m_races)
        m_races->order().passSubGroupBarrier(subGroup, fences);
}

void GroupChecker::passFence(const WorkItem& item, const Site& site)
{
    if (m_races)
        m_races->order().passFence(item, site);
}

void GroupChecker::makeNotFinite(const WorkItem& item, const Site& site, const std::array<double, 4>& values)
{
    m_numbers->addMaking(item, site, values);
}

void GroupChecker::report(const Occurrence& occurrence, Describe describe)
{
    // A plain run tells only of what would crash or hang a device.
    if (m_races || occurrence.kind == Fault::Kind::Bounds || occurrence.kind == Fault::Kind::Divergence ||
        occurrence.kind == Fault::Kind::Unreachable)
        m_checks.ledger.add(occurrence, describe);
}

} // namespace clyde::sim
