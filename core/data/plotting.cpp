#include "data/plotting.h"

#include "base/checked.h"
#include "data/tally.h"
#include "system/parallel.h"

#include <algorithm>
#include <atomic>
#include <limits>

namespace clyde {
namespace {

std::optional<std::size_t> cellOf(const GridAxis& axis, double value)
{
    const double place = (value - axis.low) / (axis.high - axis.low) * static_cast<double>(axis.cells);
    if (place >= 0 && place < static_cast<double>(axis.cells))
        return static_cast<std::size_t>(place);
    return std::nullopt;
}

} // namespace

std::vector<EnvelopePoint> computeEnvelope(const Array& array, std::size_t column, std::uint64_t first,
                                           std::uint64_t count, std::size_t points, const Effort& effort)
{
    constexpr double nan = std::numeric_limits<double>::quiet_NaN();
    const std::vector<Lane> lanes = lanesOf(array.type, ColumnRange{column, 1});
    std::vector<EnvelopePoint> envelope(std::min<std::uint64_t>(points, count));
    if (envelope.empty())
        return envelope;
    const std::uint64_t share = divideUp(count, effort.elements);
    const auto startOf = [&](std::uint64_t point) {
        return first + std::uint64_t(Int128(count) * point / envelope.size());
    };
    const std::uint64_t pointsPerTask = divideUp(taskSizeOf(array.type), divideUp(count, envelope.size()));
    forEachChunk(envelope.size(), pointsPerTask, [&](std::uint64_t firstPoint, std::uint64_t pointCount) {
        for (std::uint64_t point = firstPoint; point < firstPoint + pointCount && !effort.stop.stop_requested();
             ++point) {
            const std::uint64_t start = startOf(point);
            const std::uint64_t size = startOf(point + 1) - start;
            Tally tally;
            scanScalars(array, lanes, start, divideUp(size, share),
                        [&tally](const Scalars& values) { tally.add(values); });
            envelope[point] = {static_cast<double>(start) + static_cast<double>(size - 1) / 2,
                               tally.hasFinite() ? static_cast<double>(tally.min) : nan,
                               tally.hasFinite() ? static_cast<double>(tally.max) : nan, tally.notFinite() > 0};
        }
    });
    return envelope;
}

std::vector<std::uint8_t> markPoints(const Array& array, const GridAxis& x, const GridAxis& y, const Effort& effort)
{
    std::vector<std::uint8_t> grid(x.cells * y.cells);
    const std::vector<Lane> lanes = lanesOf(array.type, {}, false);
    const std::uint64_t block = blockSizeOf(array.type);
    forEachStretch(array, effort, [&](std::uint64_t first, std::uint64_t count) {
        BlockReader reader(array);
        std::vector<double> xs;
        std::vector<double> ys;
        for (std::uint64_t at = first; at < first + count; at += block) {
            reader.load(at, std::min(block, first + count - at));
            toDoubles(reader.scalars(lanes[x.column]), xs);
            toDoubles(reader.scalars(lanes[y.column]), ys);
            for (std::size_t i = 0; i < xs.size(); ++i) {
                const auto across = cellOf(x, xs[i]);
                const auto up = cellOf(y, ys[i]);
                if (!across || !up)
                    continue;
                // Reading first leaves a marked cell's cache line shared between the cores.
                const std::atomic_ref cell(grid[*up * x.cells + *across]);
                if (cell.load(std::memory_order_relaxed) == 0)
                    cell.store(1, std::memory_order_relaxed);
            }
        }
    });
    return grid;
}

} // namespace clyde
