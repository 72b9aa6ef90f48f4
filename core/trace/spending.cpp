#include "trace/spending.h"

#include "trace/traffic.h"

#include <map>
#include <set>

namespace clyde {
namespace {

using Measure = BudgetSpec::Measure;

bool isCountedAs(Measure measure, const MemoryAccess& access, const GroupTrace& trace)
{
    const bool isLocal = access.region != noIndex && trace.regions[access.region].space == AddressSpace::Local;
    if (measure == Measure::GlobalAtomics)
        return !isLocal && access.kind == MemoryAccess::Kind::Atomic;
    return isLocal == (measure == Measure::LocalReads || measure == Measure::LocalWrites) &&
           (measure == Measure::GlobalReads || measure == Measure::LocalReads ? access.reads() : access.writes());
}

/// Calls `spend(item, line, count)`. What belongs to the group as a whole is put down to its first work-item.
template <typename Spend>
void forEachExpense(const CountedBudget& budget, const GroupTrace& trace, Spend spend)
{
    if (budget.measure == Measure::GlobalSectors || budget.measure == Measure::BankConflicts) {
        for (const LineProfile& line : profileLines(trace))
            spend(0, line.location,
                  budget.measure == Measure::GlobalSectors ? line.global.transactions : line.local.excess());
    } else if (budget.measure == Measure::DivergentBranches) {
        std::map<std::tuple<std::uint32_t, std::uint64_t, std::uint32_t>, std::set<std::uint32_t>> armsOfWarp;
        for (const Decision& decision : trace.decisions) {
            std::set<std::uint32_t>& arms = armsOfWarp[{decision.condition, decision.moment, decision.item / warpSize}];
            if (arms.insert(decision.arm).second && arms.size() == 2)
                spend(0, trace.conditions[decision.condition].location, 1);
        }
    } else if (budget.measure == Measure::Barriers) {
        const std::vector<Stop>& stops = trace.items.front().stops;
        for (std::uint32_t stop = 0; stop < stops.size(); ++stop) {
            const std::size_t passed =
                stop + 1 < stops.size() ? stops[stop + 1].interval : trace.intervalStarts.size() - 1;
            spend(0, trace.locationAt({0, stop}), passed - stops[stop].interval);
        }
    } else {
        for (const MemoryAccess& access : trace.accesses)
            if (isCountedAs(budget.measure, access, trace))
                spend(budget.isPerGroup ? 0 : access.item, trace.locationOf(access), 1);
    }
}

} // namespace

void keepGreatestSpender(Spender& greatest, const CountedBudget& budget, const GroupTrace& trace)
{
    std::vector<std::uint64_t> totals(trace.items.size());
    forEachExpense(budget, trace,
                   [&](std::uint32_t item, const SourceLocation&, std::uint64_t count) { totals[item] += count; });
    const auto spender = std::uint32_t(std::ranges::max_element(totals) - totals.begin());
    if (totals[spender] <= greatest.count)
        return;

    greatest = {totals[spender], trace.launch, trace.globalIdOf(spender)};
    std::map<std::pair<std::string, int>, std::uint64_t> byLine;
    forEachExpense(budget, trace, [&](std::uint32_t item, const SourceLocation& line, std::uint64_t count) {
        byLine[{line.file, line.line}] += item == spender ? count : 0;
    });
    const auto& [line, count] = *std::ranges::max_element(byLine, {}, [](const auto& entry) { return entry.second; });
    greatest.line = {line.first, line.second};
    greatest.countOnLine = count;
}

} // namespace clyde
