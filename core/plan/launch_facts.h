#pragma once

#include "plan/report.h"

namespace clyde {

/// What sets one launch apart from the others of its kernel.
struct LaunchFacts {
    std::optional<Counters> counters; ///< if its step is launched more than once
    /// By parameter: values, sizes of local memory, and the buffers that a swap has exchanged.
    std::vector<std::pair<std::string, std::string>> arguments;

    /// "stage 2, pass 1: width = 2, n = 1024"
    std::string describe() const;
};

/// `report` has a plan with this launch.
LaunchFacts factsOfLaunch(const Report& report, std::uint64_t number);

} // namespace clyde
