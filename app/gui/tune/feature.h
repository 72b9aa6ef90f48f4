#pragma once

#include "gui/shell/window_parts.h"

namespace clyde {

/// Gives the window Tune.
void addTune(const WindowParts& parts);

} // namespace clyde
