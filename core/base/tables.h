#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clyde {

/// Quoted, and with an apostrophe before text that a spreadsheet would run as a formula.
std::string csvCell(std::string_view text);

/// What becomes of a column that has nothing below its heading.
enum class EmptyColumns { LeftOut, Kept };

/// Rows as lines with aligned columns, for a terminal. The first row has the headings.
std::string alignedTable(const std::vector<std::vector<std::string>>& rows, EmptyColumns empty = EmptyColumns::LeftOut);

} // namespace clyde
