#include "bench/distribution.h"

#include "plan/samples.h"

#include <algorithm>
#include <numeric>

namespace clyde {

Distribution distributionOf(std::span<const std::uint64_t> samples, std::size_t bins)
{
    if (samples.empty())
        return {};
    std::vector sorted(samples.begin(), samples.end());
    std::ranges::sort(sorted);
    const double fence = quantile(sorted, 0.9) + 2 * (quantile(sorted, 0.9) - double(sorted.front()));
    const auto end = std::ranges::upper_bound(sorted, fence, {}, [](std::uint64_t time) { return double(time); });

    std::uint64_t tick = 0;
    for (const std::uint64_t sample : sorted)
        tick = std::gcd(tick, sample - sorted.front());
    tick = std::max<std::uint64_t>(tick, 1);
    const std::uint64_t range = *(end - 1) - sorted.front();
    const std::uint64_t width = (range / tick / bins + 1) * tick;

    Distribution distribution{double(sorted.front()) - double(tick) / 2, double(width),
                              std::vector<std::uint64_t>(range / width + 1), std::uint64_t(sorted.end() - end)};
    for (auto sample = sorted.begin(); sample != end; ++sample)
        ++distribution.counts[(*sample - sorted.front()) / width];
    return distribution;
}

} // namespace clyde
