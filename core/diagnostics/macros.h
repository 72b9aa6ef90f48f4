#pragma once

#include "diagnostics/functions.h"
#include "diagnostics/program_index.h"

#include <deque>

namespace clyde {

/// A #define as it is written.
struct Macro {
    std::string_view name;
    bool takesArguments = false;
    bool isVariadic = false;
    std::vector<std::string_view> parameters;
    Tokens body;
};

/// A program's defines, and every #define in its files whatever the conditions.
class WrittenMacros {
public:
    explicit WrittenMacros(ProgramIndex& index);
    WrittenMacros(const WrittenMacros&) = delete; // a copy would point into the original

    const std::vector<Macro>& all() const { return m_macros; }

private:
    void add(Tokens definition);

    std::deque<std::string> m_texts;
    std::deque<std::vector<Token>> m_tokens;
    std::vector<Macro> m_macros;
};

} // namespace clyde
