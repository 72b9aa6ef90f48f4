#pragma once

#include "base/number.h"
#include "base/result.h"

#include <vector>

namespace clyde {

/// Values to give one param or define in turn.
struct Sweep {
    std::string name;
    std::vector<Number> values;
};

constexpr std::size_t mostSweepValues = 64;

/// Reads a list, "64, 100, 1 << 10", or a range: "64..4096" doubles, "1..1000:x10" multiplies, "0..100:+25" adds.
Result<std::vector<Number>> parseSweepValues(std::string_view text);

} // namespace clyde
