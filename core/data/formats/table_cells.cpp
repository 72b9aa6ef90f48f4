#include "data/formats/table_cells.h"

#include "base/text.h"

#include <csv.h>

#include <algorithm>

namespace clyde {
namespace {

bool isSpreadsheetError(std::string_view text)
{
    return std::ranges::any_of(
        std::initializer_list<std::string_view>{"#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NULL!"},
        [text](std::string_view error) { return text.starts_with(error); });
}

/// Removes `mark` from between groups of three digits. False if it stands anywhere else.
bool ungroup(std::string& whole, char mark)
{
    const std::size_t first = whole.find(mark);
    if (first == std::string::npos)
        return true;
    const std::size_t start = whole.find_first_not_of("+-");
    if (first == start || first - start > 3 || whole[start] == '0' || (whole.size() - first) % 4 != 0)
        return false;
    for (std::size_t i = first; i < whole.size(); ++i)
        if ((whole[i] == mark) != ((i - first) % 4 == 0))
            return false;
    std::erase(whole, mark);
    return whole.find_first_not_of("0123456789", start) == std::string::npos;
}

} // namespace

std::string_view takeLine(std::string_view& text)
{
    const std::string_view line(text.begin(),
                                std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
    return line;
}

std::string_view withoutComment(std::string_view line)
{
    const std::size_t mark = line.find('#');
    if (mark == std::string_view::npos || isSpreadsheetError(line.substr(mark)))
        return line;
    return mark == 0 || line[mark - 1] == ' ' || line[mark - 1] == '\t' ? line.substr(0, mark) : line;
}

bool isEmptyRow(std::string_view line)
{
    // That is how a missing value is written in a table of one column.
    return line != "\"\"" && std::ranges::all_of(line, [](char c) {
               return c == ' ' || c == '\t' || c == ',' || c == ';' || c == '|' || c == '"' || c == '\x1a';
           });
}

std::span<const std::string_view> CellSplitter::split(std::string_view line)
{
    m_cells.clear();
    if (line.find('"') != std::string_view::npos) {
        splitQuoted(line);
    } else {
        const char other = m_separator == ' ' ? '\t' : m_separator;
        std::size_t start = 0;
        for (std::size_t i = 0; i <= line.size(); ++i) {
            if (i < line.size() && line[i] != m_separator && line[i] != other)
                continue;
            const std::string_view cell = line.substr(start, i - start);
            m_cells.push_back(!cell.empty() && cell.front() > ' ' && cell.back() > ' ' ? cell : trimmed(cell));
            start = i + 1;
        }
    }
    if (m_separator == ' ')
        std::erase(m_cells, std::string_view());
    while (!m_cells.empty() && m_cells.back().empty())
        m_cells.pop_back();
    return m_cells;
}

void CellSplitter::splitQuoted(std::string_view line)
{
    const auto addCell = [](void* text, std::size_t size, void* self) {
        auto& splitter = *static_cast<CellSplitter*>(self);
        splitter.m_cells.push_back(trimmed(splitter.m_unquoted.emplace_back(static_cast<const char*>(text), size)));
    };
    m_unquoted.clear();
    csv_parser parser{};
    csv_init(&parser, 0);
    csv_set_delim(&parser, static_cast<unsigned char>(m_separator));
    csv_parse(&parser, line.data(), line.size(), addCell, nullptr, this);
    csv_fini(&parser, addCell, nullptr, this);
    csv_free(&parser);
}

std::optional<Number> parseCell(std::string_view cell, char decimalMark)
{
    const char groupMark = decimalMark == '.' ? ',' : '.';
    if (cell.find(groupMark) == std::string_view::npos)
        if (const auto number = Number::parse(cell))
            return number;
    std::string text = lowerCase(cell);
    if (text == "true" || text == "false")
        return Number(text == "true" ? 1 : 0);
    const bool plain = std::ranges::none_of(text, [](unsigned char c) { return c > 127; });
    if (!plain)
        text = replaceAll(replaceAll(replaceAll(text, "\u2212", "-"), "\u00a0", " "), "\u202f", " ");
    text = trimmed(text);
    const std::size_t mark = text.find(decimalMark);
    std::string whole = text.substr(0, mark);
    if (!ungroup(whole, groupMark) || !ungroup(whole, '\'') || ((decimalMark == ',' || !plain) && !ungroup(whole, ' ')))
        return std::nullopt;
    return Number::parse(mark == std::string::npos ? whole : whole + '.' + text.substr(mark + 1));
}

} // namespace clyde
