#pragma once

#include "gui/bench/feature.h"

namespace clyde {

/// Gives the window Profile, with its panel, its markers and the gutter of costs.
void addProfile(const WindowParts& parts, const BenchAgainst& benchAgainst);

} // namespace clyde
