#pragma once

#include "diagnostics/macro_expander.h"
#include "diagnostics/program_index.h"

#include <map>
#include <set>

namespace clyde {

/// In tokens. A compiler would need several GiB for it.
constexpr std::uint64_t maxExpansionSize = 100'000'000;

/// The code of a program that every driver would compile, with macros expanded. A branch whose condition depends on
/// a driver's own macros is left out, and the macros that it defines are doubtful and stay as they are.
struct Preprocessed {
    /// A use of a macro that the user wrote outside any other, and the tokens that it became.
    struct Expansion {
        std::string_view use;
        std::size_t first;
        std::size_t end;
    };

    std::vector<Token> tokens;                                       ///< each text is a view of where it was written
    std::vector<const MacroUse*> origins;                            ///< for each token
    std::vector<Expansion> expansions;                               ///< in order
    std::map<std::string, std::string_view, std::less<>> includedAt; ///< by a header's path, its first #include's name
    std::set<std::string_view> doubtfulMacros;
    std::vector<std::string_view> changedMacros; ///< the name in each #define and #undef that surely takes effect
    std::string_view runawayUse; ///< the name in a use of a macro that surely passes maxExpansionSize, if one is found
    bool isReliable = true;      ///< false if a header is missing, a limit was hit, or blocks straddle a branch
    std::deque<MacroExpander> expanders; ///< they own what the rest points to
};

/// With `linked`, each source starts afresh.
Preprocessed preprocess(ProgramIndex& index, bool linked);

} // namespace clyde
