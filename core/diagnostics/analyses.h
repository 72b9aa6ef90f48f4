#pragma once

#include "base/wildcard.h"
#include "diagnostics/diagnostic.h"
#include "diagnostics/program_facts.h"

namespace clyde {

/// A diagnostic that is being compared with one entry of the catalogue.
struct Suspect {
    const Diagnostic& diagnostic;
    const IndexedFile* file; ///< that holds the faulty text; null if it is not at hand
    SourceLocation spot;     ///< of that text, which may be inside a macro
    Captures captures;
    bool searches = false; ///< the whole program may be searched
    std::vector<Fix> fixes;
    Diagnostics notes;
};

/// A fix whose title starts so cures its mistake in the whole file.
constexpr std::string_view wholeFileFixTitle = "Replace every ";

/// The tests that patterns cannot express, by the name that the catalogue gives them. One may add captures, fixes and
/// notes.
bool passesAnalysis(std::string_view name, Suspect& suspect, ProgramFacts& facts);

} // namespace clyde
