#pragma once

#include "experiment/step_argument.h"
#include "gui/forms/experiment_form.h"

class QWidget;

namespace clyde {

/// The row of a pointer or image parameter: shape and contents, and folded below, its binding and type.
/// It takes a data file that is dropped on it.
QWidget* makeMemoryRow(ExperimentForm& form, const StepArgument& slot, const QString& note);

} // namespace clyde
