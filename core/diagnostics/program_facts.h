#pragma once

#include "diagnostics/functions.h"
#include "diagnostics/preprocessor.h"

namespace clyde {

/// What can be known of a program without a compiler, each part worked out when it is first needed.
class ProgramFacts {
public:
    explicit ProgramFacts(const ProgramSource& program, bool linked = false) : m_index(program), m_linked(linked) {}

    ProgramIndex& index() { return m_index; }
    const Preprocessed& preprocessed();
    /// In the preprocessed code.
    const std::vector<Function>& functions();
    /// In a file as it is written.
    const std::vector<Function>& functionsIn(const IndexedFile& file);
    /// The function of `file` that holds `token`, or null.
    const Function* functionAround(const IndexedFile& file, const Token& token);

    /// Where a token of the preprocessed code was written or, if a macro made it, where that was used.
    SourceLocation locateUse(const Token& token);
    /// The use of a macro that holds `text`, a view into a file; or null.
    const Preprocessed::Expansion* expansionAround(std::string_view text);

private:
    ProgramIndex m_index;
    bool m_linked;
    std::optional<Preprocessed> m_preprocessed;
    std::optional<std::vector<Function>> m_functions;
    std::map<const IndexedFile*, std::vector<Function>> m_fileFunctions;
    std::map<const char*, const Preprocessed::Expansion*> m_expansionsByEnd;
};

} // namespace clyde
