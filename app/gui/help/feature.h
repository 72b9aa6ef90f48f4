#pragma once

#include "gui/shell/window_parts.h"

namespace clyde {

/// The manual and the settings.
void addHelp(const WindowParts& parts, QAction& checkAfterRun);

} // namespace clyde
