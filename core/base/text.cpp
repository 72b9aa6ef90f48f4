#include "base/text.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace clyde {
namespace {

std::size_t firstCharacterSize(std::string_view text)
{
    const auto size = static_cast<std::size_t>(std::countl_one(static_cast<unsigned char>(text.front())));
    const bool valid = size >= 2 && size <= 4 && size <= text.size() &&
                       std::ranges::all_of(text.substr(1, size - 1), [](char byte) { return (byte & 0xC0) == 0x80; });
    if (!valid)
        return 1;
    // Overlong forms, surrogates and values past U+10FFFF are not UTF-8 either.
    const std::string_view start = text.substr(0, 2);
    const auto within = [&](std::string_view low, std::string_view high) { return start >= low && start <= high; };
    const bool isCodePoint = within("\xC2\x80", "\xDF\xBF") || within("\xE0\xA0", "\xED\x9F") ||
                             within("\xEE\x80", "\xEF\xBF") || within("\xF0\x90", "\xF4\x8F");
    return isCodePoint ? size : 1;
}

/// Edit distance in which swapping two neighbours costs one.
std::size_t editDistance(std::string_view a, std::string_view b)
{
    std::vector<std::size_t> twoBack(b.size() + 1), previous(b.size() + 1), current(b.size() + 1);
    std::iota(current.begin(), current.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        std::swap(twoBack, previous);
        std::swap(previous, current);
        current[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            current[j] = std::min({previous[j] + 1, current[j - 1] + 1, previous[j - 1] + (a[i - 1] != b[j - 1])});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                current[j] = std::min(current[j], twoBack[j - 2] + 1);
        }
    }
    return current.back();
}

} // namespace

std::string_view withoutBom(std::string_view text)
{
    return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

std::string_view trimmed(std::string_view text)
{
    constexpr std::string_view blanks = " \t\r\n";
    const std::size_t first = text.find_first_not_of(blanks);
    return first == std::string_view::npos ? text.substr(0, 0)
                                           : text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lowerCase(std::string_view text)
{
    std::string result(text);
    for (char& c : result)
        if (c >= 'A' && c <= 'Z')
            c = static_cast<char>(c - 'A' + 'a');
    return result;
}

std::string replaceAll(std::string_view text, std::string_view from, std::string_view to)
{
    std::string result;
    for (std::size_t at = 0; !from.empty() && (at = text.find(from)) != std::string_view::npos;) {
        result.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    return result.append(text);
}

bool isAmong(std::string_view word, std::initializer_list<std::string_view> choices)
{
    return std::ranges::find(choices, word) != choices.end();
}

std::size_t characterCount(std::string_view text)
{
    std::size_t count = 0;
    for (; !text.empty(); ++count)
        text.remove_prefix(firstCharacterSize(text));
    return count;
}

std::size_t byteCount(std::string_view text, std::size_t characters)
{
    std::size_t bytes = 0;
    for (; characters > 0 && bytes < text.size(); --characters)
        bytes += firstCharacterSize(text.substr(bytes));
    return bytes;
}

std::optional<std::string> nearestName(std::string_view word, std::span<const std::string> candidates)
{
    constexpr std::size_t longestWord = 200; // comparing takes the square of this
    if (word.size() > longestWord)
        return std::nullopt;
    const std::string wanted = lowerCase(word);
    std::optional<std::string> nearest;
    std::size_t bound = (word.size() + 2) / 3 + 1;
    for (const std::string& candidate : candidates) {
        if (std::max(candidate.size(), word.size()) - std::min(candidate.size(), word.size()) >= bound)
            continue;
        const std::size_t distance = editDistance(wanted, lowerCase(candidate));
        if (distance < bound && distance < std::max(word.size(), candidate.size())) {
            bound = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

LineIndex::LineIndex(std::string_view text) : m_text(text), m_starts{0}
{
    for (std::size_t i = 0; i < text.size(); ++i)
        if (text[i] == '\n' || (text[i] == '\r' && text.substr(i + 1, 1) != "\n"))
            m_starts.push_back(i + 1);
}

std::string_view LineIndex::line(int number) const
{
    if (number < 1 || number > lineCount())
        return {};
    const std::size_t start = m_starts[number - 1];
    std::string_view line = m_text.substr(start, number < lineCount() ? m_starts[number] - start : m_text.npos);
    while (line.ends_with('\n') || line.ends_with('\r'))
        line.remove_suffix(1);
    return line;
}

int LineIndex::lineAt(std::size_t offset) const
{
    return static_cast<int>(std::ranges::upper_bound(m_starts, offset) - m_starts.begin());
}

int LineIndex::columnAt(std::size_t offset) const
{
    const std::size_t start = m_starts[lineAt(offset) - 1];
    return static_cast<int>(characterCount(m_text.substr(start, offset - start))) + 1;
}

std::size_t LineIndex::offsetOf(int line, int column) const
{
    if (line > lineCount())
        return m_text.size();
    line = std::max(line, 1);
    return m_starts[line - 1] + byteCount(this->line(line), std::max(column, 1) - 1);
}

} // namespace clyde
