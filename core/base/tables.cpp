#include "base/tables.h"

#include "base/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace clyde {

std::string csvCell(std::string_view text)
{
    const bool looksLikeFormula = trimmed(text).find_first_of("=+-@") == 0;
    return fmt::format("\"{}{}\"", looksLikeFormula ? "'" : "", replaceAll(text, "\"", "\"\""));
}

std::string alignedTable(const std::vector<std::vector<std::string>>& rows, EmptyColumns empty)
{
    std::vector<std::size_t> widths;
    for (auto row = rows.rbegin(); row != rows.rend(); ++row) {
        const bool opensColumns = empty == EmptyColumns::Kept || row + 1 != rows.rend();
        widths.resize(std::max(widths.size(), row->size()));
        for (std::size_t column = 0; column < row->size(); ++column)
            if (opensColumns || widths[column] > 0)
                widths[column] = std::max(widths[column], characterCount((*row)[column]));
    }
    std::string table;
    for (const std::vector<std::string>& row : rows) {
        std::string line;
        for (std::size_t column = 0; column < row.size(); ++column)
            if (widths[column] > 0)
                line += row[column] + std::string(widths[column] + 2 - characterCount(row[column]), ' ');
        table += line.erase(line.find_last_not_of(' ') + 1) + '\n';
    }
    return table;
}

} // namespace clyde
