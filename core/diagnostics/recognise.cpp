#include "diagnostics/recognise.h"

#include "diagnostics/analyses.h"
#include "diagnostics/availability.h"
#include "diagnostics/catalogue.h"
#include "diagnostics/code_pattern.h"
#include "diagnostics/symbols.h"
#include "diagnostics/type_names.h"

namespace clyde {
namespace {

/// Where the faulty text was written: in the innermost macro, if the compiler went through any.
SourceLocation spotOf(const Diagnostic& diagnostic, std::string_view name, ProgramFacts& facts)
{
    SourceLocation spot = diagnostic.location;
    const IndexedFile* file = facts.index().find(spot.file);
    if (const Token* token = file ? file->tokenAt(spot) : nullptr; token && token->text == name)
        return spot;
    for (const Diagnostic& child : diagnostic.children)
        if (child.role == Role::MacroStep && facts.index().find(child.location.file))
            spot = child.location;
    return spot;
}

/// What one diagnostic offers for the catalogue's entries to match.
struct Evidence {
    std::vector<std::string> wordings; ///< of its message
    std::string undeclared;
    std::string undefined;

    std::vector<Captures> match(const Mistake& mistake) const
    {
        const std::string& name = undeclared.empty() ? undefined : undeclared;
        if (const auto found = mistake.undeclared.find(name); found != mistake.undeclared.end())
            return {Captures{{"name", name}, {"other", found->second}}};
        if ((!undeclared.empty() && mistake.undeclared.contains("(any)")) ||
            (!undefined.empty() && mistake.undeclared.contains("(at link)")))
            return {Captures{{"name", name}}};
        std::vector<Captures> matches;
        for (const std::string& wording : wordings)
            if (auto captures = matchAny(mistake.messages, wording))
                matches.push_back(std::move(*captures));
        return matches;
    }
};

void addCures(const Mistake& mistake, Suspect& suspect)
{
    for (const Mistake::Cure& cure : mistake.cures) {
        Captures captures = suspect.captures;
        auto focus = suspect.file ? matchCode(cure.code, *suspect.file, suspect.spot, captures) : std::nullopt;
        if (!focus)
            continue;
        if (cure.with.empty() && suspect.file->text().end() != focus->end() && *focus->end() == ' ')
            focus = std::string_view(focus->data(), focus->size() + 1);
        const std::string text = fillCaptures(cure.with, captures);
        const std::string title =
            cure.title.empty() ? fmt::format("Use '{}'", text) : fillCaptures(cure.title, captures);
        suspect.fixes.push_back({title, {{suspect.file->locate(*focus), text}}});
        return;
    }
}

/// Some compilers report only the first call of a function that they do not know.
void renameLaterCalls(Suspect& suspect, ProgramFacts& facts)
{
    std::vector<Replacement>& edits = suspect.fixes[0].replacements;
    const Token* name = suspect.file->tokenAt(suspect.spot);
    const Function* function = name ? facts.functionAround(*suspect.file, *name) : nullptr;
    if (!function || function->body.empty() || edits[0].range != suspect.file->locate(name->text))
        return;
    for (const Token* token = name + 1; token < &function->body.back(); ++token)
        if (token->text == name->text && token[1].text == "(")
            edits.push_back({suspect.file->locate(token->text), edits[0].text});
}

/// Gives `diagnostic` the entry's help and fixes, if the code and the analysis agree.
bool applyMistake(const Mistake& mistake, Suspect suspect, Diagnostic& diagnostic, ProgramFacts& facts)
{
    const auto focus = suspect.file && !mistake.code.empty()
                           ? matchCode(mistake.code, *suspect.file, suspect.spot, suspect.captures)
                           : std::nullopt;
    if ((!mistake.code.empty() && !focus) ||
        (!mistake.analysis.empty() && !passesAnalysis(mistake.analysis, suspect, facts)))
        return false;
    addCures(mistake, suspect);
    if (suspect.searches && !suspect.fixes.empty() && suspect.file && !undeclaredNameIn(diagnostic.message).empty())
        renameLaterCalls(suspect, facts);
    std::ranges::move(suspect.notes, std::back_inserter(diagnostic.children));
    diagnostic.help = fillCaptures(mistake.help, suspect.captures);
    if (!mistake.needs.empty() && facts.compiler().device)
        diagnostic.help +=
            " " + describeAvailability(needsOf({fillCaptures(mistake.needs, suspect.captures)}), facts.compiler());
    if (!suspect.fixes.empty())
        diagnostic.fixes = std::move(suspect.fixes);
    if (focus && suspect.spot == diagnostic.location && suspect.file->locate(*focus).column == suspect.spot.column)
        diagnostic.location = suspect.file->locate(*focus);
    return true;
}

} // namespace

void recogniseMistake(Diagnostic& diagnostic, ProgramFacts& facts, bool searches)
{
    constexpr std::size_t longestMessage = 4'096;
    const std::string message = diagnostic.message.substr(0, longestMessage);
    Evidence evidence{{withPlainTypes(message), message, withResolvedTypes(message)},
                      undeclaredNameIn(diagnostic.message),
                      undefinedSymbolIn(diagnostic.message)};
    evidence.wordings.erase(std::unique(evidence.wordings.begin(), evidence.wordings.end()), evidence.wordings.end());
    const SourceLocation spot = spotOf(diagnostic, evidence.undeclared, facts);
    for (const Mistake& mistake : mistakeCatalogue()) {
        if (!searches && isAmong(mistake.analysis, {"spelling", "defined-later", "unclosed-block", "numpy-type"}))
            continue;
        for (Captures& captures : evidence.match(mistake))
            if (applyMistake(mistake, {diagnostic, facts.index().find(spot.file), spot, std::move(captures), searches},
                             diagnostic, facts))
                return;
    }
}

} // namespace clyde
