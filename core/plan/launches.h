#pragma once

#include "plan/loops.h"

#include <cstdint>
#include <functional>
#include <vector>

namespace clyde {

/// Where a run stands before one of its launches.
struct LaunchPosition {
    std::size_t step = 0; ///< index into Plan::steps
    Counters counters;
    bool isFirstPass = true; ///< the first launch of this step
};

/// A step with its expressions evaluated: nothing in `arguments` varies, and local counts are constants.
struct Launch {
    Sizes global;
    Sizes local;
    Sizes offset;
    std::vector<Argument> arguments;
};

/// What goes through a plan's launches in order. `names` are as namesAfter() gives them.
struct LaunchVisitor {
    using Names = std::vector<std::size_t>;

    /// Says whether to go on.
    std::function<Result<bool>(const LaunchPosition& position, const Names& names)> launch;
    /// Whether the `until` of an open loop holds, after a pass and its swap.
    std::function<Result<bool>(const Formula& until, const Counters& counters, const Names& names)> holds;
};

/// Visits the launches from number `first` on. For a plan with open loops, gives its sequence as it has turned out.
Result<std::optional<Sequence>> visitLaunches(const Plan& plan, std::uint64_t first, const LaunchVisitor& visitor);

/// The position of launch `number`, from 0. Takes time in proportion to the steps, not the iterations.
LaunchPosition positionOf(const Plan& plan, std::uint64_t number);

/// For each buffer name, the index of the memory that it stands for once `launches` launches, and the swaps that
/// follow them, are done.
std::vector<std::size_t> namesAfter(const Plan& plan, std::uint64_t launches);
std::vector<std::size_t> namesAfter(const Sequence& sequence, std::size_t buffers, std::uint64_t launches);

Result<Launch> evaluateLaunch(const Plan& plan, std::size_t step, const Counters& counters);
Result<Launch> evaluateFirstLaunch(const Plan& plan, std::size_t step);

/// The local size that the simulator uses for a step that leaves the choice open: one that a GPU's driver might choose.
Sizes typicalLocalSize(const Sizes& global);

/// Whether any of the step's expressions uses a counter.
bool variesWithCounters(const KernelStep& step);
/// As above, for its sizes and local memory alone.
bool sizesVaryWithCounters(const KernelStep& step);

} // namespace clyde
