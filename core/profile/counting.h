#pragma once

#include "engine/session.h"
#include "protocol/profile_observation.h"

namespace clyde {

/// One launch that was counted, and how many of the run's launches it stands for.
struct CountedLaunch {
    LaunchCounts counts;
    double weight = 1;
};

/// What the timed steps of a run ask of a device.
struct RunCounts {
    std::vector<CountedLaunch> launches;
    bool isPartial = false; ///< some steps or work-items were too many or too long to count

    double flops() const;
    /// To and from global memory, as the source is written.
    double bytes() const;
};

/// Counts samples of the launches on the simulator, in a fraction of a second. `report` has run results.
Outcome<RunCounts> countRun(Session& session, const Report& report, Timeout timeout);

} // namespace clyde
