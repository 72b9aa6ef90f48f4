#pragma once

#include "gui/window/parts.h"

namespace clyde {

/// Gives the window its welcome page, command palette, presentation mode and report.
void addFirstMinutes(const WindowParts& parts);

} // namespace clyde
