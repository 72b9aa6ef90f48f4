#pragma once

#include "source/host_tokens.h"

namespace clyde {

/// The strings that a host file builds from its literals.
struct HostStrings {
    /// Literals that stand side by side, or an operand that is no literal and so is all unknown.
    std::vector<HostString> pieces;
    /// For each variable and expression that has a literal, the pieces that it joins.
    std::vector<std::vector<std::size_t>> joins;
    bool isAllStrings = false; ///< the file holds nothing else, as one that is meant for C++'s #include
    bool isOpenCl = false;     ///< a kernel stands outside the strings
    bool hasMain = false;
};

/// Follows `+`, `+=`, `<<`, lists of lines and variables, in the order of the text. It runs nothing.
HostStrings findHostStrings(std::string_view text, HostSyntax syntax);

/// Whether the word at `index` makes a function a kernel. `Tokens` is a list of things that have a `text`.
template <typename Tokens>
bool marksKernel(const Tokens& tokens, std::size_t index)
{
    const auto at = [&tokens](std::size_t i) { return i < tokens.size() ? tokens[i].text : std::string_view(); };
    return (at(index) == "kernel" || at(index) == "__kernel" || at(index) == "KERNEL") &&
           (at(index + 1) == "void" || at(index + 1) == "__attribute__" ||
            (at(index - 1) == "void" && at(index + 1) != "(" && at(index + 2) == "("));
}

} // namespace clyde
