#include "base/wildcard.h"

namespace clyde {
namespace {

bool isWildcard(char c)
{
    return c == '*' || c == '<';
}

/// Takes the text before the next wildcard off the front of `pattern`.
std::string_view takeLiteral(std::string_view& pattern)
{
    const auto end = std::ranges::find_if(pattern, [](char c) { return isWildcard(c); });
    const std::string_view literal(pattern.begin(), end);
    pattern.remove_prefix(literal.size());
    return literal;
}

} // namespace

std::optional<Captures> matchWildcards(std::string_view pattern, std::string_view text)
{
    // Most patterns fail at their first letter, so the head is not measured first.
    for (; !pattern.empty() && !isWildcard(pattern[0]); pattern.remove_prefix(1), text.remove_prefix(1))
        if (!text.starts_with(pattern[0]))
            return std::nullopt;

    Captures captures;
    while (!pattern.empty()) {
        const std::string_view name = pattern[0] == '<' ? pattern.substr(1, pattern.find('>') - 1) : "";
        pattern.remove_prefix(name.empty() ? 1 : name.size() + 2);
        const std::string_view literal = takeLiteral(pattern);
        if (pattern.empty() && !text.ends_with(literal))
            return std::nullopt;
        const std::size_t at = pattern.empty() ? text.size() - literal.size() : text.find(literal);
        if (at == std::string_view::npos)
            return std::nullopt;
        if (!name.empty())
            captures.emplace(name, text.substr(0, at));
        text.remove_prefix(at + literal.size());
    }
    return text.empty() ? std::optional(captures) : std::nullopt;
}

std::string fillCaptures(std::string_view text, const Captures& captures)
{
    std::string result;
    for (std::size_t open = 0; (open = text.find('<')) != std::string_view::npos;) {
        const std::size_t close = text.find('>', open);
        const auto found = close == text.npos ? captures.end() : captures.find(text.substr(open + 1, close - open - 1));
        result.append(text.substr(0, open)).append(found == captures.end() ? "<" : found->second);
        text.remove_prefix((found == captures.end() ? open : close) + 1);
    }
    return result.append(text);
}

} // namespace clyde
