#pragma once

// Where the two sides of a check come from, which decides what their agreement proves.

#include "plan/plan.h"

namespace clyde {

/// Sets CheckPlan::isComputed and CheckPlan::isOutput from the plan's steps.
void classifyCheck(CheckPlan& check, const Plan& plan);

/// A buffer as it stands between two launches.
struct Checkpoint {
    std::uint64_t launchesDone = 0;
    std::size_t memory = 0; ///< as namesAfter() gives it
};

/// A buffer that the reference side of an `equals` check takes after a step under test has had it. If it held data
/// which that step changed, and nothing restored, then the kernel chose its own expected values.
struct WatchedInput {
    std::size_t check = 0;
    std::size_t step = 0;
    std::size_t buffer = 0;            ///< its name in `step`
    std::optional<std::size_t> reader; ///< the last reference step to take it; absent where the check itself does
    std::size_t readBuffer = 0;        ///< its name there
    bool isSwapped = false;            ///< then the step's last launch is watched, and otherwise its first repeats
    bool isConstant = false;           ///< no step may write it, so any change to it is a kernel's cast
    Checkpoint before;
    Checkpoint after;
    Checkpoint whenRead;
    /// The check's other side, if that may hold data before the step. Where the step keeps that data, it is the given
    /// answer, as `b` is in a check of A x = b, and the reference is meant to read the step's result.
    std::optional<std::size_t> answer;
};

std::vector<WatchedInput> findWatchedInputs(const Plan& plan);

} // namespace clyde
