#pragma once

#include "diagnostics/macros.h"

#include <set>
#include <unordered_map>
#include <unordered_set>

namespace clyde {

/// Which names each function and macro mentions, in any branch of any #if. It is quick and holds for all defines, so
/// it answers "surely not". For "yes", ask clang.
class NameGraph {
public:
    /// Stands for the text that belongs to no one function, and so may matter to any.
    static constexpr std::string_view fileScope = "*";
    /// Is mentioned by a macro that pastes, and so may spell any name.
    static constexpr std::string_view pasting = "##";

    explicit NameGraph(ProgramIndex& index);

    const std::vector<Macro>& macros() const { return m_written.all(); }
    bool isMacro(std::string_view name) const { return m_macros.contains(name); }
    bool isFunction(std::string_view name) const { return m_functions.contains(name); }
    /// By a function or a macro.
    bool isMentioned(std::string_view name) const { return m_mentioned.contains(name); }
    /// `names`, and all that they lead to.
    std::set<std::string_view> reachedFrom(std::vector<std::string_view> names) const;
    bool mayRecurse() const;

private:
    std::string_view nameAfterMacros(const Function& function) const;
    void addMacro(const Macro& macro);
    void addFile(Tokens tokens, std::span<const Function> functions);
    bool canBePasted(std::string_view name) const;

    WrittenMacros m_written;
    std::unordered_map<std::string_view, std::vector<std::string_view>> m_mentions;
    std::unordered_map<std::string_view, std::string_view> m_macros; ///< each with the one word that it means, or ""
    std::unordered_set<std::string_view> m_functions;
    std::unordered_set<std::string_view> m_mentioned;
    std::unordered_set<std::string_view> m_pieces; ///< what a macro could paste
    bool m_hidesFunctions = false;                 ///< behind macros, or braces that only a preprocessor can match
};

} // namespace clyde
