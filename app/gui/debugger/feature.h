#pragma once

#include "gui/shell/window_parts.h"

namespace clyde {

class Debugger;

/// Gives the window a debugger, and docks for it that stay empty and closed until it is used.
Debugger& addDebugger(const WindowParts& parts);

} // namespace clyde
