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
    std::string_view rows;       ///< from the line below the header, or else from the first row, to the end
    std::string_view firstRow;   ///< the first line of `rows` that is neither empty nor a comment
    std::size_t width = 0;       ///< cells in that row
    std::size_t emptyCells = 0;  ///< at the start of each row, because the table starts further right
    std::size_t indexCells = 0;  ///< after those: the labels that pandas and R give to rows
    bool indexMustCount = false; ///< only the numbers 0, 1, 2 ... would show that the cells are such labels
    std::vector<std::vector<std::string>> headers; ///< lines that may name the remaining cells, the likeliest first
    bool belowOneHeading = false;                  ///< the line above the data is a single cell
    bool belowHeader = false;
    bool mayStartWithHeader = false; ///< the numbers of the first row could be the names of the columns
};

/// The separator that the rows of numbers in `text` use. `fallback` where they show none.
char findSeparator(std::string_view text, char fallback);

/// `hasHeader` settles TableDialect::mayStartWithHeader.
Result<TableDialect> findDialect(std::string_view text, char separator, bool hasHeader = false);

/// The line on which `part`, a view into `text`, starts.
SourceLocation lineOf(std::string_view text, std::string_view part);

/// A cell in quotes, cut short if it is long.
std::string quoteCell(std::string_view cell);

} // namespace clyde
