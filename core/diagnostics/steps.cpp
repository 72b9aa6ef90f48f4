#include "diagnostics/steps.h"

namespace clyde {
namespace {

constexpr std::size_t maxExpansionShown = 400;
constexpr std::size_t maxSteps = 32;

Diagnostic stepOf(const Diagnostic& parent, Role role, SourceLocation location, std::string message)
{
    return {.severity = Severity::Note,
            .origin = parent.origin,
            .location = std::move(location),
            .message = std::move(message),
            .role = role};
}

bool hasStep(const Diagnostic& diagnostic, Role role)
{
    return std::ranges::count(diagnostic.children, role, &Diagnostic::role) > 0;
}

void addIncludeSteps(Diagnostic& diagnostic, ProgramFacts& facts)
{
    const auto& sources = facts.index().program().sources;
    std::string path = diagnostic.location.file;
    for (std::size_t count = 0; count < maxSteps && std::ranges::count(sources, path, &SourceFile::path) == 0;
         ++count) {
        const auto found = facts.preprocessed().includedAt.find(path);
        if (found == facts.preprocessed().includedAt.end())
            return;
        diagnostic.children.push_back(
            stepOf(diagnostic, Role::IncludeStep, facts.index().locate(found->second), "included from here"));
        path = diagnostic.children.back().location.file;
    }
}

/// Tokens that were neighbours keep touching; others get a space, except just inside brackets and before a comma.
std::string spelledOut(Tokens tokens)
{
    std::string text;
    for (const Token& token : tokens) {
        if (text.size() > maxExpansionShown)
            return text + " ...";
        const bool touches = text.empty() || (&token - 1)->text.end() == token.text.begin() || text.ends_with('(') ||
                             text.ends_with('[') || token.text.find_first_of(")],;") == 0;
        text.append(touches ? "" : " ").append(token.text);
    }
    return text;
}

/// Some logs give only where the faulty text was written. This finds each macro on the way there.
void nameMacroSteps(Diagnostic& diagnostic, const Preprocessed::Expansion& expansion, ProgramFacts& facts)
{
    const auto bare = std::ranges::find(diagnostic.children, "expanded from a macro", &Diagnostic::message);
    const IndexedFile* file = bare == diagnostic.children.end() ? nullptr : facts.index().find(bare->location.file);
    const Token* spelled = file ? file->tokenAt(bare->location) : nullptr;
    const Preprocessed& code = facts.preprocessed();
    for (std::size_t i = expansion.first; spelled && i < expansion.end; ++i) {
        if (code.tokens[i].text.data() != spelled->text.data())
            continue;
        auto position = diagnostic.children.erase(bare);
        std::string_view written = spelled->text;
        std::size_t count = 0;
        for (const MacroUse* use = code.origins[i]; use && count++ < maxSteps; use = use->parent) {
            position =
                diagnostic.children.insert(position, stepOf(diagnostic, Role::MacroStep, facts.index().locate(written),
                                                            fmt::format("expanded from macro '{}'", use->name)));
            written = use->name;
        }
        return;
    }
}

} // namespace

void completeSteps(Diagnostic& diagnostic, ProgramFacts& facts)
{
    const IndexedFile* file = facts.index().find(diagnostic.location.file);
    if (!file)
        return;
    if (!hasStep(diagnostic, Role::IncludeStep))
        addIncludeSteps(diagnostic, facts);

    // Clang always names its macros, which spares it the preprocessing on each keystroke. A driver may not.
    const Token* token = hasStep(diagnostic, Role::MacroStep) || diagnostic.origin == Origin::Driver
                             ? file->tokenAt(diagnostic.location)
                             : nullptr;
    const Preprocessed::Expansion* expansion = token ? facts.expansionAround(token->text) : nullptr;
    if (!expansion || (!hasStep(diagnostic, Role::MacroStep) && expansion->use.data() != token->text.data()))
        return;
    nameMacroSteps(diagnostic, *expansion, facts);
    const Tokens result =
        Tokens(facts.preprocessed().tokens).subspan(expansion->first, expansion->end - expansion->first);
    diagnostic.children.push_back(
        stepOf(diagnostic, Role::Detail, {},
               fmt::format("'{}' expands to: {}", spelledOut(tokenize(expansion->use.substr(0, 2 * maxExpansionShown))),
                           spelledOut(result))));
}

} // namespace clyde
