#pragma once

#include "gui/shell/window_parts.h"

namespace clyde {

/// Gives the window live checking, the Compiler panel, and the editor's look-ups.
void addAssistance(const WindowParts& parts);

} // namespace clyde
