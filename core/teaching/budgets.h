#pragma once

#include "workflows/trace.h"

namespace clyde {

/// "At most 2 global reads for each work-item"
std::string titleOf(const BudgetSpec& budget);

/// The limit of each budget for this plan. Fails if one fits no step, or if there are too many groups to trace.
Result<std::vector<std::uint64_t>> evaluateBudgets(const std::vector<BudgetSpec>& budgets, const Plan& plan);

/// The work-item or work-group that spends most of one budget.
struct Spender {
    std::uint64_t count = 0;
    TracedLaunch launch;
    Id3 item{};          ///< a global id; a group's first
    SourceLocation line; ///< where it spends most
    std::uint64_t countOnLine = 0;
};

/// Traces every work-group of every launch that a budget covers. `simulated` has a plan for the simulator.
Outcome<std::vector<Spender>> findSpenders(Session& session, const Report& simulated,
                                           const std::vector<BudgetSpec>& budgets, Timeout timeout);

Diagnostic describeOverspending(const BudgetSpec& budget, const Spender& spender, std::uint64_t limit);

} // namespace clyde
