#pragma once

#include "gui/shell/window_parts.h"

namespace clyde {

/// Gives the window a debugger, and docks for it that stay empty and closed until it is used.
void addDebugger(const WindowParts& parts);

} // namespace clyde
