#pragma once

#include "gui/forms/experiment_form.h"

class QWidget;

namespace clyde {

/// The chosen step's kernel, sizes and arguments, and the params.
QWidget* makeLaunchPage(ExperimentForm& form);

/// The list of steps. `openStep` shows the chosen step's arguments.
QWidget* makeStepsPage(ExperimentForm& form, const std::function<void()>& openStep);

QWidget* makeChecksPage(ExperimentForm& form);

/// Variants, the values that Tune tries, and metrics. `bench` times the variants.
QWidget* makeComparePage(ExperimentForm& form, const std::function<void()>& bench);

/// Defines, include folders and compiler options.
QWidget* makeBuildPage(ExperimentForm& form);

} // namespace clyde
