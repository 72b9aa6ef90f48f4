#pragma once

#include "gui/forms/controls.h"

namespace clyde {

/// Gives the experiment a script if it has none, and then opens that.
Result<> requireScript(ExperimentForm& form, ExperimentDocument& document);

/// Opens the experiment's script in a tab.
QToolButton* makeScriptButton(ExperimentForm& form);

/// The script's path, with buttons to choose, make and open it.
QWidget* makeScriptRow(ExperimentForm& form);

} // namespace clyde
