#pragma once

#include "base/result.h"

#include <string>
#include <vector>

namespace clyde {

enum class Quoting {
    Shell,   ///< both kinds of quote group and vanish, and a backslash protects any character
    Options, ///< as Shell, but a character constant after '=' stays whole: -DC='a'
    Driver,  ///< as clBuildProgram: single quotes stay, and a backslash protects only a blank or a double quote
};

struct SplitWord {
    std::string text;
    std::size_t start = 0; ///< the offsets of its spelling, quotes included
    std::size_t end = 0;
};

/// Splits at blanks, minding quotes and backslashes. It expands nothing. An error calls the text `what`, a plural.
Result<std::vector<SplitWord>> splitWords(std::string_view text, std::string_view what, Quoting quoting);
Result<std::vector<std::string>> splitLikeShell(std::string_view text, std::string_view what);

/// Text that a shell reads as this one word.
std::string quoteForShell(std::string_view word);

} // namespace clyde
