#include "data/statistics.h"

#include "data/tally.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace clyde {

Statistics computeStatistics(const Array& array, std::optional<ColumnRange> columns)
{
    constexpr double infinity = std::numeric_limits<double>::infinity();
    constexpr double nan = std::numeric_limits<double>::quiet_NaN();
    const Tally tally = tallyArray(array, columns);
    const bool exact = std::ranges::none_of(lanesOf(array.type, columns), isFloating, &Lane::scalar);
    const auto number = [exact](long double value) {
        return exact ? Number(static_cast<Int128>(value)) : Number(static_cast<double>(value));
    };

    long double sum = tally.realSum + static_cast<long double>(tally.integerSum);
    sum += (tally.positiveInfinities > 0 ? infinity : 0) - (tally.negativeInfinities > 0 ? infinity : 0);
    Statistics statistics{.count = tally.count,
                          .nanCount = tally.nans,
                          .infinityCount = tally.positiveInfinities + tally.negativeInfinities,
                          .min = nan,
                          .max = nan,
                          .mean = nan,
                          .sum = exact ? Number(tally.integerSum) : number(sum)};
    if (tally.count > tally.nans) {
        statistics.min = number(tally.negativeInfinities > 0 ? -HUGE_VALL : tally.min);
        statistics.max = number(tally.positiveInfinities > 0 ? HUGE_VALL : tally.max);
        statistics.mean = static_cast<double>(sum / (tally.count - tally.nans));
    }
    return statistics;
}

std::optional<std::uint64_t> findNotFinite(const Array& array, const Statistics& statistics)
{
    const auto wanted = statistics.nanCount > 0 ? &Statistics::nanCount : &Statistics::infinityCount;
    if (statistics.*wanted == 0)
        return std::nullopt;
    std::uint64_t first = 0;
    for (std::uint64_t count = array.count(); count > 1;) {
        const std::uint64_t half = count / 2;
        const Array part{array.type, {half}, array.stored.slice(first * array.type.size, half * array.type.size)};
        const bool isThere = computeStatistics(part).*wanted > 0;
        first += isThere ? 0 : half;
        count = isThere ? half : count - half;
    }
    return first;
}

} // namespace clyde
