#pragma once

#include "data/element_type.h"
#include "system/bytes.h"

#include <cstdint>
#include <span>
#include <variant>
#include <vector>

namespace clyde {

/// Slowest axis first, as in NumPy.
using Shape = std::vector<std::uint64_t>;

/// One value for each column of the range, the same in every element. The values fit their columns.
struct ConstantFill {
    ColumnRange columns;
    std::vector<Number> values;
};

/// Uniform values that depend only on `key`, the element's index and the column.
/// Floats lie in [low, high), integers in [low, high]. The bounds fit their columns.
struct RandomFill {
    ColumnRange columns;
    Number low;
    Number high;
    std::uint64_t key = 0;
};

using Fill = std::variant<ConstantFill, RandomFill>;

/// One scalar that the user set by hand. The value fits its column.
struct CellEdit {
    std::uint64_t index = 0;
    std::size_t column = 0;
    Number value;
};

/// The contents of a buffer or image: `stored` (or zeros), then `fills`, then `edits`.
/// Cheap to copy and safe to read from any thread. Fills are recipes, so they take no memory.
/// Reading waits for stored bytes that are still on another machine; fetch them first to hear of a failure.
struct Array {
    ElementType type;
    Shape shape;
    Bytes stored; ///< empty, or every element in the device's layout
    std::vector<Fill> fills;
    std::vector<CellEdit> edits; ///< sorted by index

    std::uint64_t count() const;
    std::uint64_t byteSize() const { return count() * type.size; }

    /// Elements [first, first + count): a view of `stored` where that is all there is, else made in `scratch`.
    std::span<const std::byte> read(std::uint64_t first, std::uint64_t count, std::vector<std::byte>& scratch) const;
    Number valueAt(std::uint64_t index, const Column& column) const;
    /// Writes every element, on all cores, into memory that is already zeroed.
    void writeTo(std::span<std::byte> zeroed) const;
};

/// The bytes [offset, offset + size) of an array.
std::vector<std::byte> bytesWithin(const Array& array, std::uint64_t offset, std::uint64_t size);

/// The same bytes as elements of `type`. The last axis takes up the change of size; if it cannot, the result is flat,
/// and leaves out the bytes of a last partial element.
Result<Array> reinterpreted(const Array& array, const ElementType& type);

/// The position of a flat index along each axis.
Shape coordinatesOf(const Shape& shape, std::uint64_t index);

/// "y[5]", "image[3, 7].x"
std::string describeCell(std::string_view arrayName, const Array& array, std::uint64_t index, std::size_t column);

} // namespace clyde
