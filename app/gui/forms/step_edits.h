#pragma once

#include "gui/forms/sheet.h"
#include "plan/planner.h"

namespace clyde {

std::vector<std::string> kernelNames(const BuiltProgram* program);

/// The list that holds a step, and the step's place in it.
TomlPath listOf(const TomlPath& step);
std::size_t indexOf(const TomlPath& step);
bool isInGroup(const Sheet& sheet, const TomlPath& step);

/// Each of these returns the step to show afterwards. A group goes when its last step does.
/// A new step follows `after`, or all others if that is empty.
Result<TomlPath> addStep(Sheet& sheet, const TomlPath& after, const std::string& kernel, const BuiltProgram& program);
Result<TomlPath> duplicateStep(Sheet& sheet, const TomlPath& step);
Result<TomlPath> removeStep(Sheet& sheet, const TomlPath& step);
Result<TomlPath> moveStepUp(Sheet& sheet, const TomlPath& step);
Result<TomlPath> moveStepDown(Sheet& sheet, const TomlPath& step);
/// Puts a step at the end of the group right above it, or else in a new group.
Result<TomlPath> groupStep(Sheet& sheet, const TomlPath& step);
/// Puts a step after the group that it is in; before it, if it is the first of several.
Result<TomlPath> ungroupStep(Sheet& sheet, const TomlPath& step);

/// The launches up to the end of a step or group, in the first pass of the groups around it.
std::uint64_t launchesThrough(const Plan& plan, const TomlPath& step);

} // namespace clyde
