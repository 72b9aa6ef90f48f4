#pragma once

#include "diagnostics/macro_expander.h"
#include "source/program_source.h"

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace clyde::drafting {

/// Tokens whose operators are whole, such as "<<=".
using Words = std::vector<std::string_view>;

struct Function {
    Words parameters;         ///< their names
    Words body;               ///< with its braces
    std::size_t position = 0; ///< grows along the text
};

/// A rough view of a program that outlives it: macros are expanded, and an #if whose condition is more than a
/// number takes its first branch.
struct Outline {
    MacroExpander macros; ///< owns the words that macros made
    std::map<std::string_view, Function> functions;
    std::map<std::string_view, Words> constants; ///< the initialisers of names at file scope
};

Outline outlineOf(const ProgramSource& program);

/// The index of the bracket that closes `words[open]`, or the size of `words`.
std::size_t closingBracket(const Words& words, std::size_t open);

} // namespace clyde::drafting
