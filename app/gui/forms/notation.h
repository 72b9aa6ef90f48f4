#pragma once

#include <string>
#include <string_view>

namespace clyde {

/// The TOML for what was typed; empty for nothing. A list's commas may be spreadsheet tabs or line ends too.
std::string expressionNotation(std::string_view typed);
std::string stringNotation(std::string_view typed);
std::string listNotation(std::string_view typed);
/// A list only if there are several values.
std::string valueNotation(std::string_view typed);
/// As listNotation(), and "16 x 16" is two sizes.
std::string sizesNotation(std::string_view typed);

} // namespace clyde
