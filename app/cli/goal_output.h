#pragma once

#include "cli/output.h"
#include "teaching/goals.h"

namespace clyde {

/// "passed", "goals_held", "goals" and "feedback"
JsonValue verdictAsJson(const Verdict& verdict);

/// The findings of every goal that fails.
Diagnostics findingsOf(const Verdict& verdict);

/// Prints a student's own verdict, with the commands that look into each failure by way of `request`.
int finishWithVerdict(const Options& options, const Verdict& verdict, const Request& request);

} // namespace clyde
