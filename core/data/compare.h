#pragma once

#include "data/array.h"

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace clyde {

/// A float passes within `absolute + relative * |expected|`, or within `ulps`. An integer passes within `absolute`.
struct Tolerance {
    double absolute = 0;
    double relative = 0;
    std::uint64_t ulps = 0;
    std::vector<double> floatAbsolutes; ///< empty, or for each column what takes the place of `absolute` for floats

    double absoluteFor(Scalar scalar, std::size_t column) const;
    bool operator==(const Tolerance&) const = default;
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
bool matches(Scalar scalar, const Number& actual, const Number& expected, const Tolerance& tolerance,
             std::size_t column = 0);

/// Compares `columns`, or all of them, on all cores. Both arrays have the same count and the same number of
/// columns; their scalar types may differ. Padding is ignored.
Comparison compareArrays(const Array& actual, const Array& expected, const Tolerance& tolerance,
                         std::optional<ColumnRange> columns = {});

/// What an array is compared with, and how.
struct Reference {
    std::shared_ptr<const Array> array;
    Tolerance tolerance;
    std::optional<ColumnRange> columns;
};

/// The first mismatch in element `from` or a later one.
std::optional<Mismatch> nextMismatch(const Array& actual, const Reference& reference, std::uint64_t from);

/// Calls `visit` with the index of each element in [first, first + count) that has a mismatch, on this thread.
void forEachMismatch(const Array& actual, const Reference& reference, std::uint64_t first, std::uint64_t count,
                     const std::function<void(std::uint64_t)>& visit);

} // namespace clyde
