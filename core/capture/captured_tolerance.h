#pragma once

#include "data/element_type.h"

#include <string>

namespace clyde {

/// The lines that fit a check's tolerance to the expected values in a file of raw elements. The default absolute
/// tolerance suits values near 1, and would pass anything for small ones. Empty where the default will do.
std::string toleranceLines(const ElementType& type, const std::string& dataPath);

} // namespace clyde
