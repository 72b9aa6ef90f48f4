#include "data/formats/table_dialect.h"

#include "base/text.h"
#include "data/formats/table_start.h"

#include <algorithm>

namespace clyde {
namespace {

/// The lines above the data, the likeliest header first. NumPy writes its header as a comment.
std::vector<std::string_view> headingsAbove(std::string_view text)
{
    std::vector<std::string_view> headings;
    std::string_view lastComment;
    while (!text.empty()) {
        const std::string_view line = takeLine(text);
        if (trimmed(line).starts_with('#'))
            lastComment = trimmed(line).substr(1);
        else if (!isEmptyRow(line) && !line.starts_with("sep="))
            headings.insert(headings.begin(), line);
    }
    headings.push_back(lastComment);
    return headings;
}

std::size_t emptyCellsOf(std::span<const std::string_view> cells)
{
    return std::ranges::find_if_not(cells, &std::string_view::empty) - cells.begin();
}

/// R leaves the names of the rows out of its header, and quotes all names.
bool omitsRowNames(std::string_view heading, std::size_t cells, const TableDialect& dialect)
{
    return cells + 1 == dialect.width && heading.starts_with('"') && dialect.firstRow.starts_with('"') &&
           dialect.firstRow.find('"', dialect.firstRow.find('"', 1) + 1) == std::string_view::npos;
}

std::size_t indexCellsUnder(std::span<const std::string_view> names)
{
    return std::min<std::size_t>(std::ranges::find_if_not(names, namesIndex) - names.begin(), names.size() - 1);
}

void readHeaders(std::span<const std::string_view> headings, CellSplitter& splitter, TableDialect& dialect)
{
    dialect.belowOneHeading = splitter.split(headings[0]).size() == 1;
    for (const std::string_view& heading : headings) {
        const auto written = splitter.split(heading);
        std::vector cells(written.begin(), written.end());
        if (&heading == headings.data() && omitsRowNames(heading, cells.size(), dialect))
            cells.emplace(cells.begin());
        if (cells.size() != dialect.width)
            continue;
        if (dialect.headers.empty()) {
            // Under a heading, an empty cell is a missing value.
            dialect.emptyCells = std::min(dialect.emptyCells, emptyCellsOf(cells));
            dialect.indexCells = indexCellsUnder(std::span(cells).subspan(dialect.emptyCells));
            dialect.indexMustCount = emptyCellsOf(cells) > dialect.emptyCells + 1;
            dialect.belowHeader = &heading != &headings.back();
        } else if (&heading != &headings.back() && !cells[dialect.emptyCells].empty()) {
            dialect.indexMustCount = true; // the blank may be that of a column with a name but no unit
        }
        dialect.headers.emplace_back(cells.begin() + std::ptrdiff_t(dialect.emptyCells + dialect.indexCells),
                                     cells.end());
    }
}

/// Goes by the first cell that can be read in only one way.
Result<char> findDecimalMark(std::string_view text, const TableDialect& dialect, CellSplitter& splitter)
{
    const auto holds = [&dialect](char c) { return dialect.rows.find(c) != std::string_view::npos; };
    const char usual = dialect.separator == ';' ? ',' : '.';
    const char unusual = dialect.separator == ';' ? '.' : ',';
    if (!holds(dialect.separator == ',' ? '"' : unusual))
        return usual;
    std::string_view doubtfulLine;
    std::string doubtful;
    for (std::string_view rest = dialect.rows; !rest.empty();) {
        const std::string_view line = withoutComment(takeLine(rest));
        for (const std::string_view cell : splitter.split(line)) {
            if (cell.find_first_of(".,") == std::string_view::npos)
                continue;
            const bool withPoint = parseCell(cell, '.').has_value();
            if (withPoint != parseCell(cell, ',').has_value())
                return withPoint ? '.' : ',';
            if (withPoint && doubtful.empty() && cell.find(unusual) != std::string_view::npos) {
                doubtful = cell;
                doubtfulLine = line;
            }
        }
    }
    if (doubtful.empty())
        return usual;
    return failAt(lineOf(text, doubtfulLine), "the '{}' in {} may mark decimals or thousands; write it as {}0 or as {}",
                  unusual, quoteCell(doubtful), doubtful, replaceAll(doubtful, std::string(1, unusual), ""));
}

std::string outsideQuotes(std::string_view line)
{
    std::string outside;
    bool quoted = false;
    for (const char c : line) {
        quoted = quoted != (c == '"');
        outside += quoted || c == '"' ? '0' : c;
    }
    return outside;
}

std::optional<char> separatorIn(std::string_view line)
{
    const std::string outside = replaceAll(outsideQuotes(line), ",\t", ",");
    const std::string_view inner = trimmed(outside);
    for (const char separator : {';', '|', '\t', ',', ' '})
        if (inner.find(separator) != std::string_view::npos)
            return separator;
    return std::nullopt;
}

} // namespace

char findSeparator(std::string_view text, char fallback)
{
    if (text.starts_with("sep=") && text.size() > 4)
        return text[4];
    // The rows with the fewest letters decide, so that a title's punctuation does not.
    std::optional<char> separator;
    double bestShare = -1;
    for (std::size_t row = 0; row < maxLeadingRows && !text.empty() && !(bestShare == 1 && separator);) {
        const std::string_view line = withoutComment(takeLine(text));
        if (isEmptyRow(line))
            continue;
        ++row;
        const std::optional<char> found = separatorIn(line);
        CellSplitter splitter(found.value_or(fallback));
        const auto cells = splitter.split(line);
        const auto numbers = std::ranges::count(cells, CellKind::Number, kindOfCell);
        const auto filled = std::ssize(cells) - std::ranges::count(cells, std::string_view());
        const double share = double(numbers) / double(std::max<std::ptrdiff_t>(filled, 1));
        if (share >= bestShare) {
            bestShare = share;
            separator = found;
        }
    }
    return separator.value_or(fallback);
}

Result<TableDialect> findDialect(std::string_view text, char separator, bool hasHeader)
{
    CellSplitter splitter(separator);
    const auto first = findFirstRow(text, splitter, hasHeader);
    if (!first)
        return fail("it has no row of numbers");
    const auto start = static_cast<std::size_t>(first->line.data() - text.data());
    TableDialect dialect{.separator = separator,
                         .rows = text.substr(start),
                         .firstRow = first->line,
                         .width = first->width,
                         .mayStartWithHeader = first->mayBeHeader};
    dialect.emptyCells = emptyCellsOf(splitter.split(withoutComment(first->line)));
    const auto headings = headingsAbove(text.substr(0, start));
    const std::string_view row = withoutComment(first->line);
    if (const auto names = splitter.split(headings[0]);
        separator != ' ' && names.size() > dialect.width &&
        std::size_t(std::ranges::count(row, separator)) + 1 == names.size() && row.ends_with(separator))
        return failAt(lineOf(text, row), "there is no value under {}", quoteCell(names[dialect.width]));
    readHeaders(headings, splitter, dialect);
    if (dialect.belowHeader)
        dialect.rows = text.substr(headings[0].data() + headings[0].size() - text.data());
    else if (headings.size() == 1 && !text.starts_with("sep="))
        dialect.rows = text;
    dialect.decimalMark = CLYDE_TRY(findDecimalMark(text, dialect, splitter));
    return dialect;
}

SourceLocation lineOf(std::string_view text, std::string_view part)
{
    SourceLocation location{.line = 1};
    for (std::string_view before(text.data(), part.data()); !before.empty(); ++location.line)
        takeLine(before);
    return location;
}

std::string quoteCell(std::string_view cell)
{
    const std::size_t shown = byteCount(cell, 40);
    return fmt::format("'{}{}'", cell.substr(0, shown), shown < cell.size() ? "..." : "");
}

} // namespace clyde
