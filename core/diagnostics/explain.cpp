#include "diagnostics/explain.h"

#include "diagnostics/folding.h"
#include "diagnostics/overloads.h"
#include "diagnostics/recognise.h"
#include "diagnostics/steps.h"
#include "diagnostics/symbols.h"

#include <utility>

namespace clyde {
namespace {

/// Only this many diagnostics get the help that takes a search of the whole program.
constexpr std::size_t maxSearches = 50;

/// PoCL and Apple rename built-in functions with macros.
void hideRenames(Diagnostic& diagnostic)
{
    diagnostic.message = replaceAll(replaceAll(diagnostic.message, "'_cl_", "'"), "'__fast_relax_", "'");
    std::ranges::for_each(diagnostic.children, hideRenames);
}

/// Where a log gives a line but no column, marks the name that its message is about.
void markNameOnLine(Diagnostic& diagnostic, ProgramFacts& facts)
{
    const IndexedFile* file = facts.index().find(diagnostic.location.file);
    const Tokens line = file ? file->tokensOnLine(diagnostic.location.line) : Tokens();
    if (const auto found = std::ranges::find(line, undeclaredNameIn(diagnostic.message), &Token::text);
        found != line.end())
        diagnostic.location = file->locate(found->text);
}

/// Beside the user's own line, notes about the driver's headers add nothing, nor do guesses once there is a fix.
void quietenNotes(Diagnostic& diagnostic, ProgramFacts& facts)
{
    if (diagnostic.help.empty() || !facts.index().find(diagnostic.location.file))
        return;
    for (Diagnostic& note : diagnostic.children)
        note.isNoise |= (note.location.line > 0 && !facts.index().find(note.location.file)) ||
                        (!diagnostic.fixes.empty() && note.message.starts_with("did you mean"));
}

} // namespace

Diagnostics explainDiagnostics(Diagnostics diagnostics, const ProgramSource& program, const Compiler& compiler)
{
    std::vector<SourceLocation> places;
    for (const Diagnostic& diagnostic : diagnostics)
        if (!diagnostic.isNoise && diagnostic.severity != Severity::Note && places.size() < maxSearches)
            places.push_back(diagnostic.location);
    ProgramFacts facts(program, compiler, std::move(places));
    const bool failed = hasErrors(diagnostics);
    std::size_t explained = 0;
    for (Diagnostic& diagnostic : diagnostics) {
        if (diagnostic.isNoise || diagnostic.severity == Severity::Note)
            continue;
        // NVIDIA only warns of this, and then fails on what follows from it.
        if (failed && diagnostic.message.starts_with("implicit declaration of function"))
            diagnostic.severity = Severity::Error;
        const bool searches = explained++ < maxSearches;
        // A compiler's fix-it only lets it parse on, so for a known mistake the catalogue decides what is safe.
        std::vector<Fix> fixIts = std::exchange(diagnostic.fixes, {});
        hideRenames(diagnostic);
        if (diagnostic.location.line == 0 && searches)
            locateBySymbol(diagnostic, facts);
        else if (diagnostic.location.column == 0)
            markNameOnLine(diagnostic, facts);
        if (searches)
            summariseOverloads(diagnostic, facts);
        completeSteps(diagnostic, facts);
        recogniseMistake(diagnostic, facts, searches);
        if (diagnostic.help.empty() || diagnostic.origin == Origin::Preflight)
            diagnostic.fixes = std::move(fixIts);
        quietenNotes(diagnostic, facts);
    }
    return foldFollowOns(std::move(diagnostics), facts);
}

} // namespace clyde
