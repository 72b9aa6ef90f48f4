#include "data/scan.h"

#include "base/checked.h"
#include "data/native.h"
#include "system/parallel.h"

#include <algorithm>

namespace clyde {

std::vector<Lane> lanesOf(const ElementType& type, std::optional<ColumnRange> columns, bool joined)
{
    const std::vector<Column> all = columnsOf(type);
    const ColumnRange range = columns.value_or(ColumnRange{0, all.size()});
    std::vector<Lane> lanes;
    for (std::size_t i = range.first; i < range.first + range.count; ++i) {
        joined = joined && all[i].scalar == all[range.first].scalar &&
                 all[i].offset == (i - range.first) * sizeOf(all[i].scalar);
        lanes.push_back({{i, 1}, all[i].offset, all[i].scalar});
    }
    if (joined && !lanes.empty() && range.count * sizeOf(lanes[0].scalar) == type.size)
        return {{range, 0, lanes[0].scalar}};
    return lanes;
}

void toDoubles(const Scalars& values, std::vector<double>& doubles)
{
    doubles.resize(values.count);
    withNativeType(values.scalar, [&]<typename T>(T) {
        for (std::size_t i = 0; i < values.count; ++i)
            doubles[i] = static_cast<double>(loadAs<T>(values.data, i));
    });
}

void BlockReader::load(std::uint64_t first, std::uint64_t count)
{
    m_bytes = m_array.read(first, count, m_made);
}

Scalars BlockReader::scalars(const Lane& lane)
{
    const std::size_t size = sizeOf(lane.scalar);
    const std::size_t count = m_bytes.size() / m_array.type.size * lane.columns.count;
    const std::size_t stride = m_array.type.size / lane.columns.count;
    const std::byte* from = m_bytes.data() + lane.offset;
    if (lane.scalar == Scalar::Half) {
        m_gathered.resize(count * sizeof(float));
        for (std::size_t i = 0; i < count; ++i)
            storeAs(halfToFloat(loadAs<std::uint16_t>(from + i * stride)), m_gathered.data(), i);
    } else if (stride != size) {
        m_gathered.resize(count * size);
        copyStrided(from, stride, m_gathered.data(), size, size, count);
    } else {
        return {lane.scalar, from, count};
    }
    return {lane.scalar, m_gathered.data(), count};
}

std::uint64_t blockSizeOf(const ElementType& type)
{
    return divideUp(64 << 10, type.size);
}

std::uint64_t taskSizeOf(const ElementType& type)
{
    return 32 * blockSizeOf(type);
}

void scanScalars(const Array& array, std::span<const Lane> lanes, std::uint64_t first, std::uint64_t count,
                 const std::function<void(const Scalars&)>& visit)
{
    BlockReader reader(array);
    const std::uint64_t block = blockSizeOf(array.type);
    for (std::uint64_t at = first; at < first + count; at += block) {
        reader.load(at, std::min(block, first + count - at));
        for (const Lane& lane : lanes)
            visit(reader.scalars(lane));
    }
}

void forEachStretch(const Array& array, const Effort& effort,
                    const std::function<void(std::uint64_t first, std::uint64_t count)>& work)
{
    const std::uint64_t share = divideUp(array.count(), effort.elements);
    forEachChunk(array.count(), taskSizeOf(array.type), [&](std::uint64_t first, std::uint64_t count) {
        if (!effort.stop.stop_requested())
            work(first, divideUp(count, share));
    });
}

} // namespace clyde
