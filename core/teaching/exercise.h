#pragma once

#include "teaching/goals.h"
#include "teaching/stand_ins.h"
#include "workflows/preparation.h"

#include <set>

namespace clyde {

/// One trial as the exercise's own program has it.
struct ModelRun {
    Trial trial;
    /// Its buffers and checks hold plain data, so nothing that a submission does can change them.
    Plan plan;
    std::vector<std::uint64_t> limits; ///< for each of GoalsSpec::budgets
};

/// All that judging takes from the lecturer's files. It is made before any submission is read, and never changes.
struct Exercise {
    Request request;
    Experiment experiment;
    std::string source;                        ///< the file that submissions stand in for
    std::vector<SourceFile> otherFiles;        ///< the other sources, and the headers
    std::vector<std::string> headerNames;      ///< as an #include may name them
    std::vector<std::string> computedIncludes; ///< those of the starter
    /// Indices into a model's Plan::steps, without the steps that only work out what a check expects.
    std::vector<std::size_t> judgedSteps;
    std::set<std::string> referenceKernels; ///< those that no judged step launches
    /// For a starter that does not build, where there is no solution. If it has no kernels, a model has no steps.
    std::optional<StandIn> standIn;
    std::vector<std::string> shownBuffers;    ///< see Verdict::firstRun
    std::vector<std::vector<ModelRun>> cases; ///< each with a run for each seed; the experiment's own values first

    Preparation::Target target() const;
};

Result<std::string> exerciseSourceOf(const Experiment& experiment);

/// Runs the exercise's solution, or else its source as it stands, for every trial. The error is the report of the
/// first that fails to give what the checks expect.
tl::expected<Exercise, Report> prepareExercise(Session& session, Request request);

} // namespace clyde
