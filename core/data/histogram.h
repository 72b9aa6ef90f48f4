#pragma once

#include "data/tally.h"

#include <cstdint>
#include <vector>

namespace clyde {

/// Bins of equal width. Each holds its lower edge, and the last its upper edge too.
struct Bins {
    double low = 0;
    double high = 1;
    std::size_t count = 1;

    double edge(std::size_t index) const;
};

/// At most `wanted` bins that cover the finite values. For integers, each holds equally many whole numbers.
Bins binsFor(const Tally& tally, bool integers, std::size_t wanted);

/// Counts the scalars of `columns`, or all of them, on all cores. NaN and values outside the bins are left out.
std::vector<std::uint64_t> computeHistogram(const Array& array, std::optional<ColumnRange> columns, const Bins& bins,
                                            const Effort& effort = {});

} // namespace clyde
