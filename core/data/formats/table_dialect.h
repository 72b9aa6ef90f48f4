#pragma once

#include "base/result.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clyde {

/// How a file of delimited text is written. Views are into its text.
struct TableDialect {
    char separator = ',';
    char decimalMark = '.';
    std::string_view rows;      ///< from the first row of data to the end
    std::size_t width = 0;      ///< cells in that row
    std::size_t emptyCells = 0; ///< at the start of each row, because the table starts further right
    std::size_t indexCells = 0; ///< after those: 1 for a row number under a blank heading, as pandas writes
    std::vector<std::vector<std::string>> headers; ///< lines that may name the remaining cells, the likeliest first
    bool belowOneHeading = false;                  ///< the line above the data is a single cell
};

/// The separator that the rows of numbers in `text` use. `fallback` where they show none.
char findSeparator(std::string_view text, char fallback);

Result<TableDialect> findDialect(std::string_view text, char separator);

/// Whether a cell is plainly a word, rather than a number with a mistake in it.
bool isLabel(std::string_view cell);

/// The line on which `part`, a view into `text`, starts.
SourceLocation lineOf(std::string_view text, std::string_view part);

/// A cell in quotes, cut short if it is long.
std::string quoteCell(std::string_view cell);

} // namespace clyde
