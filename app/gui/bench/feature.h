#pragma once

#include "gui/shell/window_parts.h"

namespace clyde {

/// Times the experiment against how it was with these texts.
using BenchAgainst = std::function<void(const TextOverlay& before)>;

/// Gives the window Bench and the history of runs.
BenchAgainst addBench(const WindowParts& parts);

} // namespace clyde
