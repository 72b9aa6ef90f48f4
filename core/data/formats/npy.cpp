#include "base/checked.h"
#include "base/units.h"
#include "data/formats/fitting.h"
#include "data/formats/formats.h"
#include "data/formats/npy_header.h"
#include "data/native.h"
#include "data/scan.h"
#include "system/parallel.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace clyde {
namespace {

/// Where a file keeps each column of the declared type.
struct NpySource {
    Shape shape;
    std::vector<NpyColumn> columns;
    std::uint64_t stride = 0;
};

Result<Bytes> inRowOrder(const Bytes& data, const NpyHeader& header)
{
    const Shape& shape = header.shape;
    if (!header.fortranOrder || shape.size() < 2)
        return data;
    Bytes ordered = CLYDE_TRY(allocateContents(data.size()));
    const std::uint64_t size = header.recordSize;
    const std::uint64_t rows = data.size() / size / shape.back();
    const Shape outer(shape.begin(), shape.end() - 1);
    forEachChunk(rows, divideUp(1 << 16, shape.back()), [&](std::uint64_t first, std::uint64_t count) {
        for (std::uint64_t row = first; row < first + count; ++row) {
            std::uint64_t start = 0;
            for (std::uint64_t rest = row, axis = outer.size(); axis-- > 0; rest /= outer[axis])
                start = start * outer[axis] + rest % outer[axis];
            copyStrided(data.data() + start * size, rows * size, ordered.data() + row * shape.back() * size, size, size,
                        shape.back());
        }
    });
    return ordered;
}

Result<NpySource> recordSource(const NpyHeader& header, const DataRequest& request)
{
    std::vector<std::string> names;
    for (const NpyColumn& column : header.columns)
        names.push_back(column.name);
    NpySource source{.stride = header.recordSize};
    source.shape = CLYDE_TRY(fitElements(header.shape, request));
    for (const std::size_t place : CLYDE_TRY(matchColumns(names, request.type)))
        source.columns.push_back(header.columns[place]);
    return source;
}

Result<NpySource> plainSource(const NpyHeader& header, const DataRequest& request)
{
    Shape scalars = header.shape;
    if (header.columns.size() > 1)
        scalars.push_back(header.columns.size());
    NpySource source;
    source.shape = CLYDE_TRY(fitScalars(scalars, request));
    source.columns.resize(columnsOf(request.type).size(), header.columns[0]);
    for (NpyColumn& column : source.columns) {
        column.offset = source.stride;
        source.stride += sizeOf(column.scalar);
    }
    return source;
}

/// Converts the values that surely fit, up to the first that may not, and returns how many those are.
template <typename From, typename To>
std::size_t convertFitting(const std::byte* from, std::byte* to, std::size_t stride, std::size_t count)
{
    for (std::size_t i = 0; i < count; ++i) {
        const auto value = loadAs<From>(from, i);
        bool fits = std::is_floating_point_v<To>;
        if constexpr (std::is_integral_v<From> && std::is_integral_v<To>)
            fits = std::in_range<To>(value);
        else if constexpr (std::is_same_v<From, double> && std::is_same_v<To, float>)
            fits = !(std::fabs(value) > std::numeric_limits<float>::max());
        if (!fits)
            return i;
        storeAs(static_cast<To>(value), to + i * stride);
    }
    return count;
}

std::size_t convertFitting(Scalar fromType, const std::byte* from, Scalar toType, std::byte* to, std::size_t stride,
                           std::size_t count)
{
    if (fromType == Scalar::Half || toType == Scalar::Half || fromType == Scalar::Bool || toType == Scalar::Bool)
        return 0;
    return withNativeType(fromType, [&]<typename From>(From) {
        return withNativeType(toType,
                              [&]<typename To>(To) { return convertFitting<From, To>(from, to, stride, count); });
    });
}

Result<> convertElements(const Bytes& data, const NpySource& source, std::span<const Column> columns,
                         const Array& array, std::uint64_t first, std::uint64_t count)
{
    std::vector<std::byte> values;
    const std::uint64_t stride = array.type.size;
    for (std::size_t c = 0; c < columns.size(); ++c) {
        const NpyColumn& from = source.columns[c];
        const std::size_t size = sizeOf(from.scalar);
        values.resize(count * size);
        copyStrided(data.data() + first * source.stride + from.offset, source.stride, values.data(), size, size, count);
        for (std::size_t i = 0; from.bigEndian && i < count; ++i)
            std::reverse(values.data() + i * size, values.data() + (i + 1) * size);

        std::byte* to = array.stored.data() + first * stride + columns[c].offset;
        if (from.scalar == columns[c].scalar) {
            copyStrided(values.data(), size, to, stride, size, count);
            continue;
        }
        for (std::size_t i = convertFitting(from.scalar, values.data(), columns[c].scalar, to, stride, count);
             i < count; ++i)
            if (const auto stored =
                    storeScalar(columns[c].scalar, loadScalar(from.scalar, &values[i * size]), to + i * stride);
                !stored)
                return fail("at {}, {}", describeCell("element ", array, first + i, c), stored.error().message);
    }
    return {};
}

bool hasDeviceLayout(const NpySource& source, const ElementType& type)
{
    const auto same = [](const NpyColumn& from, const Column& to) {
        return !from.bigEndian && from.scalar == to.scalar && from.offset == to.offset;
    };
    return !type.isStruct() && type.width != 3 && source.stride == type.size &&
           std::ranges::equal(source.columns, columnsOf(type), same);
}

} // namespace

Result<Array> readNpy(const Bytes& file, const DataRequest& request)
{
    NpyHeader header = CLYDE_TRY(parseNpyHeader(file.text()));
    if (header.shape.empty())
        header.shape = {1};
    const std::uint64_t have = file.size() - header.dataOffset;
    const auto need = checkedProduct(header.shape, header.recordSize);
    if (need == 0)
        return fail("it holds no values: its shape is {}", describeShape(header.shape));
    if (need != have)
        return fail("it {}: it has {} of data for shape {}, at {} each",
                    need && *need < have ? "has data beyond its array" : "is truncated", formatCount(have, "byte"),
                    describeShape(header.shape), formatCount(header.recordSize, "byte"));

    const NpySource source =
        CLYDE_TRY(header.structured ? recordSource(header, request) : plainSource(header, request));
    const Bytes data = CLYDE_TRY(inRowOrder(file.slice(header.dataOffset, have), header));
    if (hasDeviceLayout(source, request.type))
        return Array{request.type, source.shape, data};
    const Array array = CLYDE_TRY(allocateArray(request.type, source.shape));
    const std::vector<Column> columns = columnsOf(array.type);
    CLYDE_TRY(tryEachChunk(array.count(), blockSizeOf(array.type), [&](std::uint64_t first, std::uint64_t count) {
        return convertElements(data, source, columns, array, first, count);
    }));
    return array;
}

Result<> writeNpy(const Array& array, const ByteSink& sink)
{
    sink(npyHeaderOf(array));
    const std::vector<Column> columns = columnsOf(array.type);
    std::size_t recordSize = 0;
    for (const Column& column : columns)
        recordSize += sizeOf(column.scalar);
    std::vector<std::byte> scratch;
    std::string packed;
    const std::uint64_t step = blockSizeOf(array.type);
    for (std::uint64_t at = 0; at < array.count(); at += step) {
        const std::uint64_t count = std::min(step, array.count() - at);
        const std::byte* from = array.read(at, count, scratch).data();
        if (recordSize == array.type.size && !array.type.isStruct()) {
            sink({reinterpret_cast<const char*>(from), count * recordSize});
            continue;
        }
        packed.resize(count * recordSize);
        auto* to = reinterpret_cast<std::byte*>(packed.data());
        for (const Column& column : columns) {
            copyStrided(from + column.offset, array.type.size, to, recordSize, sizeOf(column.scalar), count);
            to += sizeOf(column.scalar);
        }
        sink(packed);
    }
    return {};
}

Result<Bytes> sharedNpyOf(const Array& array)
{
    const Bytes file =
        CLYDE_TRY(Bytes::allocate(npyHeaderOf(array).size() + array.byteSize(), Bytes::Sharing::BetweenProcesses));
    file.populate();
    std::uint64_t size = 0;
    CLYDE_TRY(writeNpy(array, [&](std::string_view piece) {
        std::memcpy(file.data() + size, piece.data(), piece.size());
        size += piece.size();
    }));
    return file.slice(0, size);
}

} // namespace clyde
