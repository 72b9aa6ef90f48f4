#pragma once

#include "gui/tune/tune_controller.h"

class QWidget;

namespace clyde {

/// A form that changes `settings`, which outlive it, and then calls `changed`.
QWidget* makeTuneOptionsForm(TuneController::Settings& settings, const std::function<void()>& changed);

} // namespace clyde
