#pragma once

#include "base/result.h"

#include <string_view>

namespace clyde {

constexpr int maxTomlNesting = 100;

/// The offset of the last character of the string that opens at `at`; the size of the text if it has no end.
std::size_t endOfTomlString(std::string_view text, std::size_t at);

/// Refuses text that toml++ could not parse within a bounded stack and memory. An error's location has only a line.
Result<> checkTomlLimits(std::string_view text);

} // namespace clyde
