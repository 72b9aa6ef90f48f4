#pragma once

// How a submission is kept from reading files. No analysis decides what is an #include: the words by which a compiler
// reaches a file are respelled wherever they stand, and macros give them back to ordinary code. The name of a
// directive is never a macro, so no directive can have them.

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace clyde {

struct ConfinedText {
    std::string text; ///< every character has its old line and column
    /// Those that look like an #include or assembly, so that an error there can be explained.
    std::set<int> forbiddenLines;
};

/// An #include stays as it is only where it plainly names one of `headerNames`.
ConfinedText confine(std::string_view text, const std::vector<std::string>& headerNames);

/// A source that includes a confined text as `fileName`. It takes away what token pasting could still reach:
/// `asm`, `_Pragma` and `__has_include`.
std::string confiningSource(std::string_view fileName);

} // namespace clyde
