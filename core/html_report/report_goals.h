#pragma once

#include "teaching/goals.h"

namespace clyde {

/// Judges the very text that `run` was made from by its experiment's goals, if there are any; a student's copy of a
/// lesson, by the lesson's own. Of `request`, it takes the overrides and the timeout. Blocks.
std::optional<Verdict> judgeGoalsOfRun(Session& session, const Report& run, const Request& request = {});

} // namespace clyde
