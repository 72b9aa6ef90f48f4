#include "data/formats/table_start.h"

#include "base/text.h"

#include <algorithm>

namespace clyde {
namespace {

/// A line near the top of the file, which may be a title, a header or data.
struct LeadingRow {
    std::string_view line;
    std::vector<std::string> cells;
    std::vector<CellKind> kinds;
    bool followsGap = false;

    std::size_t width() const { return kinds.size(); }
    std::size_t count(CellKind kind) const { return std::ranges::count(kinds, kind); }
    std::size_t numbers() const { return count(CellKind::Number); }
    std::size_t words() const { return width() - numbers() - count(CellKind::Empty); }
    bool isData() const { return numbers() > 0 || count(CellKind::Error) > 0 || count(CellKind::Word) == 0; }
};

LeadingRow readLeadingRow(std::string_view line, CellSplitter& splitter)
{
    const auto cells = splitter.split(withoutComment(line));
    LeadingRow row{line, {cells.begin(), cells.end()}};
    if (cells.empty())
        return {line, {""}, {CellKind::Damaged}};
    std::ranges::transform(cells, std::back_inserter(row.kinds), kindOfCell);
    return row;
}

/// Up to the first row that is all numbers, and two more.
std::vector<LeadingRow> readLeadingRows(std::string_view text, CellSplitter& splitter)
{
    std::vector<LeadingRow> rows;
    std::size_t wanted = maxLeadingRows;
    for (bool followsGap = false; !text.empty() && rows.size() < wanted;) {
        const std::string_view line = takeLine(text);
        if (isEmptyRow(withoutComment(line))) {
            followsGap = true;
            continue;
        }
        rows.push_back(readLeadingRow(line, splitter));
        rows.back().followsGap = std::exchange(followsGap, false);
        if (rows.back().words() == 0)
            wanted = std::min(wanted, rows.size() + 2);
    }
    return rows;
}

bool isHeaderAbove(std::span<const LeadingRow> rows, std::size_t row, std::size_t width)
{
    return std::ranges::any_of(rows.first(row),
                               [width](const LeadingRow& above) { return above.width() == width && !above.isData(); });
}

/// Whether a line below the header is a row, though it lacks values that `model` has.
bool isIncompleteRow(const LeadingRow& row, const LeadingRow& model)
{
    for (std::size_t i = 0; i < row.width(); ++i)
        if (row.kinds[i] == CellKind::Word && !saysMissing(row.cells[i]) &&
            (i >= model.width() || model.kinds[i] != CellKind::Word))
            return row.isData();
    return true;
}

/// Fortran's fields have a fixed width, and run together where they are full: " 1.00-2.00", "**********".
bool hasFieldsRunTogether(const LeadingRow& row, const LeadingRow& model)
{
    return model.line.starts_with(' ') && row.line.size() == model.line.size() && row.count(CellKind::Word) == 0;
}

/// Goes up from a row of data to the first.
std::size_t climbToFirstRow(std::span<const LeadingRow> rows)
{
    const LeadingRow& model = rows.back();
    std::size_t first = rows.size() - 1;
    for (; first > 0; --first) {
        const LeadingRow& above = rows[first - 1];
        const bool isRow = above.isData() && (above.width() == model.width() || above.numbers() > above.words() ||
                                              hasFieldsRunTogether(above, model));
        if (!isRow && !(isHeaderAbove(rows, first - 1, model.width()) && isIncompleteRow(above, model)))
            break;
    }
    // Rows with labels look like titles, so one bad row among them must not hide those above it.
    for (std::size_t row = 0; row + 1 < first; ++row)
        if (rows[row].kinds == model.kinds && (!rows[row + 1].followsGap || isHeaderAbove(rows, row, model.width())))
            return row;
    return first;
}

std::vector<double> numbersOf(const LeadingRow& row)
{
    std::vector<double> numbers;
    for (const std::string& cell : row.cells)
        if (const auto number = parseCell(cell, '.') ? parseCell(cell, '.') : parseCell(cell, ','))
            numbers.push_back(number->toDouble());
    return numbers;
}

/// "0,1,2" from cell `from` on, which pandas writes above columns that have no names.
bool countsColumns(const LeadingRow& row, std::size_t from)
{
    for (std::size_t i = from; i < row.width(); ++i)
        if (row.cells[i] != std::to_string(i - from))
            return false;
    return from < row.width();
}

bool isYear(double number)
{
    return number >= 1800 && number <= 2200;
}

bool listsYears(const LeadingRow& row, const LeadingRow& next)
{
    const std::vector<double> years = numbersOf(row);
    const std::vector<double> below = numbersOf(next);
    const auto breaksSeries = [&years](double a, double b) { return (b - a) * (years[1] - years[0]) <= 0; };
    return years.size() > 1 && std::ranges::all_of(years, isYear) &&
           row.line.find_first_of(".+") == std::string_view::npos &&
           std::ranges::adjacent_find(years, breaksSeries) == years.end() &&
           (below.empty() || !std::ranges::all_of(below, isYear));
}

/// Whether each column changes by one step from row to row, as in a matrix of its own indices.
bool progresses(std::span<const LeadingRow> rows)
{
    const std::vector<double> first = numbersOf(rows[0]);
    const std::vector<double> second = numbersOf(rows[1]);
    const std::vector<double> third = rows.size() > 2 ? numbersOf(rows[2]) : std::vector<double>();
    for (std::size_t i = 0; i < std::min(first.size(), second.size()); ++i)
        if (second[i] - first[i] != (i < third.size() ? third[i] - second[i] : second[0] - first[0]))
            return false;
    return true;
}

enum class Role { Data, Header, Either };

/// Of the first of `rows`, which holds numbers and has no header above it. `rest` is the text from the second on.
Role roleOfNumbers(std::span<const LeadingRow> rows, std::string_view rest, CellSplitter& splitter)
{
    const LeadingRow& row = rows[0];
    const LeadingRow& next = rows[1];
    if (row.width() != next.width() || row.count(CellKind::Error) + row.count(CellKind::Damaged) > 0)
        return Role::Data;
    const bool hasBlankCorner = row.kinds[0] == CellKind::Empty && next.kinds[0] != CellKind::Empty;
    if (listsYears(row, next))
        return hasBlankCorner || row.words() > 0 ? Role::Header : Role::Either;
    if ((hasBlankCorner || row.words() > 0) &&
        countsColumns(row, std::ranges::find_if_not(row.cells, namesIndex) - row.cells.begin()))
        return Role::Header;
    if (next.count(CellKind::Word) > 0 && (hasBlankCorner || row.kinds == next.kinds))
        return Role::Either;
    if (!countsColumns(row, 0))
        return Role::Data;
    const NumberStyle style = numberStyleOf(rest, splitter);
    if (style == NumberStyle::Integers)
        return row.width() == 1 || splitter.separator() == ' ' || progresses(rows) ? Role::Data : Role::Either;
    return style == NumberStyle::Mixed ? Role::Data : Role::Either;
}

} // namespace

std::optional<FirstRow> findFirstRow(std::string_view text, CellSplitter& splitter, bool hasHeader)
{
    const std::vector<LeadingRow> all = readLeadingRows(text, splitter);
    const std::span rows(all);
    const auto whole = std::ranges::find(rows, 0, &LeadingRow::words);
    std::size_t end = std::min<std::size_t>(whole - rows.begin() + 1, rows.size());
    while (end > 0 && !rows[end - 1].isData())
        --end;
    if (end == 0)
        return std::nullopt;
    std::size_t first = climbToFirstRow(rows.first(end));
    Role role = Role::Data;
    if (first + 1 < rows.size() && !isHeaderAbove(rows, first, rows[first].width()))
        role = roleOfNumbers(rows.subspan(first), text.substr(rows[first + 1].line.data() - text.data()), splitter);
    if (role == Role::Header || (role == Role::Either && hasHeader))
        ++first;
    return FirstRow{rows[first].line, rows[first].width(), role == Role::Either && !hasHeader};
}

NumberStyle numberStyleOf(std::string_view rows, CellSplitter& splitter)
{
    std::vector<std::optional<bool>> isIntegral;
    for (std::size_t row = 0; row < maxLeadingRows && !rows.empty(); ++row) {
        const auto cells = splitter.split(withoutComment(takeLine(rows)));
        isIntegral.resize(std::max(isIntegral.size(), cells.size()));
        for (std::size_t i = 0; i < cells.size(); ++i) {
            if (kindOfCell(cells[i]) != CellKind::Number)
                continue;
            const bool isInteger = cells[i].find_first_not_of("+-0123456789") == std::string_view::npos;
            if (std::exchange(isIntegral[i], isInteger) == !isInteger)
                return NumberStyle::Mixed;
        }
    }
    const auto has = [&isIntegral](bool style) { return std::ranges::count(isIntegral, std::optional(style)) > 0; };
    return !has(false) ? NumberStyle::Integers : has(true) ? NumberStyle::ByColumn : NumberStyle::Decimals;
}

} // namespace clyde
