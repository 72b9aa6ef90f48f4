#pragma once

#include "engine/session.h"

namespace clyde {

/// The last that was heard from a runner.
struct LastKnown {
    Progress progress;
    std::optional<BadAccess> badAccess;
};

/// "Running blur"
std::string describeProgress(const Progress& progress, const Plan& plan);
/// "kernel 'blur' (step 2)"
std::string describeStep(const Plan& plan, std::size_t step);

/// What happened, where, and the likely causes.
Refusal explainUnfinishedBuild(const HelperEnd& end, const ProgramPlan& program, Timeout timeout);
Refusal explainUnfinishedRun(const HelperEnd& end, const LastKnown& last, const Plan& plan, Timeout timeout);

} // namespace clyde
