#pragma once

#include "source/c_tokens.h"

#include <span>
#include <vector>

namespace clyde {

using Tokens = std::span<const Token>;

/// A declaration or definition of a function, as parts of the tokens that it was found in.
struct Function {
    const Token* name;
    Tokens head;       ///< all before the body or the ';'
    Tokens parameters; ///< between the brackets
    Tokens body;       ///< with its braces; empty for a declaration

    bool says(std::string_view word) const;
    bool isKernel() const { return says("kernel") || says("__kernel"); }
};

std::vector<Function> findFunctions(Tokens tokens);

/// Each line that starts with '#', with that.
std::vector<Tokens> directivesIn(Tokens tokens);

/// The items of a list, cut at the commas outside brackets.
std::vector<Tokens> splitAtCommas(Tokens list);

/// Whether a word can only begin a declaration.
bool isTypeWord(std::string_view word);

} // namespace clyde
