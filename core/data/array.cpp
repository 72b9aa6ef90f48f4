#include "data/array.h"

#include "base/checked.h"
#include "data/native.h"
#include "data/random.h"
#include "system/parallel.h"

#include <algorithm>
#include <array>

namespace clyde {
namespace {

/// Elements [first, first + count) of an array, at `data`.
struct Window {
    std::uint64_t first;
    std::uint64_t count;
    std::uint64_t stride;
    std::byte* data;
};

void applyFill(const ConstantFill& fill, std::span<const Column> columns, const Window& window)
{
    for (std::size_t i = 0; i < fill.columns.count; ++i) {
        const Column& column = columns[fill.columns.first + i];
        std::array<std::byte, 8> value{};
        std::ignore = storeScalar(column.scalar, fill.values[i], value.data());
        const std::size_t size = sizeOf(column.scalar);
        if (size != window.stride) {
            copyStrided(value.data(), 0, window.data + column.offset, window.stride, size, window.count);
            continue;
        }
        std::memcpy(window.data, value.data(), size);
        for (std::uint64_t done = 1; done < window.count; done *= 2)
            std::memcpy(window.data + done * size, window.data, std::min(done, window.count - done) * size);
    }
}

void applyFill(const RandomFill& fill, std::span<const Column> columns, const Window& window)
{
    std::vector<std::byte> values;
    for (std::size_t i = fill.columns.first; i < fill.columns.first + fill.columns.count; ++i) {
        const std::size_t size = sizeOf(columns[i].scalar);
        if (size == window.stride) {
            generateRandom(fill, i, columns[i].scalar, window.first, window.count, window.data);
            continue;
        }
        values.resize(window.count * size);
        generateRandom(fill, i, columns[i].scalar, window.first, window.count, values.data());
        copyStrided(values.data(), size, window.data + columns[i].offset, window.stride, size, window.count);
    }
}

std::span<const CellEdit> editsIn(const Array& array, std::uint64_t first, std::uint64_t count)
{
    return {std::ranges::lower_bound(array.edits, first, {}, &CellEdit::index),
            std::ranges::lower_bound(array.edits, first + count, {}, &CellEdit::index)};
}

void makeElements(const Array& array, std::span<const Column> columns, const Window& zeroed)
{
    if (!array.stored.empty())
        std::memcpy(zeroed.data, array.stored.data() + zeroed.first * zeroed.stride, zeroed.count * zeroed.stride);
    for (const Fill& fill : array.fills)
        std::visit([&](const auto& recipe) { applyFill(recipe, columns, zeroed); }, fill);
    for (const CellEdit& edit : editsIn(array, zeroed.first, zeroed.count)) {
        const Column& column = columns[edit.column];
        std::ignore = storeScalar(column.scalar, edit.value,
                                  zeroed.data + (edit.index - zeroed.first) * zeroed.stride + column.offset);
    }
}

} // namespace

std::uint64_t Array::count() const
{
    return checkedProduct(shape).value_or(0);
}

std::span<const std::byte> Array::read(std::uint64_t first, std::uint64_t count, std::vector<std::byte>& scratch) const
{
    if (stored.source() != nullptr)
        std::ignore = stored.slice(first * type.size, count * type.size).fetch();
    if (!stored.empty() && fills.empty() && editsIn(*this, first, count).empty())
        return stored.span().subspan(first * type.size, count * type.size);
    scratch.assign(count * type.size, std::byte());
    if (count > 0)
        makeElements(*this, columnsOf(type), {first, count, type.size, scratch.data()});
    return scratch;
}

Number Array::valueAt(std::uint64_t index, const Column& column) const
{
    std::vector<std::byte> scratch;
    return loadScalar(column.scalar, read(index, 1, scratch).data() + column.offset);
}

void Array::writeTo(std::span<std::byte> zeroed) const
{
    std::ignore = stored.fetch();
    // A task is a huge page, which no two cores then fault in; a block stays in the cache while its columns are made.
    const std::uint64_t block = divideUp(128 << 10, type.size);
    const std::vector<Column> columns = columnsOf(type);
    forEachChunk(count(), 16 * block, [&](std::uint64_t first, std::uint64_t size) {
        for (std::uint64_t at = first; at < first + size; at += block)
            makeElements(*this, columns, {at, std::min(block, first + size - at), type.size, &zeroed[at * type.size]});
    });
}

std::vector<std::byte> bytesWithin(const Array& array, std::uint64_t offset, std::uint64_t size)
{
    const std::uint64_t skipped = offset % array.type.size;
    std::vector<std::byte> scratch;
    const std::span<const std::byte> bytes =
        array.read(offset / array.type.size, divideUp(skipped + size, array.type.size), scratch).subspan(skipped, size);
    return {bytes.begin(), bytes.end()};
}

Result<Array> reinterpreted(const Array& array, const ElementType& type)
{
    const std::uint64_t count = array.byteSize() / type.size;
    if (count == 0)
        return fail("its {} bytes are fewer than one {}", array.byteSize(), type.name);
    Array result{type, array.shape, array.stored};
    if (const std::uint64_t row = array.shape.back() * array.type.size; row % type.size == 0)
        result.shape.back() = row / type.size;
    else
        result.shape = {count};
    if (array.stored.empty() || !array.fills.empty() || !array.edits.empty()) {
        result.stored = CLYDE_TRY(Bytes::allocate(array.byteSize(), Bytes::Sharing::Private));
        array.writeTo(result.stored.span());
    }
    if (result.byteSize() < array.byteSize())
        result.stored = result.stored.slice(0, result.byteSize());
    return result;
}

Shape coordinatesOf(const Shape& shape, std::uint64_t index)
{
    Shape coordinates(shape.size());
    for (std::size_t axis = shape.size(); axis-- > 0; index /= shape[axis])
        coordinates[axis] = index % shape[axis];
    return coordinates;
}

std::string describeCell(std::string_view arrayName, const Array& array, std::uint64_t index, std::size_t column)
{
    const std::string field = columnsOf(array.type)[column].name;
    return fmt::format("{}[{}]{}{}", arrayName, fmt::join(coordinatesOf(array.shape, index), ", "),
                       field.empty() ? "" : ".", field);
}

} // namespace clyde
