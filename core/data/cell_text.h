#pragma once

// Cells as people read, type and paste them.

#include "data/array.h"

#include <string>
#include <string_view>
#include <vector>

namespace clyde {

constexpr std::size_t maxCellsPerEdit = 65536;

/// The value, or with `hex` its bits.
std::string formatCell(Scalar scalar, const std::byte* from, bool hex);

/// A value that fits `scalar`. With `hex`, text that starts with 0x gives its bits.
Result<Number> readCell(std::string_view text, Scalar scalar, bool hex);

/// A flat index, or one index for each axis.
Result<std::uint64_t> readIndex(std::string_view text, const Shape& shape);

/// The edits that put lines of values into `array`, from this cell on. A single line too long for its element runs
/// on into the next.
Result<std::vector<CellEdit>> readPastedCells(std::string_view text, const Array& array, std::uint64_t index,
                                              std::size_t column, bool hex);

/// `array` with these further edits.
Array withEdits(Array array, std::span<const CellEdit> edits);

} // namespace clyde
