#pragma once

#include "gui/window/parts.h"

namespace clyde {

/// Gives the window Tune.
void addTune(const WindowParts& parts);

} // namespace clyde
