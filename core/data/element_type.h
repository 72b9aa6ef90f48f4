#pragma once

#include "base/number.h"
#include "base/result.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace clyde {

enum class Scalar { Bool, Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, Float, Double };

std::size_t sizeOf(Scalar scalar);
/// Its name in OpenCL C.
std::string_view nameOf(Scalar scalar);
bool isFloating(Scalar scalar);
/// The least and greatest value of a type that is not floating.
std::pair<Int128, Int128> integerLimits(Scalar scalar);

/// Reads a scalar at any alignment.
Number loadScalar(Scalar scalar, const std::byte* from);
/// Floats round, though not to infinity; integers must be whole and fit. The error names the value and the type.
Result<> storeScalar(Scalar scalar, const Number& value, std::byte* to);
/// The shortest text that gives the same value back at this precision: 0.1f is "0.1".
std::string formatScalar(Scalar scalar, const Number& value);

struct Field;

/// A scalar, vector or struct as the device lays it out.
struct ElementType {
    std::string name = "float"; ///< as the user wrote it, so perhaps a typedef
    Scalar scalar = Scalar::Float;
    int width = 1;          ///< components of a vector; 1 otherwise
    std::uint64_t size = 4; ///< bytes from one element to the next, with padding
    std::uint64_t alignment = 4;
    std::vector<Field> fields; ///< empty unless a struct or union, where `scalar` and `width` mean nothing

    bool isStruct() const { return !fields.empty(); }
};

struct Field {
    std::string name;
    std::uint64_t offset = 0;
    std::vector<std::uint64_t> extents; ///< array dimensions, slowest first
    ElementType type;
};

/// One scalar inside an element.
struct Column {
    std::string name; ///< "" for a plain scalar; else "x", "s4", "colour.x", "weights[2]"
    std::uint64_t offset = 0;
    Scalar scalar = Scalar::Float;
};

/// Neighbouring entries of columnsOf(); a field's columns always are.
struct ColumnRange {
    std::size_t first = 0;
    std::size_t count = 0;
};

ElementType vectorType(Scalar scalar, int width = 1);
/// The built-in type of this name, such as "uint", "unsigned int" or "float3".
std::optional<ElementType> builtinType(std::string_view name);
/// Every scalar of the type in declaration order. Padding has no column.
std::vector<Column> columnsOf(const ElementType& type);
/// The columns of a field or component path, such as "colour" or "colour.x"; all of them for "".
/// The error suggests the nearest name.
Result<ColumnRange> findColumns(const ElementType& type, std::string_view path);

} // namespace clyde
