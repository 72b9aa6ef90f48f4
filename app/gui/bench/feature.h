#pragma once

#include "gui/shell/window_parts.h"

namespace clyde {

/// Gives the window Bench and the history of runs.
void addBench(const WindowParts& parts);

} // namespace clyde
