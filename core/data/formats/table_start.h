#pragma once

// Where the titles and headers of a table end, and its rows begin.

#include "data/formats/table_cells.h"

namespace clyde {

/// How many rows at the top of a file are looked at to learn how it is written.
constexpr std::size_t maxLeadingRows = 1000;

struct FirstRow {
    std::string_view line;
    std::size_t width = 0;
    bool mayBeHeader = false; ///< its numbers could be the names of the columns
};

/// The first row of data, even one with a mistake in it, which must not pass for a title. With `hasHeader`, a row
/// that may be the header is taken for one.
std::optional<FirstRow> findFirstRow(std::string_view text, CellSplitter& splitter, bool hasHeader);

/// pandas writes a column either all in integers or all with decimals, as 2.0; a spreadsheet mixes 2 and 2.5.
enum class NumberStyle { Integers, Decimals, ByColumn, Mixed };
NumberStyle numberStyleOf(std::string_view rows, CellSplitter& splitter);

} // namespace clyde
