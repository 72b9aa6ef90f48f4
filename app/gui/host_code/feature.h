#pragma once

#include "gui/shell/window_parts.h"

namespace clyde {

/// Gives the window Capture, Export and the pane of host code.
void addHostCode(const WindowParts& parts);

} // namespace clyde
