#pragma once

#include "plan/planner.h"

namespace clyde {

/// The files that a piece of work reads, which none of its outputs may replace.
struct InputFiles {
    /// Experiments and kernels. Each stands for all that it leads to, in any variant: a kernel's experiment, sources,
    /// headers, binaries, data and the solution.
    std::vector<std::string> files;
    Overrides overrides;
    TextOverlay unsaved;
    std::vector<std::string> others; ///< which stand only for themselves

    /// Fails if writing one of `outputs` would replace an input, by whatever name or link, or another output.
    Result<> checkOutputs(const std::vector<std::string>& outputs) const;
};

} // namespace clyde
