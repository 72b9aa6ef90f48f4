#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clyde {

/// Quoted, and with an apostrophe before text that a spreadsheet would run as a formula.
std::string csvCell(std::string_view text);

/// Rows of equal length as lines with aligned columns, for a terminal. The first row has the headings; a column
/// that has nothing below its heading is left out.
std::string alignedTable(const std::vector<std::vector<std::string>>& rows);

} // namespace clyde
