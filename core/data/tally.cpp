#include "data/tally.h"

#include "base/checked.h"
#include "data/native.h"

#include <algorithm>
#include <cmath>

namespace clyde {
namespace {

template <typename T>
CLYDE_VECTORISED Tally tallyIntegers(const std::byte* data, std::size_t count)
{
    T min = std::numeric_limits<T>::max();
    T max = std::numeric_limits<T>::min();
    std::conditional_t<sizeof(T) == 8, Int128, std::int64_t> sum = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const T value = loadAs<T>(data, i);
        min = value < min ? value : min;
        max = value > max ? value : max;
        sum += value;
    }
    return {
        .count = count, .min = static_cast<long double>(min), .max = static_cast<long double>(max), .integerSum = sum};
}

template <typename T>
Tally tallyAnyReals(const std::byte* data, std::size_t count)
{
    Tally tally{.count = count};
    T min = std::numeric_limits<T>::infinity();
    T max = -min;
    for (std::size_t i = 0; i < count; ++i) {
        const T value = loadAs<T>(data, i);
        if (std::isfinite(value)) {
            min = std::min(min, value);
            max = std::max(max, value);
            tally.realSum += value;
        } else if (std::isnan(value)) {
            ++tally.nans;
        } else {
            ++(value > 0 ? tally.positiveInfinities : tally.negativeInfinities);
        }
    }
    tally.min = min;
    tally.max = max;
    return tally;
}

constexpr std::size_t tallyLanes = 32;

/// Right only if the sum comes out finite. `count` is a multiple of the lanes, which fix the order of additions.
template <typename T>
CLYDE_VECTORISED Tally tallyFiniteReals(const std::byte* data, std::size_t count)
{
    T min[tallyLanes];
    T max[tallyLanes];
    double sum[tallyLanes] = {};
    std::memcpy(min, data, sizeof min);
    std::memcpy(max, data, sizeof max);
    for (std::size_t i = 0; i < count; i += tallyLanes) {
#pragma GCC unroll 4
        for (std::size_t lane = 0; lane < tallyLanes; ++lane) {
            const T value = loadAs<T>(data, i + lane);
            min[lane] = value < min[lane] ? value : min[lane];
            max[lane] = value > max[lane] ? value : max[lane];
            sum[lane] += value;
        }
    }
    Tally tally{.count = count, .min = *std::ranges::min_element(min), .max = *std::ranges::max_element(max)};
    for (const double part : sum)
        tally.realSum += part;
    return tally;
}

template <typename T>
void addReals(Tally& tally, const Scalars& values)
{
    std::size_t done = values.count - values.count % tallyLanes;
    if (done > 0) {
        const Tally finite = tallyFiniteReals<T>(values.data, done);
        if (std::isfinite(finite.realSum))
            tally.add(finite);
        else
            done = 0;
    }
    tally.add(tallyAnyReals<T>(values.data + done * sizeof(T), values.count - done));
}

} // namespace

void Tally::add(const Scalars& values)
{
    withNativeType(values.scalar, [&]<typename T>(T) {
        if constexpr (std::is_integral_v<T>)
            add(tallyIntegers<T>(values.data, values.count));
        else
            addReals<T>(*this, values);
    });
}

void Tally::add(const Tally& other)
{
    count += other.count;
    nans += other.nans;
    positiveInfinities += other.positiveInfinities;
    negativeInfinities += other.negativeInfinities;
    min = std::min(min, other.min);
    max = std::max(max, other.max);
    realSum += other.realSum;
    integerSum += other.integerSum;
}

Tally tallyArray(const Array& array, std::optional<ColumnRange> columns, const Effort& effort)
{
    const std::vector<Lane> lanes = lanesOf(array.type, columns);
    const std::uint64_t task = taskSizeOf(array.type);
    std::vector<Tally> parts(divideUp(array.count(), task));
    forEachStretch(array, effort, [&](std::uint64_t first, std::uint64_t count) {
        scanScalars(array, lanes, first, count, [&](const Scalars& values) { parts[first / task].add(values); });
    });
    Tally total;
    for (const Tally& part : parts)
        total.add(part);
    return total;
}

} // namespace clyde
