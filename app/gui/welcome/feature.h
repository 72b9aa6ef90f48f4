#pragma once

#include "gui/shell/window_parts.h"

namespace clyde {

/// Gives the window its welcome page, command palette, presentation mode and report.
void addWelcome(const WindowParts& parts);

} // namespace clyde
