#pragma once

#include "protocol/runner_messages.h"

namespace clyde {

/// Writes outside a buffer, and into one that is declared read-only.
Diagnostics describeFaults(const Plan& plan, const ExecuteAnswer& answer);

/// What the simulator has found. `isComplete` says that it ran all of the plan.
Diagnostics describeFound(FoundFaults found, const Plan& plan, bool isComplete);

Diagnostic describeFailedCheck(const Plan& plan, const CheckPlan& check, const CheckResult& result);
Diagnostics describeFailedChecks(const Plan& plan, const RunResult& run);

/// Warnings of loops that ended though their `until` did not hold.
Diagnostics describeUsedUpLoops(const Sequence& sequence);

} // namespace clyde
