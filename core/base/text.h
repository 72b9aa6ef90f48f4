#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clyde {

std::string_view withoutBom(std::string_view text);
std::string_view trimmed(std::string_view text);
/// Lower-cases ASCII letters only.
std::string lowerCase(std::string_view text);
std::string replaceAll(std::string_view text, std::string_view from, std::string_view to);
bool isAmong(std::string_view word, std::initializer_list<std::string_view> choices);

/// Characters in UTF-8 text. A byte that is not part of a valid sequence counts as one.
std::size_t characterCount(std::string_view text);
/// The bytes that the first `characters` characters take, counted as characterCount() does.
std::size_t byteCount(std::string_view text, std::size_t characters);

/// The candidate that `word` is most likely a misspelling of, if any is close.
std::optional<std::string> nearestName(std::string_view word, std::span<const std::string> candidates);

/// Converts between byte offsets and lines of a text that outlives it. Lines end at LF, CRLF or CR.
class LineIndex {
public:
    explicit LineIndex(std::string_view text);

    int lineCount() const { return static_cast<int>(m_starts.size()); }
    /// Line `number`, from 1, without its line end; empty if there is none.
    std::string_view line(int number) const;
    int lineAt(std::size_t offset) const;
    /// The column of `offset` in characters, from 1.
    int columnAt(std::size_t offset) const;
    /// The offset of a line and a character column, clamped to that line.
    std::size_t offsetOf(int line, int column) const;

private:
    std::string_view m_text;
    std::vector<std::size_t> m_starts;
};

} // namespace clyde
