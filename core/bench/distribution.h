#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace clyde {

/// Counts of samples in equal bins.
struct Distribution {
    double low = 0;
    double binWidth = 1;
    std::vector<std::uint64_t> counts;
    std::uint64_t beyond = 0; ///< samples so slow that showing them would squeeze the rest into one bin

    double high() const { return low + binWidth * double(counts.size()); }
};

/// At most `bins` of them, each a whole number of the steps in which the device's clock was seen to count.
Distribution distributionOf(std::span<const std::uint64_t> samples, std::size_t bins);

} // namespace clyde
