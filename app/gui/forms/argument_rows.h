#pragma once

#include "gui/forms/experiment_form.h"

class QWidget;

namespace clyde {

/// A row for each parameter of the chosen step's kernel.
QWidget* makeArgumentRows(ExperimentForm& form);

/// A row for each param that no argument's row shows.
QWidget* makeParamRows(ExperimentForm& form);

} // namespace clyde
