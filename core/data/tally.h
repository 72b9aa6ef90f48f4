#pragma once

#include "data/scan.h"

#include <cstdint>
#include <limits>

namespace clyde {

/// Running totals over scalars. A long double holds every long, ulong and double exactly.
struct Tally {
    std::uint64_t count = 0;
    std::uint64_t nans = 0;
    std::uint64_t positiveInfinities = 0;
    std::uint64_t negativeInfinities = 0;
    /// The rest are over finite values.
    long double min = std::numeric_limits<long double>::infinity();
    long double max = -std::numeric_limits<long double>::infinity();
    long double realSum = 0;
    Int128 integerSum = 0;

    void add(const Scalars& values);
    void add(const Tally& other);
    bool hasFinite() const { return min <= max; }
    std::uint64_t notFinite() const { return nans + positiveInfinities + negativeInfinities; }
};

/// Over `columns`, or all of them, on all cores.
Tally tallyArray(const Array& array, std::optional<ColumnRange> columns, const Effort& effort = {});

} // namespace clyde
