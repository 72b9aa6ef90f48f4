#include "data/formats/table_cells.h"

#include "base/text.h"

#include <csv.h>

#include <algorithm>
#include <cctype>

namespace clyde {
namespace {

/// Spreadsheets translate their errors. All are in capitals, and all but "not available" end in '!' or '?'.
bool startsWithSpreadsheetError(std::string_view text)
{
    const std::string_view name = text.substr(1, text.find_first_of(" \t,;|\"") - 1);
    if (name.size() < 2 || hasLowerCase(name))
        return isAmong(lowerCase(name), {"n/a", "value!", "div/0!"}); // as people type them
    return name.ends_with('!') || name.ends_with('?') ||
           isAmong(name, {"N/A", "N/B", "N/D", "N/V", "NV", "I/T", "\u041d/\u0414", "\u0394/\u03a5", "YOK",
                          "HI\u00c1NYZIK", "NEDOSTUPN\u00dd", "NEN\u00cd_K_DISPOZICI", "GETTING_DATA"});
}

bool isErrorValue(std::string_view cell)
{
    const std::size_t colon = cell.find(':');
    const bool isCalcError = colon != std::string_view::npos && cell.size() == colon + 4 &&
                             (cell[colon + 1] == '5' || cell[colon + 1] == '7') &&
                             cell.find_first_not_of("0123456789", colon + 1) == std::string_view::npos;
    const bool isOverflow = cell.size() > 2 && cell.find_first_not_of(cell[0] == '#' ? '#' : '*') == std::string::npos;
    return isCalcError || isOverflow || (cell.starts_with('#') && startsWithSpreadsheetError(cell)) ||
           isAmong(lowerCase(cell), {"n/a", "<na>", "\\n"}) || cell.find("1.#") < 2; // Windows writes 1.#QNAN
}

bool isDamagedNumber(std::string_view cell)
{
    const std::string text = lowerCase(cell);
    if (isAmong(text, {"na", "n.a.", "null",   "none",   "-",      "--",      "?",    "??",     "???",  "*",
                       "**", ".",    "\u2013", "\u2014", "\u221e", "-\u221e", "wahr", "falsch", "vrai", "faux"}))
        return true;
    const std::size_t digit = text.find_first_of("0123456789");
    const bool startsAsNumber = digit != std::string::npos && text.find_first_not_of("+-.(<>~$\u20ac\u00a3") == digit;
    const auto letters = std::ranges::count_if(text, [](char c) { return c >= 'a' && c <= 'z'; });
    const bool wideDigit = text >= "\uff10" && text < "\uff1a";
    const auto isFraction = [](const std::string& word) { return !Number::parse(word).value_or(0).isInteger(); };
    return text.starts_with('#') || (startsAsNumber && letters < 4) || wideDigit ||
           isFraction(text.substr(0, text.find(' '))) || isFraction(text.substr(text.find(' ') + 1));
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
    if (mark == std::string_view::npos || (mark > 0 && line[mark - 1] != ' ' && line[mark - 1] != '\t') ||
        startsWithSpreadsheetError(line.substr(mark)))
        return line;
    const std::string_view before = trimmed(line.substr(0, mark));
    const bool numbersWord = !before.empty() && std::isalpha(static_cast<unsigned char>(before.back())) != 0 &&
                             line.find_first_of("0123456789,;|", mark) == mark + 1;
    return numbersWord ? line : line.substr(0, mark);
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
    if (const std::size_t exponent = text.find('d'); exponent != std::string::npos && text.find('x') > exponent)
        text[exponent] = 'e'; // as Fortran writes a double
    const std::size_t mark = text.find(decimalMark);
    std::string whole = text.substr(0, mark);
    if (!ungroup(whole, groupMark) || !ungroup(whole, '\'') || ((decimalMark == ',' || !plain) && !ungroup(whole, ' ')))
        return std::nullopt;
    return Number::parse(mark == std::string::npos ? whole : whole + '.' + text.substr(mark + 1));
}

CellKind kindOfCell(std::string_view cell)
{
    return cell.empty()                                   ? CellKind::Empty
           : parseCell(cell, '.') || parseCell(cell, ',') ? CellKind::Number
           : isErrorValue(cell)                           ? CellKind::Error
           : isDamagedNumber(cell)                        ? CellKind::Damaged
                                                          : CellKind::Word;
}

bool namesIndex(std::string_view heading)
{
    return heading.empty() || heading.starts_with("Unnamed: 0");
}

bool saysMissing(std::string_view word)
{
    return isAmong(lowerCase(word), {"missing", "unknown", "undefined", "invalid", "error", "err", "failed", "overflow",
                                     "nil", "nat", "nd", "n.d.", "n/d", "k.a.", "tbd"});
}

bool saysSummary(std::string_view label)
{
    return isAmong(lowerCase(label.substr(0, label.find(':'))),
                   {"total", "totals", "grand total", "sum", "all", "mean", "average", "summe", "gesamt", "somme",
                    "totale", "totaal", "suma"});
}

bool hasLowerCase(std::string_view text)
{
    return std::ranges::any_of(text, [](char c) { return c >= 'a' && c <= 'z'; });
}

} // namespace clyde
