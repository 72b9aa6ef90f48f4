#pragma once

#include "gui/forms/experiment_form.h"

class QWidget;

namespace clyde {

/// A button that asks for a name, or for "name = value", and adds that to a top table such as [params].
QWidget* makeNamePrompt(ExperimentForm& form, const QString& title, const std::string& table);

} // namespace clyde
