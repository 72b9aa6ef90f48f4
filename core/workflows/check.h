#pragma once

#include "workflows/run.h"

namespace clyde {

/// What a check found, and how much it saw.
struct CheckSummary {
    std::size_t faults = 0;
    std::size_t hazards = 0; ///< legal, but a danger
    bool hasBegun = false;   ///< it got as far as a plan
    bool isComplete = false; ///< every work-group of every launch ran
    std::optional<std::uint64_t> groups;

    bool isClean() const { return isComplete && faults == 0; }
    /// "2 faults found", "No faults found", or why that cannot be said.
    std::string verdict() const;
};

struct CheckReport {
    Report report; ///< its device is the simulator
    CheckSummary summary;
};

/// A sample that is quick for most kernels.
constexpr std::uint64_t suggestedGroups = 8;

/// Runs an experiment on the simulator, and reports its faults and then its failed value checks. With `groups`,
/// only that many work-groups of each launch run, and values are not checked.
CheckReport checkExperiment(Session& session, const Request& request, std::optional<std::uint64_t> groups = {});

/// A lower value for the param that most decides the number of work-items, if there is one.
/// Data from a file has its own size, so there is none then.
std::optional<Define> suggestSmallerSize(const Plan& plan);

} // namespace clyde
