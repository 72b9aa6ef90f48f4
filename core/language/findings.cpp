#include "language/findings.h"

#include <algorithm>
#include <tuple>

namespace clyde {
namespace {

constexpr std::size_t maxDiagnostics = 200;
constexpr unsigned maxNotes = 200;

/// From the caret to the end of the last highlighted range on its line.
SourceLocation markedRange(const Unit& unit, CXDiagnostic diagnostic)
{
    SourceLocation location = unit.locateToken(clang_getDiagnosticLocation(diagnostic));
    for (unsigned i = 0; i < clang_getDiagnosticNumRanges(diagnostic); ++i) {
        const SourceLocation range = unit.locate(clang_getDiagnosticRange(diagnostic, i));
        if (range.file == location.file && range.line == location.line)
            location.length = std::max(location.length, range.column + range.length - location.column);
    }
    return location;
}

std::string titleOfFix(const std::vector<Replacement>& replacements, std::string_view firstReplaced)
{
    std::vector<std::string_view> texts;
    for (const Replacement& replacement : replacements)
        if (!trimmed(replacement.text).empty())
            texts.push_back(trimmed(replacement.text));
    if (texts.empty())
        return fmt::format("Remove '{}'", trimmed(firstReplaced));
    return fmt::format("{} '{}'", firstReplaced.empty() ? "Insert" : "Use", fmt::join(texts, "' and '"));
}

/// Nothing where an edit would span lines or fall outside the user's files.
std::optional<Fix> fixOf(const Unit& unit, CXDiagnostic diagnostic)
{
    Fix fix;
    std::string_view firstReplaced;
    for (unsigned i = 0; i < clang_getDiagnosticNumFixIts(diagnostic); ++i) {
        CXSourceRange range;
        std::string text = toString(clang_getDiagnosticFixIt(diagnostic, i, &range));
        const SourceLocation start = unit.locate(range);
        const SourceLocation end = unit.locate(clang_getRangeEnd(range));
        if (start.file.empty() || end.file != start.file || end.line != start.line)
            return std::nullopt;
        if (i == 0)
            firstReplaced = unit.textOf(range);
        fix.replacements.push_back({start, std::move(text)});
    }
    if (fix.replacements.empty())
        return std::nullopt;
    fix.title = titleOfFix(fix.replacements, firstReplaced);
    return fix;
}

Diagnostic convertDiagnostic(const Unit& unit, CXDiagnostic diagnostic)
{
    const CXDiagnosticSeverity severity = clang_getDiagnosticSeverity(diagnostic);
    Diagnostic result;
    result.severity = severity >= CXDiagnostic_Error     ? Severity::Error
                      : severity == CXDiagnostic_Warning ? Severity::Warning
                                                         : Severity::Note;
    result.origin = Origin::Clang;
    result.location = markedRange(unit, diagnostic);
    result.message = toString(clang_getDiagnosticSpelling(diagnostic));
    if (auto fix = fixOf(unit, diagnostic))
        result.fixes.push_back(std::move(*fix));

    CXDiagnosticSet notes = clang_getChildDiagnostics(diagnostic);
    for (unsigned i = 0; notes && i < std::min(maxNotes, clang_getNumDiagnosticsInSet(notes)); ++i) {
        Diagnostic note = convertDiagnostic(unit, clang_getDiagnosticInSet(notes, i));
        // clang's wording names the joined file; the note's location is the user's.
        if (note.message.starts_with("in file included from")) {
            if (note.location.file.empty()) // by -include
                continue;
            note.message = "included from here";
            note.role = Role::IncludeStep;
        } else if (note.message.starts_with("expanded from")) {
            note.role = Role::MacroStep;
        }
        std::ranges::move(note.fixes, std::back_inserter(result.fixes));
        note.fixes.clear();
        result.children.push_back(std::move(note));
    }
    // Seen from outside a macro, a range may stop halfway through its arguments.
    if (std::ranges::count(result.children, Role::MacroStep, &Diagnostic::role) > 0)
        result.location = unit.locateToken(clang_getDiagnosticLocation(diagnostic));
    // clang lists includes from the outermost.
    const auto isInclude = [](const Diagnostic& child) { return child.role == Role::IncludeStep; };
    std::reverse(result.children.begin(), std::ranges::find_if_not(result.children, isInclude));
    return result;
}

} // namespace

Diagnostics diagnosticsOf(const Unit& unit)
{
    Diagnostics diagnostics;
    std::size_t warnings = 0;
    CXDiagnosticSet all = clang_getDiagnosticSetFromTU(unit.handle());
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(all) && diagnostics.size() - warnings < maxDiagnostics; ++i) {
        CXDiagnostic diagnostic = clang_getDiagnosticInSet(all, i);
        const bool isError = clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error;
        if (!isError && warnings == maxDiagnostics)
            continue;
        // What has no place concerns clang's own options and headers, which the driver does not share.
        if (unit.locate(clang_getDiagnosticLocation(diagnostic)).file.empty())
            continue;
        warnings += isError ? 0 : 1;
        diagnostics.push_back(convertDiagnostic(unit, diagnostic));
    }
    return diagnostics;
}

std::vector<InclusionFacts> inclusionsOf(const Unit& unit)
{
    using Reading = std::pair<const Unit&, std::vector<InclusionFacts>>;
    Reading reading{unit, {}};
    clang_getInclusions(
        unit.handle(),
        [](CXFile file, CXSourceLocation* stack, unsigned depth, CXClientData data) {
            auto& [from, inclusions] = *static_cast<Reading*>(data);
            if (depth > 0)
                inclusions.push_back({absolutePath(toString(clang_getFileName(file))), from.locateToken(stack[0])});
        },
        &reading);
    return std::move(reading.second);
}

std::vector<LineRange> inactiveLinesOf(std::span<const Unit> units)
{
    std::map<std::string, int> readings;
    std::map<std::tuple<std::string, int, int>, int> skips;
    for (const Unit& unit : units) {
        for (const SourceFile& source : unit.program().sources)
            ++readings[source.path];
        for (const InclusionFacts& inclusion : inclusionsOf(unit))
            ++readings[inclusion.header];
        CXSourceRangeList* ranges = clang_getAllSkippedRanges(unit.handle());
        for (const CXSourceRange& range : std::span(ranges->ranges, ranges->count)) {
            const SourceLocation start = unit.locate(clang_getRangeStart(range));
            const SourceLocation end = unit.locate(clang_getRangeEnd(range));
            // The directives at both ends stay bright.
            if (!start.file.empty() && end.file == start.file && end.line - start.line > 1)
                ++skips[{start.file, start.line + 1, end.line - 1}];
        }
        clang_disposeSourceRangeList(ranges);
    }
    std::vector<LineRange> inactive;
    for (const auto& [range, count] : skips)
        if (count >= readings[std::get<0>(range)])
            inactive.push_back({std::get<0>(range), std::get<1>(range), std::get<2>(range)});
    return inactive;
}

} // namespace clyde
