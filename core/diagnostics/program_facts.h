#pragma once

#include "diagnostics/compiler.h"
#include "diagnostics/functions.h"
#include "diagnostics/program_index.h"

namespace clyde {

/// What is known of a program, from its tokens or from clang. Each part is worked out when it is first needed.
class ProgramFacts {
public:
    /// `places` are those whose calls and macros may be wanted.
    ProgramFacts(const ProgramSource& program, Compiler compiler, std::vector<SourceLocation> places = {})
        : m_index(program), m_compiler(std::move(compiler)), m_places(std::move(places))
    {
    }

    ProgramIndex& index() { return m_index; }
    const Compiler& compiler() const { return m_compiler; }
    /// The first call costs a parse, and may start a process.
    const CompilerFacts& compiled();
    /// Whether the preprocessor surely keeps `token`. That takes clang only in a header or under an #if.
    bool isKept(const IndexedFile& file, const Token& token);

    /// In a file as it is written.
    const std::vector<Function>& functionsIn(const IndexedFile& file);
    /// The function of `file` that holds `token`, or null.
    const Function* functionAround(const IndexedFile& file, const Token& token);

private:
    ProgramIndex m_index;
    Compiler m_compiler;
    std::vector<SourceLocation> m_places;
    std::optional<CompilerFacts> m_compiled;
    std::map<const IndexedFile*, std::vector<Function>> m_fileFunctions;
    std::map<const IndexedFile*, std::map<const Token*, int>> m_depths; ///< of #if, before each directive
};

} // namespace clyde
