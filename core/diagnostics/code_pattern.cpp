#include "diagnostics/code_pattern.h"

#include <fmt/format.h>

namespace clyde {
namespace {

/// Tokens on either side of the mark that a pattern can see.
constexpr std::ptrdiff_t patternReach = 60;

class CodeMatcher {
public:
    CodeMatcher(std::span<const Token> tokens, const Token* mark, Captures& captures)
        : m_tokens(tokens), m_mark(mark), m_captures(captures)
    {
    }

    std::optional<std::string_view> find(std::string_view pattern)
    {
        for (std::size_t start = 0; start < m_tokens.size(); ++start) {
            m_first = start;
            m_end.reset();
            if (!match(pattern, start))
                continue;
            if (m_first < *m_end)
                return textOf(m_tokens.subspan(m_first, *m_end - m_first));
            return m_first < m_tokens.size() ? m_tokens[m_first].text.substr(0, 0)
                                             : m_tokens.back().text.substr(m_tokens.back().text.size());
        }
        return std::nullopt;
    }

private:
    bool match(std::string_view pattern, std::size_t at)
    {
        if (pattern.empty()) {
            m_end = m_end.value_or(at);
            return true;
        }
        const std::string_view word = pattern.substr(0, pattern.find(' '));
        const std::string_view rest = pattern.substr(std::min(word.size() + 1, pattern.size()));
        if (word == "[[")
            m_first = at;
        if (word == "]]")
            m_end = at;
        if (word == "[[" || word == "]]")
            return match(rest, at);
        if (at == m_tokens.size())
            return false;
        if (word == "^")
            return &m_tokens[at] == m_mark && match(rest, at);
        if (word.ends_with("...>"))
            return matchRun(word.substr(1, word.size() - 5), rest, at);
        if (word.starts_with('<') && word.ends_with('>'))
            return capture(word.substr(1, word.size() - 2), m_tokens[at].text, rest, at + 1);
        return fmt::format("|{}|", word).find(fmt::format("|{}|", m_tokens[at].text)) != std::string::npos &&
               match(rest, at + 1);
    }

    bool matchRun(std::string_view name, std::string_view rest, std::size_t start)
    {
        for (std::size_t end = start; end < m_tokens.size() && m_tokens[end].text.find_first_of(";,)]}") != 0;) {
            end = closingBracket(m_tokens, end) + 1;
            if (end <= m_tokens.size() && capture(name, textOf(m_tokens.subspan(start, end - start)), rest, end))
                return true;
        }
        return false;
    }

    bool capture(std::string_view name, std::string_view text, std::string_view rest, std::size_t next)
    {
        const auto [entry, isNew] = m_captures.emplace(name, text);
        if (entry->second == text && match(rest, next))
            return true;
        if (isNew)
            m_captures.erase(entry);
        return false;
    }

    std::span<const Token> m_tokens;
    const Token* m_mark;
    Captures& m_captures;
    std::size_t m_first = 0;
    std::optional<std::size_t> m_end;
};

} // namespace

std::optional<std::string_view> matchCode(std::string_view pattern, const IndexedFile& file, const SourceLocation& at,
                                          Captures& captures)
{
    const auto line = file.tokensOnLine(at.line);
    if (line.empty())
        return std::nullopt;
    const Token* mark = file.tokens().data() + file.tokenIndexAt(at);
    const std::ptrdiff_t position = std::clamp<std::ptrdiff_t>(mark - line.data(), 0, std::ssize(line));
    const std::span near(line.begin() + std::max<std::ptrdiff_t>(position - patternReach, 0),
                         line.begin() + std::min(position + patternReach, std::ssize(line)));
    return CodeMatcher(near, mark, captures).find(pattern);
}

} // namespace clyde
