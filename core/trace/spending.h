#pragma once

#include "trace/group_trace.h"

namespace clyde {

/// What to count for one budget.
struct CountedBudget {
    BudgetSpec::Measure measure = BudgetSpec::Measure::GlobalReads;
    bool isPerGroup = false;
    std::vector<bool> coversStep;
};

/// The work-item or work-group that spends most of one budget.
struct Spender {
    std::uint64_t count = 0;
    TracedLaunch launch;
    Id3 item{};          ///< a global id; a group's first
    SourceLocation line; ///< where it spends most
    std::uint64_t countOnLine = 0;
};

/// Replaces `greatest` if this group, or one of its work-items, spends more.
void keepGreatestSpender(Spender& greatest, const CountedBudget& budget, const GroupTrace& trace);

} // namespace clyde
