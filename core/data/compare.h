#pragma once

#include "data/array.h"

#include <cstdint>
#include <optional>
#include <vector>

namespace clyde {

/// A float passes within `absolute + relative * |expected|`, or within `ulps`. Integers compare exactly.
struct Tolerance {
    double absolute = 0;
    double relative = 0;
    std::uint64_t ulps = 0;
};

struct Mismatch {
    std::uint64_t index = 0;
    std::size_t column = 0;
    Number actual;
    Number expected;
};

struct Comparison {
    std::uint64_t mismatchedElements = 0;
    std::vector<Mismatch> first; ///< the first few, in order
    double largestError = 0;     ///< absolute, over the finite mismatches
};

/// NaN matches only NaN, and an infinity only itself.
bool matches(Scalar scalar, const Number& actual, const Number& expected, const Tolerance& tolerance);

/// Compares `columns`, or all of them, on all cores. Both arrays have the same count and the same number of
/// columns; their scalar types may differ. Padding is ignored.
Comparison compareArrays(const Array& actual, const Array& expected, const Tolerance& tolerance,
                         std::optional<ColumnRange> columns = {});

/// The first mismatch in element `from` or a later one.
std::optional<Mismatch> nextMismatch(const Array& actual, const Array& expected, const Tolerance& tolerance,
                                     std::optional<ColumnRange> columns, std::uint64_t from);

} // namespace clyde
