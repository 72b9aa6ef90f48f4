#include "language/language_service.h"

#include "language/completion.h"
#include "language/facts.h"
#include "language/findings.h"
#include "language/symbols.h"
#include "language/type_layouts.h"

#include "language/references.h"
#include <algorithm>

namespace clyde {

/// One unit for joined sources, or one for each linked source.
class LanguageService::Units {
public:
    struct Focus {
        Unit* unit;
        const SourceFile* file;
        std::size_t offset;
    };

    Result<std::span<const Unit>> parse(const ClangProgram& program, std::string_view appendix = {})
    {
        load(program, appendix);
        for (Unit& unit : m_units)
            CLYDE_TRY(unit.parse());
        return std::span<const Unit>(m_units);
    }

    /// The first unit that reads the file of `place`, not yet parsed.
    Result<Focus> focus(const ClangProgram& program, const SourceLocation& place)
    {
        load(program, {});
        for (Unit& unit : m_units)
            if (const SourceFile* file = unit.program().findFile(place.file))
                return Focus{&unit, file, LineIndex(file->text).offsetOf(place.line, place.column)};
        return fail("{} is not part of the program", place.file);
    }

private:
    void load(const ClangProgram& program, std::string_view appendix)
    {
        std::vector<ProgramSource> parts = program.units();
        while (m_units.size() > parts.size())
            m_units.pop_back();
        for (std::size_t i = 0; i < parts.size(); ++i) {
            if (i == m_units.size())
                m_units.emplace_back(m_index.get());
            m_units[i].setProgram(std::move(parts[i]), program.arguments, appendix);
        }
    }

    std::unique_ptr<void, decltype(&clang_disposeIndex)> m_index{clang_createIndex(0, 0), clang_disposeIndex};
    std::vector<Unit> m_units;
};

LanguageService::LanguageService() : m_units(std::make_unique<Units>()) {}

LanguageService::~LanguageService() = default;

Result<Analysis> LanguageService::answer(const AnalysisRequest& request)
{
    const std::span<const Unit> units = CLYDE_TRY(m_units->parse(request.program));
    Analysis analysis{{}, inactiveLinesOf(units)};
    for (const Unit& unit : units) {
        // Linked sources that share a header would each report its faults.
        const Diagnostics earlier = analysis.diagnostics;
        for (Diagnostic& diagnostic : diagnosticsOf(unit)) {
            const auto isSame = [&](const Diagnostic& other) {
                return other.location == diagnostic.location && other.message == diagnostic.message;
            };
            if (std::ranges::none_of(earlier, isSame))
                analysis.diagnostics.push_back(std::move(diagnostic));
        }
    }
    return analysis;
}

Result<CompilerFacts> LanguageService::answer(const FactsRequest& request)
{
    return factsOf(CLYDE_TRY(m_units->parse(request.program)), request.places);
}

Result<std::vector<FoundLayout>> LanguageService::answer(const LayoutRequest& request)
{
    const std::string appendix = CLYDE_TRY(layoutAppendix(request.names));
    return readLayouts(CLYDE_TRY(m_units->parse(request.program, appendix)), request.names);
}

Result<std::vector<Symbol>> LanguageService::answer(const CompletionRequest& request)
{
    const Units::Focus focus = CLYDE_TRY(m_units->focus(request.program, request.place));
    return completionsAt(*focus.unit, *focus.file, focus.offset);
}

Result<SignatureHelp> LanguageService::answer(const SignatureRequest& request)
{
    const Units::Focus focus = CLYDE_TRY(m_units->focus(request.program, request.place));
    return signaturesAt(*focus.unit, *focus.file, focus.offset);
}

Result<Description> LanguageService::answer(const DescriptionRequest& request)
{
    const std::span<const Unit> units = CLYDE_TRY(m_units->parse(request.program));
    const Units::Focus focus = CLYDE_TRY(m_units->focus(request.program, request.place));
    Description description = describeAt(*focus.unit, *focus.file, focus.offset);
    // A prototype's body may be in another linked source.
    if (description.declaration.ends_with(')') && findFunctionBody(*focus.unit, description.name).file.empty())
        for (const Unit& unit : units)
            if (SourceLocation body = findFunctionBody(unit, description.name); !body.file.empty())
                description.definition = std::move(body);
    return description;
}

Result<References> LanguageService::answer(const ReferencesRequest& request)
{
    const std::span<const Unit> units = CLYDE_TRY(m_units->parse(request.program));
    const Units::Focus focus = CLYDE_TRY(m_units->focus(request.program, request.place));
    return referencesAt(units, *focus.unit, *focus.file, focus.offset);
}

Result<std::vector<Symbol>> LanguageService::answer(const OutlineRequest& request)
{
    const Units::Focus focus = CLYDE_TRY(m_units->focus(request.program, request.place));
    CLYDE_TRY(focus.unit->parse());
    std::vector<Symbol> symbols = outlineOf(*focus.unit);
    std::erase_if(symbols, [&](const Symbol& symbol) { return symbol.location.file != request.place.file; });
    return symbols;
}

} // namespace clyde
