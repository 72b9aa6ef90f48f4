#pragma once

#include "teaching/exercise.h"

namespace clyde {

/// Builds, runs and traces one kernel file for each trial of an exercise, until its goals are settled.
Verdict judgeSubmission(Session& session, const Exercise& exercise, const std::string& path);

/// The verdict on a file that cannot be used at all.
Verdict rejectSubmission(const Experiment& experiment, SourceFile file, Diagnostics errors);

/// Why an exercise could not be prepared, from the report that says so.
Diagnostics problemsOfExercise(const Report& model);

} // namespace clyde
