#include "diagnostics/steps.h"

namespace clyde {
namespace {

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
        const auto found = std::ranges::find(facts.compiled().inclusions, path, &InclusionFacts::header);
        if (found == facts.compiled().inclusions.end() || found->location.file.empty())
            return;
        diagnostic.children.push_back(stepOf(diagnostic, Role::IncludeStep, found->location, "included from here"));
        path = found->location.file;
    }
}

bool startTogether(const SourceLocation& a, const SourceLocation& b)
{
    return a.line == b.line && a.column == b.column && a.file == b.file;
}

/// Some logs give only where the faulty text was written. Where clang finds the same fault, it names each macro.
void nameMacroSteps(Diagnostic& diagnostic, ProgramFacts& facts)
{
    const auto bare = std::ranges::find(diagnostic.children, "expanded from a macro", &Diagnostic::message);
    const IndexedFile* file = bare == diagnostic.children.end() ? nullptr : facts.index().find(bare->location.file);
    const Token* token = file ? file->tokenAt(bare->location) : nullptr;
    if (!token)
        return;
    for (const Diagnostic& same : facts.compiled().diagnostics) {
        Diagnostics steps;
        for (const Diagnostic& step : same.children)
            if (step.role == Role::MacroStep)
                steps.push_back(stepOf(diagnostic, step.role, step.location, step.message));
        if (!steps.empty() && startTogether(same.location, diagnostic.location) &&
            startTogether(steps.back().location, bare->location)) {
            diagnostic.children.insert(diagnostic.children.erase(bare), steps.begin(), steps.end());
            return;
        }
    }
    const Token* start = token;
    while (!start->startsLine)
        --start;
    if (token - start > 2 && start[1].text == "define")
        bare->message = fmt::format("expanded from macro '{}'", start[2].text);
}

} // namespace

void completeSteps(Diagnostic& diagnostic, ProgramFacts& facts)
{
    if (!facts.index().find(diagnostic.location.file) || diagnostic.origin == Origin::Preflight)
        return;
    // Clang always gives its steps, which spares it a second question on each keystroke. A driver may not.
    const bool isDrivers = diagnostic.origin == Origin::Driver;
    if (isDrivers && !hasStep(diagnostic, Role::IncludeStep))
        addIncludeSteps(diagnostic, facts);
    const bool isInMacro = hasStep(diagnostic, Role::MacroStep);
    if (!isDrivers && !isInMacro)
        return;
    nameMacroSteps(diagnostic, facts);
    for (const MacroFacts& macro : facts.compiled().macros) {
        if (!startTogether(macro.place, diagnostic.location) ||
            (!isInMacro && !startTogether(macro.location, macro.place)))
            continue;
        diagnostic.children.push_back(
            stepOf(diagnostic, Role::Detail, {}, fmt::format("'{}' expands to: {}", macro.use, macro.expansion)));
        return;
    }
}

} // namespace clyde
