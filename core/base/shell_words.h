#pragma once

#include "base/result.h"

#include <string>
#include <vector>

namespace clyde {

/// Splits at blanks, minding quotes and backslashes. It expands nothing. An error calls the text `what`, a plural.
Result<std::vector<std::string>> splitLikeShell(std::string_view text, std::string_view what);

/// Text that a shell reads as this one word.
std::string quoteForShell(std::string_view word);

} // namespace clyde
