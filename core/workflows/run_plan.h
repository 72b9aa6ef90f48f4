#pragma once

#include "workflows/check.h"
#include "workflows/preparation.h"

namespace clyde {

/// Makes `request` go on from where an earlier run of its plan stopped. That run has the data of all it changed.
void resume(ExecuteRequest& request, const RunResult& earlier);

/// Runs a plan that `preparation` has made, and adds the results and failed checks to its report.
/// With an observation, `observed` gets its notices.
Preparation::Step<> runPlan(
    Session& session, const Request& request, Preparation& preparation,
    const std::optional<Observation>& observation = {},
    const std::function<void(const RunnerMessage&)>& observed = [](const RunnerMessage&) {});

/// As above for a plan made for the simulator, with the faults that it finds first.
CheckSummary checkPlan(Session& session, const Request& request, Preparation& preparation,
                       std::optional<std::uint64_t> groups = {});

} // namespace clyde
