#pragma once

#include <algorithm>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace clyde {

using Captures = std::map<std::string, std::string, std::less<>>;

/// Matches all of `text`. In `pattern`, `*` stands for any text, and `<name>` for any text that is then captured.
/// Each takes as little as it can, and the time is linear.
std::optional<Captures> matchWildcards(std::string_view pattern, std::string_view text);

/// The captures of the first of `patterns` that matches.
template <typename Patterns = std::initializer_list<std::string_view>>
std::optional<Captures> matchAny(const Patterns& patterns, std::string_view text)
{
    for (const std::string_view pattern : patterns)
        if (auto captures = matchWildcards(pattern, text))
            return captures;
    return std::nullopt;
}

/// `text` with each `<name>` that was captured filled in.
std::string fillCaptures(std::string_view text, const Captures& captures);

} // namespace clyde
