#pragma once

#include "data/array.h"

#include <cstdint>
#include <optional>

namespace clyde {

/// Over scalars. NaN is counted and otherwise left out; infinities take part.
struct Statistics {
    std::uint64_t count = 0; ///< scalars, NaN included
    std::uint64_t nanCount = 0;
    std::uint64_t infinityCount = 0;
    Number min; ///< NaN where every value is; likewise max and mean
    Number max;
    double mean = 0;
    Number sum; ///< exact where all columns are integers
};

/// Over `columns`, or all of them. Uses all cores; the result does not depend on their number.
Statistics computeStatistics(const Array& array, std::optional<ColumnRange> columns = {});

/// The first element with a NaN, or else with an infinity. All of `array` is stored, and has these `statistics`.
std::optional<std::uint64_t> findNotFinite(const Array& array, const Statistics& statistics);

} // namespace clyde
