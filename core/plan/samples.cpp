#include "plan/samples.h"

#include <algorithm>
#include <cmath>

namespace clyde {
namespace {

/// How many samples to leave out at each end, so that the median lies beyond those left in at most 5% of trials.
/// The number of samples below the true median is binomial.
std::size_t samplesOutsideInterval(std::size_t count)
{
    double logChance = -double(count) * std::log(2.0);
    double tail = std::exp(logChance);
    for (std::size_t below = 0;; ++below) {
        logChance += std::log(double(count - below) / double(below + 1));
        tail += std::exp(logChance);
        if (tail > 0.025)
            return below;
    }
}

} // namespace

double Estimate::uncertainty() const
{
    return high == low ? 0 : std::max(high - median, median - low) / std::max(median, 1.0);
}

Estimate estimateMedian(std::span<const std::uint64_t> samples)
{
    if (samples.empty())
        return {};
    std::vector sorted(samples.begin(), samples.end());
    std::ranges::sort(sorted);
    const std::size_t outside = samplesOutsideInterval(sorted.size());
    return {quantile(sorted, 0.5), double(sorted[outside]), double(sorted[sorted.size() - 1 - outside]), sorted.size()};
}

double quantile(std::span<const std::uint64_t> sorted, double share)
{
    if (sorted.empty())
        return 0;
    const double position = share * double(sorted.size() - 1);
    const auto below = static_cast<std::size_t>(position);
    return std::lerp(double(sorted[below]), double(sorted[std::min(below + 1, sorted.size() - 1)]),
                     position - double(below));
}

Difference compareEstimates(const Estimate& a, const Estimate& b)
{
    const auto beats = [](const Estimate& one, const Estimate& other) {
        return one.count > 0 && one.high < other.low && one.median * 1.01 < other.median;
    };
    return beats(a, b) ? Difference::Faster : beats(b, a) ? Difference::Slower : Difference::Unclear;
}

} // namespace clyde
