#include "tune/proposals.h"

#include "diagnostics/macros.h"
#include "diagnostics/program_index.h"
#include "tune/axes.h"

namespace clyde {
namespace {

/// The words between the brackets of local declarations, each with its array.
std::map<std::string_view, std::string_view> namesInLocalExtents(ProgramIndex& index)
{
    std::map<std::string_view, std::string_view> names;
    for (const IndexedFile* file : index.files()) {
        bool isLocal = false;
        int brackets = 0;
        std::string_view array;
        for (const Token& token : file->tokens()) {
            brackets += token.text == "[" ? 1 : token.text == "]" ? -1 : 0;
            isLocal = isAmong(token.text, {"local", "__local"}) ||
                      (isLocal && (brackets > 0 || !isAmong(token.text, {";", "=", ")", "*"})));
            if (!isLocal || token.kind != Token::Kind::Identifier)
                continue;
            if (brackets > 0)
                names.emplace(token.text, array);
            else
                array = token.text;
        }
    }
    return names;
}

} // namespace

Diagnostics proposeTileDefines(const ProgramSource& program, const Space& space)
{
    ProgramIndex index(program);
    const WrittenMacros macros(index);
    Diagnostics notes;
    for (const auto& [name, array] : namesInLocalExtents(index)) {
        const auto macro = std::ranges::find(macros.all(), name, &Macro::name);
        const bool isNumber = macro != macros.all().end() && macro->body.size() == 1;
        const Int128 size = isNumber ? Number::parse(macro->body.front().text).value_or(0).toWhole().value_or(0) : 0;
        if (size < 4 || hasSpecNamed(space.axes, std::string(name)))
            continue;
        const SourceLocation place = index.locate(macro->name);
        notes.push_back(
            {Severity::Note, Origin::Run, place,
             fmt::format("{} sizes the local array {}, so it is worth tuning too", name, array),
             fmt::format(
                 "{1}dd '{0} = [{2}, {3}, {4}]' under [tune.values], and write \"{0}\" in any size that follows it.",
                 name, place.line > 0 ? fmt::format("Put its #define between '#ifndef {}' and '#endif', a", name) : "A",
                 size / 2, size, size * 2)});
    }
    return notes;
}

} // namespace clyde
