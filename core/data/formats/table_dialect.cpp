#include "data/formats/table_dialect.h"

#include "base/text.h"
#include "data/formats/table_cells.h"

#include <algorithm>

namespace clyde {
namespace {

constexpr std::size_t maxLeadingRows = 1000;

/// A row near the top of the file, which may be a title, a header or data.
struct LeadingRow {
    std::string_view line;
    std::size_t width = 0;
    std::size_t numbers = 0;
    std::size_t words = 0;
    bool looksDamaged = false; ///< each word is more like a mistyped or missing number than like a heading
};

bool isDamagedNumber(std::string_view cell)
{
    const std::string text = lowerCase(cell);
    for (const std::string_view missing : {"na", "n/a", "null", "none", "-", "?"})
        if (text == missing)
            return true;
    const std::size_t digit = text.find_first_of("0123456789");
    const bool startsAsNumber = digit != std::string::npos && text.find_first_not_of("+-.(<>~$\u20ac\u00a3") == digit;
    const auto letters = std::ranges::count_if(text, [](char c) { return c >= 'a' && c <= 'z'; });
    const bool wideDigit = text >= "\uff10" && text < "\uff1a";
    const auto secondWord = Number::parse(text.substr(text.find(' ') + 1));
    return text.starts_with('#') || (startsAsNumber && letters < 4) || wideDigit ||
           (secondWord && !secondWord->isInteger());
}

LeadingRow classifyRow(std::string_view line, CellSplitter& splitter)
{
    const auto cells = splitter.split(withoutComment(line));
    if (cells.empty())
        return {.line = line, .width = 1, .words = 1, .looksDamaged = true};
    LeadingRow row{.line = line, .width = cells.size(), .looksDamaged = true};
    for (const std::string_view cell : cells) {
        if (parseCell(cell, '.') || parseCell(cell, ',')) {
            ++row.numbers;
        } else if (!cell.empty()) {
            ++row.words;
            row.looksDamaged = row.looksDamaged && isDamagedNumber(cell);
        }
    }
    return row;
}

/// ",0,1,2", which pandas writes above a table that has no names.
bool numbersColumns(std::span<const std::string_view> cells)
{
    for (std::size_t i = 1; i < cells.size(); ++i)
        if (cells[i] != std::to_string(i - 1))
            return false;
    return cells.size() > 1 && cells[0].empty();
}

/// The first row of numbers, or a row just above it that is data with a mistake in it and so must not be skipped.
std::optional<LeadingRow> findFirstRow(std::string_view text, CellSplitter& splitter)
{
    std::vector<LeadingRow> rows;
    while (!text.empty() && rows.size() < maxLeadingRows && (rows.empty() || rows.back().words > 0)) {
        const std::string_view line = takeLine(text);
        if (isEmptyRow(withoutComment(line)))
            continue;
        std::string_view rest = text;
        if (!numbersColumns(splitter.split(line)) || !takeLine(rest).starts_with('0'))
            rows.push_back(classifyRow(line, splitter));
    }
    const auto isData = [](const LeadingRow& row) { return row.numbers > 0 || row.looksDamaged; };
    while (!rows.empty() && !isData(rows.back()))
        rows.pop_back();
    if (rows.empty())
        return std::nullopt;
    std::size_t first = rows.size() - 1;
    while (first > 0 && isData(rows[first - 1]) &&
           (rows[first - 1].width == rows.back().width || rows[first - 1].numbers > rows[first - 1].words))
        --first;
    return rows[first];
}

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

void readHeaders(std::span<const std::string_view> headings, CellSplitter& splitter, TableDialect& dialect)
{
    dialect.belowOneHeading = splitter.split(headings[0]).size() == 1;
    for (const std::string_view heading : headings) {
        const auto cells = splitter.split(heading);
        if (cells.size() != dialect.width)
            continue;
        if (dialect.headers.empty()) {
            // Under a heading, an empty cell is a missing value.
            dialect.emptyCells = std::min(dialect.emptyCells, emptyCellsOf(cells));
            dialect.indexCells = emptyCellsOf(cells) == dialect.emptyCells + 1 ? 1 : 0;
        }
        const auto names = cells.subspan(dialect.emptyCells + dialect.indexCells);
        dialect.headers.emplace_back(names.begin(), names.end());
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
        const LeadingRow cells = classifyRow(line, splitter);
        const double share = double(cells.numbers) / double(std::max<std::size_t>(cells.numbers + cells.words, 1));
        if (share >= bestShare) {
            bestShare = share;
            separator = found;
        }
    }
    return separator.value_or(fallback);
}

Result<TableDialect> findDialect(std::string_view text, char separator)
{
    CellSplitter splitter(separator);
    const auto first = findFirstRow(text, splitter);
    if (!first)
        return fail("it has no row of numbers");
    const auto start = static_cast<std::size_t>(first->line.data() - text.data());
    TableDialect dialect{.separator = separator, .rows = text.substr(start), .width = first->width};
    dialect.emptyCells = emptyCellsOf(splitter.split(withoutComment(first->line)));
    const auto headings = headingsAbove(text.substr(0, start));
    const std::string_view row = withoutComment(first->line);
    if (const auto names = splitter.split(headings[0]);
        separator != ' ' && names.size() > dialect.width &&
        std::size_t(std::ranges::count(row, separator)) + 1 == names.size() && row.ends_with(separator))
        return failAt(lineOf(text, row), "there is no value under {}", quoteCell(names[dialect.width]));
    readHeaders(headings, splitter, dialect);
    dialect.decimalMark = CLYDE_TRY(findDecimalMark(text, dialect, splitter));
    return dialect;
}

bool isLabel(std::string_view cell)
{
    return !cell.empty() && !parseCell(cell, '.') && !parseCell(cell, ',') && !isDamagedNumber(cell);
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
