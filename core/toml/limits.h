#pragma once

#include "base/result.h"

#include <string_view>

namespace clyde {

constexpr int maxTomlNesting = 100;

/// Refuses text that toml++ could not parse within a bounded stack and memory. An error's location has only a line.
Result<> checkTomlLimits(std::string_view text);

} // namespace clyde
