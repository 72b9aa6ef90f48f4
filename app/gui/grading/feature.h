#pragma once

#include "gui/shell/window_parts.h"

namespace clyde {

/// Gives the window its Grade Submissions command.
void addGrading(const WindowParts& parts);

} // namespace clyde
