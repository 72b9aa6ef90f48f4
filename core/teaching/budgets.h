#pragma once

#include "trace/spending.h"
#include "workflows/trace.h"

namespace clyde {

/// "At most 2 global reads for each work-item"
std::string titleOf(const BudgetSpec& budget);

/// The limit of each budget for this plan. Fails if one fits no step.
Result<std::vector<std::uint64_t>> evaluateBudgets(const std::vector<BudgetSpec>& budgets, const Plan& plan);

/// Traces every work-group of every launch that a budget covers. `simulated` has a plan for the simulator.
Outcome<std::vector<Spender>> findSpenders(Session& session, const Report& simulated,
                                           const std::vector<BudgetSpec>& budgets, Timeout timeout);

Diagnostic describeOverspending(const BudgetSpec& budget, const Spender& spender, std::uint64_t limit);

} // namespace clyde
