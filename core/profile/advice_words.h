#pragma once

#include "profile/advice.h"

namespace clyde {

/// The code that has a cause.
struct Culprits {
    std::vector<SourceLocation> lines;     ///< the costliest first
    const CountedAccess* access = nullptr; ///< the costliest on the first line, if it has one
    WarpRuns runs;                         ///< of all of that line's
};

Culprits findCulprits(const Gpu& gpu, const ModelledLaunch& launch, Cause cause);

/// The reason and the cure, for any cause but Cause::Transfers.
Advice putIntoWords(Cause cause, const Culprits& culprits, const Gpu& gpu, const ModelledLaunch& launch);

} // namespace clyde
