#pragma once

#include "experiment/document.h"
#include "plan/planner.h"

namespace clyde {

std::vector<std::string> kernelNames(const BuiltProgram* program);

/// The list that holds a step, and the step's place in it.
TomlPath listOf(const TomlPath& step);
std::size_t indexOf(const TomlPath& step);
bool isInGroup(const ExperimentDocument& document, const TomlPath& step);

/// Each of these returns the step to show afterwards. A group goes when its last step does.
/// A new step follows `after`, or all others if that is empty.
Result<TomlPath> addStep(ExperimentDocument& document, const TomlPath& after, const std::string& kernel,
                         const BuiltProgram& program);
Result<TomlPath> duplicateStep(ExperimentDocument& document, const TomlPath& step);
Result<TomlPath> removeStep(ExperimentDocument& document, const TomlPath& step);
Result<TomlPath> moveStepUp(ExperimentDocument& document, const TomlPath& step);
Result<TomlPath> moveStepDown(ExperimentDocument& document, const TomlPath& step);
/// Puts a step at the end of the group right above it, or else in a new group.
Result<TomlPath> groupStep(ExperimentDocument& document, const TomlPath& step);
/// Puts a step after the group that it is in; before it, if it is the first of several.
Result<TomlPath> ungroupStep(ExperimentDocument& document, const TomlPath& step);

/// Adds a variant whose steps are those in effect, with `kernel` in `step`. A step that is not timed is a reference,
/// so the first timed one changes in its place.
Result<> addRivalKernel(ExperimentDocument& document, TomlPath step, const KernelInfo& kernel,
                        const BuiltProgram& program);

/// Gives a variant a copy of a list of steps.
Result<> copySteps(ExperimentDocument& document, const TomlPath& list, const std::string& variant);

/// The launches up to the end of a step or group, in the first pass of the groups around it.
std::uint64_t launchesThrough(const Plan& plan, const TomlPath& step);

} // namespace clyde
