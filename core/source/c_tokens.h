#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace clyde {

/// A piece of OpenCL C text that outlives it.
struct Token {
    enum class Kind { Identifier, Number, Literal, Punctuation };

    Kind kind;
    std::string_view text; ///< punctuation is always one character; a literal keeps its quotes
    std::size_t offset;
    bool startsLine;  ///< first on its logical line
    bool inDirective; ///< on a logical line that starts with '#'
};

/// Splits OpenCL C into tokens without preprocessing it. Comments and line continuations are dropped.
std::vector<Token> tokenize(std::string_view text);

/// The size of the blank, comment or continuation that `rest` starts with, short of any line end.
std::size_t ignoredSize(std::string_view rest);

bool isIdentifier(std::string_view text);

} // namespace clyde
