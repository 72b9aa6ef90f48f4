#pragma once

#include "experiment/experiment.h"

#include <string>
#include <vector>

namespace clyde {

/// A text that takes the place of an unfinished starter while the expected values are worked out.
struct StandIn {
    std::string text;
    bool hasKernels = true; ///< if not, the experiment's steps cannot be planned with it
};

/// Those that cannot change what the experiment's checks expect, the most like the starter first.
std::vector<StandIn> standInsFor(const std::string& starter, const Experiment& experiment);

} // namespace clyde
