#pragma once

#include "teaching/grading.h"

namespace clyde {

/// "holds", "fails" or "untried"
std::string_view nameOf(Goal::State state);

/// Every goal with its state and, for one that fails, what was found. It quotes the judged file and no other, and
/// names no folder, so it can go to the student as it is. `moreAbout` may add to a failed goal's help.
std::string feedbackOf(const Verdict& verdict, const std::function<std::string(const Goal&)>& moreAbout = {});

/// Grades::nameOf() on one line, with nothing that a terminal would act on.
std::string printableNameOf(const Grades& grades, const Verdict& verdict);
/// Each submission's name and feedback.
std::string gradesAsFeedback(const Grades& grades);
/// A line for each submission, for a terminal.
std::string gradesAsTable(const Grades& grades);
/// A row for each submission, and a column for each goal.
std::string gradesAsCsv(const Grades& grades);
/// A test case for each submission.
std::string gradesAsJUnit(const Grades& grades);

} // namespace clyde
