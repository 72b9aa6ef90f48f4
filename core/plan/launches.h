#pragma once

#include "plan/plan.h"

#include <cstdint>
#include <vector>

namespace clyde {

/// Where a run stands before one of its launches.
struct LaunchPosition {
    std::size_t step = 0;        ///< index into Plan::steps
    std::uint64_t iteration = 0; ///< of the innermost repeat around it
    bool isFirstPass = true;     ///< the first launch of this step
};

/// A step with its expressions evaluated: nothing in `arguments` varies, and local counts are constants.
struct Launch {
    Sizes global;
    Sizes local;
    Sizes offset;
    std::vector<Argument> arguments;
};

std::uint64_t launchCount(const Sequence& sequence);

/// The position of launch `number`, from 0. Takes time in proportion to the steps, not the iterations.
LaunchPosition positionOf(const Plan& plan, std::uint64_t number);

/// For each buffer name, the index of the memory that it stands for once `launches` launches, and the swaps that
/// follow them, are done.
std::vector<std::size_t> namesAfter(const Plan& plan, std::uint64_t launches);

Result<Launch> evaluateLaunch(const Plan& plan, std::size_t step, std::uint64_t iteration);

/// The local size that the simulator uses for a step that leaves the choice open: one that a GPU's driver might choose.
Sizes typicalLocalSize(const Sizes& global);

/// Whether any of the step's expressions uses `iteration`.
bool variesWithIteration(const KernelStep& step);
/// As above, for its sizes and local memory alone.
bool sizesVaryWithIteration(const KernelStep& step);

} // namespace clyde
