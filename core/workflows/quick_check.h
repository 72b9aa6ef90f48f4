#pragma once

// Checks that nobody waits for long: they see as much of a run as fits in a budget of time.

#include "workflows/imitation.h"

namespace clyde {

constexpr std::chrono::milliseconds budgetAfterRun{1500};

struct QuickCheck {
    FoundFaults found;
    Diagnostics findings;
    double coverage = 0;            ///< the share of the run's work-items that it saw
    std::optional<Refusal> failure; ///< why it saw no more, if not for the budget

    bool isComplete() const { return coverage >= 1; }
    /// "Checked: no faults", "Checked 12% of the work: 1 fault"
    std::string verdict() const;
};

/// Gets all that is known so far, on the session's thread.
using QuickCheckListener = std::function<void(const QuickCheck&)>;

/// Every step gets a part of the budget.
QuickCheck checkQuickly(Session& session, const DeviceInfo& device, const Plan& plan, std::chrono::milliseconds budget);

/// The same for a report that has a plan. It starts where that run left wrong values, and says what made any NaN.
QuickCheck checkRun(Session& session, const Report& report, std::chrono::milliseconds budget,
                    const QuickCheckListener& listener = {});

/// Puts them before the failure that they may explain, in place of its guesses.
void addFindingsOfCheck(Diagnostics& ofRun, Diagnostics findings);

/// If a run crashed, hung, overran, failed a check or made a NaN or an infinity, adds what checkRun() finds.
void explainBadRun(Session& session, Report& report);

} // namespace clyde
