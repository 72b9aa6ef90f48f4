#pragma once

#include "source/c_tokens.h"

#include <deque>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace clyde {

/// One use of a macro.
struct MacroUse {
    std::string_view name;  ///< a view of where this use was written
    const MacroUse* parent; ///< the use whose body held that name, or null
};

/// A token whose text is a view of where it was written.
struct ExpandedToken : Token {
    const MacroUse* from = nullptr; ///< the use whose body held it, or null
    bool isFinal = false;           ///< names a macro, but came out of that macro
};

using ExpandedTokens = std::vector<ExpandedToken>;

/// C's macro replacement. Tokens that it returns are valid while it and the texts that it was given live.
class MacroExpander {
public:
    MacroExpander() = default;
    MacroExpander(MacroExpander&&) = default; // a copy would point into the original

    /// `definition` is what follows "#define".
    void define(std::span<const Token> definition);
    void undefine(std::string_view name) { m_macros.erase(name); }
    bool isDefined(std::string_view name) const { return m_macros.contains(name); }

    /// Takes one token off `input`, or a macro with its arguments, and appends what that stands for to `output`.
    void expandNext(std::span<const Token>& input, ExpandedTokens& output);
    /// Tokens of text that has no other home.
    std::vector<Token> keep(std::string text);
    /// Whether the macros were too many or too deep, so that the output is incomplete.
    bool isExhausted() const { return m_budget < 0; }

private:
    struct Macro {
        bool takesArguments = false;
        bool isVariadic = false;
        std::vector<std::string_view> parameters;
        std::vector<Token> body;
        bool isActive = false;
    };
    class Reader;

    void expandFrom(Reader& reader, ExpandedTokens& output);
    ExpandedTokens expandArgument(const ExpandedTokens& argument);
    ExpandedTokens substitute(const Macro& macro, const std::vector<ExpandedTokens>& arguments, const MacroUse* use);
    void paste(ExpandedTokens& left, std::span<const ExpandedToken> right, const MacroUse* use);

    std::unordered_map<std::string_view, Macro> m_macros;
    std::deque<MacroUse> m_uses;
    std::deque<std::string> m_texts;
    std::ptrdiff_t m_budget = 2'000'000; ///< tokens that macros may still produce
    int m_depth = 0;
};

} // namespace clyde
