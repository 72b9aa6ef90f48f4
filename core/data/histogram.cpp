#include "data/histogram.h"

#include "data/native.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>

namespace clyde {
namespace {

/// Neighbouring values count in different tables, so that equal ones do not wait for each other.
constexpr std::size_t histogramTables = 4;

/// A value outside the bins gets the index `bins.count`.
template <typename T>
CLYDE_VECTORISED void findBins(const std::byte* data, std::size_t count, Bins bins, std::int32_t* indices)
{
    const auto beyond = static_cast<double>(bins.count);
    // Halves keep the widest range of doubles finite. The nudge keeps a value on an edge out of the bin below it.
    const double scale = beyond / (bins.high / 2 - bins.low / 2) * (1 + 0x1p-50);
    for (std::size_t i = 0; i < count; ++i) {
        const auto value = static_cast<double>(loadAs<T>(data, i));
        const double place = (value / 2 - bins.low / 2) * scale;
        const double capped = place < beyond - 1 ? place : beyond - 1;
        const double notBelow = value >= bins.low ? capped : beyond;
        indices[i] = static_cast<std::int32_t>(value <= bins.high ? notBelow : beyond);
    }
}

void countScalars(const Scalars& values, const Bins& bins, std::uint32_t* tables)
{
    std::array<std::int32_t, 1024> indices{};
    for (std::size_t at = 0; at < values.count; at += indices.size()) {
        const std::size_t count = std::min(indices.size(), values.count - at);
        withNativeType(values.scalar,
                       [&]<typename T>(T) { findBins<T>(values.data + at * sizeof(T), count, bins, indices.data()); });
        std::size_t i = 0;
        for (; i + histogramTables <= count; i += histogramTables)
            for (std::size_t table = 0; table < histogramTables; ++table)
                ++tables[indices[i + table] * histogramTables + table];
        for (; i < count; ++i)
            ++tables[indices[i] * histogramTables];
    }
}

} // namespace

double Bins::edge(std::size_t index) const
{
    return std::lerp(low, high, static_cast<double>(index) / static_cast<double>(count));
}

Bins binsFor(const Tally& tally, bool integers, std::size_t wanted)
{
    if (!tally.hasFinite())
        return {};
    const auto low = static_cast<double>(tally.min);
    const auto high = static_cast<double>(tally.max);
    if (low == high) {
        const double margin = std::max(0.5, std::fabs(low) * 1e-9);
        return {low - margin, high + margin, 1};
    }
    if (!integers || std::max(-low, high) > 0x1p51)
        return {low, high, wanted};
    const double width = std::ceil((high - low + 1) / static_cast<double>(wanted));
    const double count = std::ceil((high - low + 1) / width);
    return {low - 0.5, low - 0.5 + count * width, static_cast<std::size_t>(count)};
}

std::vector<std::uint64_t> computeHistogram(const Array& array, std::optional<ColumnRange> columns, const Bins& bins,
                                            const Effort& effort)
{
    const std::vector<Lane> lanes = lanesOf(array.type, columns);
    std::vector<std::uint64_t> counts(bins.count);
    std::mutex mutex;
    forEachStretch(array, effort, [&](std::uint64_t first, std::uint64_t count) {
        std::vector<std::uint32_t> tables((bins.count + 1) * histogramTables);
        scanScalars(array, lanes, first, count,
                    [&](const Scalars& values) { countScalars(values, bins, tables.data()); });
        const std::scoped_lock lock(mutex);
        for (std::size_t i = 0; i < bins.count * histogramTables; ++i)
            counts[i / histogramTables] += tables[i];
    });
    return counts;
}

} // namespace clyde
