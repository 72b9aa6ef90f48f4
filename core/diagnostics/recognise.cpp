#include "diagnostics/recognise.h"

#include "diagnostics/analyses.h"
#include "diagnostics/catalogue.h"
#include "diagnostics/code_pattern.h"
#include "diagnostics/symbols.h"

namespace clyde {
namespace {

/// A message without the asides and qualifiers that compilers add to the names of types.
std::string withPlainTypes(std::string message)
{
    for (const std::string_view aside : {" (vector of ", " (aka '"})
        for (std::size_t at = 0; (at = message.find(aside, at)) != std::string::npos;)
            message.erase(at, std::min(message.find(aside.ends_with('\'') ? "')" : "s)", at), message.size()) + 2 - at);
    for (const std::string_view qualifier :
         {"__private ", "__private", "__global ", "__local ", "__constant ", "const "})
        message = replaceAll(message, qualifier, "");
    return message;
}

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
    std::string message;
    std::string plainMessage;
    std::string undeclared;
    std::string undefined;

    std::optional<Captures> match(const Mistake& mistake) const
    {
        const std::string& name = undeclared.empty() ? undefined : undeclared;
        if (const auto found = mistake.undeclared.find(name); found != mistake.undeclared.end())
            return Captures{{"name", name}, {"other", found->second}};
        if ((!undeclared.empty() && mistake.undeclared.contains("(any)")) ||
            (!undefined.empty() && mistake.undeclared.contains("(at link)")))
            return Captures{{"name", name}};
        const auto plain = matchAny(mistake.messages, plainMessage);
        return plain ? plain : matchAny(mistake.messages, message);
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

} // namespace

void recogniseMistake(Diagnostic& diagnostic, ProgramFacts& facts, bool searches)
{
    constexpr std::size_t longestMessage = 4'096;
    const std::string message = diagnostic.message.substr(0, longestMessage);
    const Evidence evidence{message, withPlainTypes(message), undeclaredNameIn(diagnostic.message),
                            undefinedSymbolIn(diagnostic.message)};
    const SourceLocation spot = spotOf(diagnostic, evidence.undeclared, facts);
    for (const Mistake& mistake : mistakeCatalogue()) {
        auto captures = evidence.match(mistake);
        if (!captures || (!searches && matchAny({"spelling", "defined-later", "unclosed-block"}, mistake.analysis)))
            continue;
        Suspect suspect{diagnostic, facts.index().find(spot.file), spot, std::move(*captures)};
        const auto focus = suspect.file && !mistake.code.empty()
                               ? matchCode(mistake.code, *suspect.file, spot, suspect.captures)
                               : std::nullopt;
        if ((!mistake.code.empty() && !focus) ||
            (!mistake.analysis.empty() && !passesAnalysis(mistake.analysis, suspect, facts)))
            continue;

        addCures(mistake, suspect);
        if (searches && !evidence.undeclared.empty() && !suspect.fixes.empty())
            renameLaterCalls(suspect, facts);
        std::ranges::move(suspect.notes, std::back_inserter(diagnostic.children));
        diagnostic.help = fillCaptures(mistake.help, suspect.captures);
        if (!suspect.fixes.empty())
            diagnostic.fixes = std::move(suspect.fixes);
        if (focus && spot == diagnostic.location && suspect.file->locate(*focus).column == spot.column)
            diagnostic.location = suspect.file->locate(*focus);
        return;
    }
}

} // namespace clyde
