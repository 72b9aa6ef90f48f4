#pragma once

// Lines, cells and numbers of delimited text.

#include "base/number.h"

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clyde {

/// Removes the first line from `text` and returns it, without its line end.
std::string_view takeLine(std::string_view& text);

/// The line without its `#` comment. A spreadsheet's "#N/A" is no comment, and nor is the "#3" of "Run #3".
std::string_view withoutComment(std::string_view line);

/// Whether a line without a comment has nothing but separators.
bool isEmptyRow(std::string_view line);

class CellSplitter {
public:
    /// A space stands for any run of spaces and tabs.
    explicit CellSplitter(char separator) : m_separator(separator) {}

    char separator() const { return m_separator; }
    /// Unquoted and trimmed, without empty cells at the end. Valid until the next call.
    std::span<const std::string_view> split(std::string_view line);

private:
    void splitQuoted(std::string_view line);

    char m_separator;
    std::vector<std::string_view> m_cells;
    std::deque<std::string> m_unquoted;
};

/// Reads a number that has `decimalMark`, '.' or ',', and perhaps groups of three digits; or TRUE or FALSE.
std::optional<Number> parseCell(std::string_view cell, char decimalMark);

enum class CellKind {
    Empty,
    Number,  ///< with either decimal mark
    Error,   ///< what a program writes for a value that it lacks: "#DIV/0!", "Err:502", "*****", "n/a"
    Damaged, ///< more like a mistyped or missing number than like a heading: "1.5x", "-", "null"
    Word,
};
CellKind kindOfCell(std::string_view cell);

/// pandas heads its index with a blank, which becomes "Unnamed: 0" once it has read and written the file again.
bool namesIndex(std::string_view heading);
/// Whether a word could stand for a missing value, though it could also be a heading.
bool saysMissing(std::string_view word);
/// Whether a label is that of a row of totals or means.
bool saysSummary(std::string_view label);

bool hasLowerCase(std::string_view text);

} // namespace clyde
