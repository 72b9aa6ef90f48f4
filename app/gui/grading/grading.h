#pragma once

#include "gui/window/parts.h"

namespace clyde {

/// Gives the window its Grade Submissions command.
void addGrading(const WindowParts& parts);

} // namespace clyde
