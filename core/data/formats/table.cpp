#include "base/text.h"
#include "base/units.h"
#include "data/formats/fitting.h"
#include "data/formats/formats.h"
#include "data/formats/table_dialect.h"
#include "data/formats/table_start.h"
#include "data/native.h"
#include "data/scan.h"
#include "system/parallel.h"

#include <algorithm>
#include <charconv>
#include <numeric>

namespace clyde {
namespace {

/// Whole lines, for one core to read.
struct Piece {
    std::string_view text;
    std::uint64_t firstRow = 0;
    std::uint64_t rows = 0;
    std::string_view lastRow;
    std::vector<std::string_view> skipped; ///< comments, and lines of nothing but separators
};

std::vector<Piece> cutIntoPieces(std::string_view text)
{
    std::vector<Piece> pieces;
    while (!text.empty()) {
        std::string_view rest = text.substr(std::min<std::size_t>(text.size(), 1 << 20));
        takeLine(rest);
        pieces.push_back({text.substr(0, text.size() - rest.size())});
        text = rest;
    }
    forEachChunk(pieces.size(), 1, [&pieces](std::uint64_t index, std::uint64_t) {
        Piece piece{pieces[index].text};
        for (std::string_view rest = piece.text; !rest.empty();) {
            const std::string_view line = takeLine(rest);
            if (!isEmptyRow(withoutComment(line))) {
                ++piece.rows;
                piece.lastRow = line;
            } else if (!line.empty()) {
                piece.skipped.push_back(line);
            }
        }
        pieces[index] = std::move(piece);
    });
    for (std::size_t i = 1; i < pieces.size(); ++i)
        pieces[i].firstRow = pieces[i - 1].firstRow + pieces[i - 1].rows;
    return pieces;
}

/// The usual case, quickly, and rounding only once.
bool storePlainCell(std::string_view cell, char decimalMark, Scalar scalar, std::byte* to)
{
    if (decimalMark != '.' && cell.find('.') != std::string_view::npos)
        return false;
    return scalar != Scalar::Half && scalar != Scalar::Bool && withNativeType(scalar, [&]<typename T>(T value) {
               const auto [stop, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
               storeAs(value, to);
               return error == std::errc() && stop == cell.data() + cell.size();
           });
}

Result<> storeCell(std::string_view cell, char decimalMark, Scalar scalar, std::byte* to)
{
    if (const auto number = parseCell(cell, decimalMark))
        return storeScalar(scalar, *number, to);
    if (cell.empty())
        return fail("a value is missing; write nan, or a number");
    if (parseCell(cell, decimalMark == '.' ? ',' : '.'))
        return fail("{} does not use '{}' for decimals, as the numbers before it do", quoteCell(cell), decimalMark);
    return fail("{} is not a number{}", quoteCell(cell),
                kindOfCell(cell) == CellKind::Error ? "; write the value, or nan if there is none" : "");
}

bool isLabel(std::string_view cell)
{
    const CellKind kind = kindOfCell(cell);
    return kind == CellKind::Word || (kind == CellKind::Damaged && cell.starts_with('#'));
}

class TableReader {
public:
    TableReader(std::string_view text, TableDialect dialect)
        : m_text(text), m_dialect(std::move(dialect)), m_pieces(cutIntoPieces(m_dialect.rows))
    {
    }

    std::uint64_t rowCount() const { return m_pieces.back().firstRow + m_pieces.back().rows; }

    bool fits(const DataRequest& request) { return chooseCells(request).has_value(); }

    Result<Array> read(const DataRequest& request)
    {
        const Result<Shape> shape = chooseCells(request);
        // A declared shape that fits settles which lines are rows.
        if (!request.shape || !shape) {
            CLYDE_TRY(checkSkippedLines());
            CLYDE_TRY(checkLastRow());
        }
        // A row of another length explains a wrong count better than the count does.
        if (!shape || rowCount() * m_dialect.width > m_text.size()) {
            CLYDE_TRY(forEachRow([](std::uint64_t, std::span<const std::string_view>) { return Result<>(); }));
            CLYDE_TRY(Result<Shape>(shape));
        }
        const Array array = CLYDE_TRY(allocateArray(request.type, *shape));
        const std::vector<Column> columns = columnsOf(array.type);
        CLYDE_TRY(forEachRow([&](std::uint64_t row, std::span<const std::string_view> cells) -> Result<> {
            const std::uint64_t first = row * m_cells.size();
            const std::uint64_t index = columns.size() == 1 ? first : first / columns.size();
            std::byte* element = array.stored.data() + index * array.type.size;
            std::size_t column = first - index * columns.size();
            for (const std::size_t cell : m_cells) {
                const Scalar scalar = columns[column].scalar;
                std::byte* to = element + columns[column].offset;
                if (!storePlainCell(cells[cell], m_dialect.decimalMark, scalar, to))
                    if (const Result<> stored = storeCell(cells[cell], m_dialect.decimalMark, scalar, to); !stored)
                        return cells.size() == 1 ? stored : fail("in column {}, {}", cell + 1, stored.error().message);
                if (++column == columns.size()) {
                    column = 0;
                    element += array.type.size;
                }
            }
            return {};
        }));
        return array;
    }

private:
    Result<Shape> chooseCells(const DataRequest& request)
    {
        const std::size_t skipped = m_dialect.emptyCells + m_dialect.indexCells;
        m_cells.resize(m_dialect.width - skipped);
        std::iota(m_cells.begin(), m_cells.end(), skipped);
        const std::size_t columns = columnsOf(request.type).size();
        if ((m_dialect.headers.empty() && !m_dialect.mayStartWithHeader) || m_cells.size() == 1)
            return fitCells(request);
        if (columns > 1 && !m_dialect.headers.empty()) {
            const auto places = placesByName(request.type);
            if (!places && (request.type.isStruct() || m_cells.size() == columns))
                return tl::unexpected(places.error());
            if (places) {
                m_cells = *places;
                for (std::size_t& cell : m_cells)
                    cell += skipped;
                return fitCells(request);
            }
        }
        leaveOutLabels();
        return fitCells(request);
    }

    Result<Shape> fitCells(const DataRequest& request) const
    {
        const bool flat = rowCount() == 1 || m_cells.size() == 1;
        return fitScalars(flat ? Shape{rowCount() * m_cells.size()} : Shape{rowCount(), m_cells.size()}, request);
    }

    /// A row of units or a title can only match by position, so a header that says more than that is the real one.
    Result<std::vector<std::size_t>> placesByName(const ElementType& type) const
    {
        for (const auto& header : m_dialect.headers)
            if (auto places = matchColumns(header, type);
                places && (places->size() < header.size() || !std::ranges::is_sorted(*places)))
                return places;
        return matchColumns(m_dialect.headers[0], type);
    }

    /// Columns that hold a word in every row, such as names, beside columns that do not.
    void leaveOutLabels()
    {
        std::vector<std::size_t> labels = m_cells;
        CellSplitter splitter(m_dialect.separator);
        for (std::string_view rest = m_dialect.rows; !rest.empty() && !labels.empty();) {
            const auto cells = splitter.split(withoutComment(takeLine(rest)));
            std::erase_if(labels, [&](std::size_t cell) { return cell < cells.size() && !isLabel(cells[cell]); });
        }
        if (rowCount() > 1 && labels.size() < m_cells.size())
            std::erase_if(m_cells, [&](std::size_t cell) { return std::ranges::binary_search(labels, cell); });
    }

    std::string_view lastRow() const
    {
        return std::find_if(m_pieces.rbegin(), m_pieces.rend(), [](const Piece& piece) { return piece.rows > 0; })
            ->lastRow;
    }

    Result<> checkLastRow() const
    {
        CellSplitter splitter(m_dialect.separator);
        const auto cells = splitter.split(withoutComment(lastRow()));
        if (rowCount() < 3 || std::ranges::none_of(cells, saysSummary))
            return {};
        return failAt(lineOf(m_text, lastRow()),
                      "this row may sum up the others; delete it, or declare a shape with {} to keep it",
                      formatCount(rowCount(), "row"));
    }

    /// Refuses a line that was skipped but may be a row.
    Result<> checkSkippedLines() const
    {
        CellSplitter splitter(m_dialect.separator);
        const char* last = lastRow().data();
        const auto first = splitter.split(m_dialect.firstRow);
        const bool startsWithLabel = !first.empty() && isLabel(first[0]);
        // A spreadsheet may have empty rows around its table. pandas writes the same for a row of NaN.
        const bool mayBeOfPandas = !startsWithLabel && m_dialect.emptyCells + m_dialect.indexCells == 0 &&
                                   numberStyleOf(m_dialect.rows, splitter) == NumberStyle::Decimals;
        for (const Piece& piece : m_pieces) {
            for (const std::string_view line : piece.skipped) {
                const bool hasBegun = m_dialect.belowHeader || line.data() > m_dialect.firstRow.data();
                if (line.find('#') != std::string_view::npos) {
                    if (hasBegun && mayBeRow(splitter.split(line), startsWithLabel))
                        return failAt(lineOf(m_text, line),
                                      "{} may be a comment or a row; put a space after the '#' of a comment, or "
                                      "correct the row",
                                      quoteCell(line));
                } else if (m_dialect.separator != ' ' && line.find(m_dialect.separator) != std::string_view::npos &&
                           ((hasBegun && line.data() < last) || mayBeOfPandas)) {
                    return failAt(lineOf(m_text, line), "this row has only empty cells, which may be missing values; "
                                                        "write nan in each, or delete the line");
                }
            }
        }
        return {};
    }

    /// Whether a comment has the cells of a row, with a label or an error value in the first.
    bool mayBeRow(std::span<const std::string_view> cells, bool startsWithLabel) const
    {
        if (cells.size() != m_dialect.width || cells[0].size() < 2 || !cells[0].starts_with('#') || cells[0][1] == ' ')
            return false;
        const auto holds = [cells](CellKind kind) { return std::ranges::count(cells, kind, kindOfCell); };
        if (holds(CellKind::Error) == std::ssize(cells))
            return true;
        return holds(CellKind::Number) > 0 &&
               (startsWithLabel || (!hasLowerCase(cells[0]) && kindOfCell(cells[0].substr(1)) != CellKind::Number));
    }

    template <typename Visit>
    Result<> forEachRow(const Visit& visit) const
    {
        return tryEachChunk(m_pieces.size(), 1, [&](std::uint64_t index, std::uint64_t) -> Result<> {
            CellSplitter splitter(m_dialect.separator);
            std::uint64_t row = m_pieces[index].firstRow;
            for (std::string_view rest = m_pieces[index].text; !rest.empty();) {
                const std::string_view line = withoutComment(takeLine(rest));
                if (isEmptyRow(line))
                    continue;
                const auto cells = splitter.split(line);
                if (const Result<> fits = checkRow(row, cells); !fits)
                    return locatedAt(lineOf(m_text, line), fits);
                if (const Result<> visited = visit(row++, cells); !visited)
                    return locatedAt(lineOf(m_text, line), visited);
            }
            return {};
        });
    }

    Result<> checkRow(std::uint64_t row, std::span<const std::string_view> cells) const
    {
        if (cells.empty())
            return fail("a value is missing; write nan, or a number");
        if (cells.size() != m_dialect.width)
            return fail("this row has {}, but the first row of numbers, on line {}, has {}",
                        formatCount(cells.size(), "value"), lineOf(m_text, m_dialect.firstRow).line, m_dialect.width);
        for (std::size_t i = 0; i < m_dialect.emptyCells; ++i)
            if (!cells[i].empty())
                return fail("column {} has a value here, but none on line {}", i + 1,
                            lineOf(m_text, m_dialect.firstRow).line);
        for (std::size_t i = m_dialect.emptyCells; i < m_dialect.emptyCells + m_dialect.indexCells; ++i) {
            const auto index = parseCell(cells[i], m_dialect.decimalMark);
            if (index &&
                (m_dialect.indexMustCount ? *index != Number(row) && *index != Number(row + 1) : !index->isInteger()))
                return fail(
                    "column {} has no name, so it may hold data or the numbers of the rows; name it or remove it",
                    i + 1);
        }
        return {};
    }

    std::string_view m_text;
    TableDialect m_dialect;
    std::vector<Piece> m_pieces;
    std::vector<std::size_t> m_cells; ///< of each row, in the order that they are stored
};

/// One column of decimal commas shows no semicolon, and so looks like two columns of integers.
Result<bool> isColumnOfDecimalCommas(std::string_view text, const TableDialect& dialect, const DataRequest& request)
{
    const ElementType& type = request.type;
    if (dialect.separator != ',' || dialect.width > 2 || (dialect.width == 2 && !dialect.headers.empty()) ||
        type.isStruct() || type.width > 1 || !isFloating(type.scalar) ||
        dialect.rows.find(',') == std::string_view::npos)
        return false;
    std::uint64_t rows = 0;
    std::string_view suspect;
    for (std::string_view rest = dialect.rows; !rest.empty();) {
        const std::string_view line = withoutComment(takeLine(rest));
        if (isEmptyRow(line))
            continue;
        if (line.find_first_of(".\"") != std::string_view::npos || !parseCell(trimmed(line), ','))
            return false;
        ++rows;
        const std::size_t zero = line.find(",0");
        const bool leadingZero = zero != std::string_view::npos && zero + 2 < trimmed(line).size();
        if (suspect.empty() && line.find(',') != std::string_view::npos && (leadingZero || dialect.belowOneHeading))
            suspect = line;
    }
    if (request.shape)
        return Array{.shape = *request.shape}.count() == rows;
    if (suspect.empty())
        return false;
    return failAt(lineOf(text, suspect),
                  "{} may be one number with a decimal comma, or two; declare shape = [{}] or [{}, 2]",
                  quoteCell(suspect), rows, rows);
}

} // namespace

Result<Array> readTable(std::string_view text, bool tabbed, const DataRequest& request)
{
    text = withoutBom(text);
    if (text.substr(0, 4096).find('\0') != std::string_view::npos)
        return fail("it is not UTF-8 text; save it as CSV in UTF-8");
    TableDialect dialect = CLYDE_TRY(findDialect(text, findSeparator(text, tabbed ? '\t' : ',')));
    if (CLYDE_TRY(isColumnOfDecimalCommas(text, dialect, request)))
        dialect = CLYDE_TRY(findDialect(text, ';'));
    if (dialect.mayStartWithHeader) {
        TableReader below(text, CLYDE_TRY(findDialect(text, dialect.separator, true)));
        if (!request.shape)
            return failAt(lineOf(text, dialect.firstRow),
                          "{} may be a header or the first row; declare a shape with {} if it is a header, or with {} "
                          "if not",
                          quoteCell(dialect.firstRow), formatCount(below.rowCount(), "row"),
                          formatCount(below.rowCount() + 1));
        if (below.fits(request))
            return below.read(request);
    }
    return TableReader(text, std::move(dialect)).read(request);
}

Result<> writeTable(const Array& array, char separator, const ByteSink& sink)
{
    const std::vector<Column> columns = columnsOf(array.type);
    const bool named = !columns[0].name.empty();
    std::string text = named && separator == ' ' ? "# " : "";
    for (std::size_t i = 0; named && i < columns.size(); ++i)
        text += columns[i].name + (i + 1 < columns.size() ? separator : '\n');
    const std::uint64_t perRow = named || array.shape.size() == 1 ? 1 : array.shape.back();
    std::vector<std::byte> scratch;
    const std::uint64_t step = blockSizeOf(array.type);
    for (std::uint64_t at = 0; at < array.count(); at += step) {
        const std::uint64_t count = std::min(step, array.count() - at);
        const std::byte* element = array.read(at, count, scratch).data();
        for (std::uint64_t i = at; i < at + count; ++i, element += array.type.size) {
            for (const Column& column : columns)
                (text += formatScalar(column.scalar, loadScalar(column.scalar, element + column.offset))) += separator;
            if ((i + 1) % perRow == 0)
                text.back() = '\n';
        }
        if (at == 0 && findDialect(text, separator).value_or(TableDialect()).mayStartWithHeader)
            sink("+"); // no header has a sign
        sink(text);
        text.clear();
    }
    return {};
}

} // namespace clyde
