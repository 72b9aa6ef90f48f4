#pragma once

// Repeated timings: when to stop taking them, and what they show.

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

namespace clyde {

/// How often to repeat a plan's timed launches. Spans of time are on the host's clock.
struct RepeatRule {
    std::uint64_t warmUpNs = 0; ///< repeats during this time are not samples
    std::uint64_t leastRepeats = 1;
    std::uint64_t mostRepeats = 1;
    std::uint64_t budgetNs = std::numeric_limits<std::uint64_t>::max(); ///< after warm-up; yields to leastRepeats
    double precision = 0; ///< enough once the median's interval is within this share of it, either way
    /// Stops, whatever leastRepeats says, when no pass so far has been this fast.
    std::optional<std::uint64_t> giveUpAboveNs;
    bool countsFirstPass = false; ///< it is a sample too, which suits code that has run before
};

/// The device's start-to-end times of each repeat.
struct Samples {
    enum class End { Stable, Limit, GaveUp };

    std::vector<std::uint64_t> totalNs;             ///< summed over the timed launches
    std::vector<std::vector<std::uint64_t>> stepNs; ///< the same for each of Plan::steps; empty for an untimed one
    std::uint64_t warmUps = 0;
    End end = End::Limit;
};

/// A median and its 95% confidence interval.
struct Estimate {
    double median = 0;
    double low = 0;
    double high = 0;
    std::uint64_t count = 0;

    /// The interval's longer side as a share of the median.
    double uncertainty() const;
};

/// Fewer samples than this have no 95% interval; theirs is their whole range.
constexpr std::uint64_t leastSamplesForInterval = 6;

/// From order statistics, so it assumes no distribution.
Estimate estimateMedian(std::span<const std::uint64_t> samples);

/// The value below which `share` of `sorted` lies, interpolated. 0 if there are none.
double quantile(std::span<const std::uint64_t> sorted, double share);

enum class Difference { Faster, Slower, Unclear };

/// `a` against `b`. A difference is clear if the intervals are apart, and the medians differ by more than 1%.
Difference compareEstimates(const Estimate& a, const Estimate& b);

} // namespace clyde
