#include "language/expansions.h"

#include "base/wildcard.h"
#include "source/c_tokens.h"

namespace clyde {
namespace {

constexpr std::size_t longestExpansion = 400;

/// libclang gives out no expanded tokens, so these make the preprocessor quote a use in a message.
const std::vector<std::string> quotingMacros{
    "-D__clyde_show(n,...)=__clyde_quote(n,__VA_ARGS__) __VA_ARGS__",
    R"(-D__clyde_quote(n,...)=__clyde_pragma(GCC error "clyde " #n " " #__VA_ARGS__))",
    "-D__clyde_pragma(text)=_Pragma(#text)"};

std::string onOneShortLine(std::string_view code)
{
    std::string text;
    for (const Token& token : tokenize(code.substr(0, 10 * longestExpansion))) {
        if (text.size() > longestExpansion)
            return text + " ...";
        const bool touches = text.empty() || std::isspace(static_cast<unsigned char>(code[token.offset - 1])) == 0;
        text.append(touches ? "" : " ").append(token.text);
    }
    return text;
}

bool isInDirective(const SourceFile& file, std::string_view use)
{
    const std::string_view before(file.text.data(), use.data());
    return trimmed(before.substr(before.find_last_of("\r\n") + 1)).starts_with('#');
}

} // namespace

std::vector<MacroFacts> expandMacrosAt(const Unit& unit, std::span<const SourceLocation> places)
{
    std::vector<MacroFacts> macros;
    std::vector<std::string_view> uses; // of each of those
    std::vector<SourceLocation> open(places.begin(), places.end());
    // An outer use comes before those in its arguments.
    for (const CXCursor cursor : unit.ownCursors()) {
        if (cursor.kind != CXCursor_MacroExpansion ||
            clang_Location_isInSystemHeader(clang_getCursorLocation(clang_getCursorReferenced(cursor))))
            continue;
        const CXSourceRange extent = clang_getCursorExtent(cursor);
        const SourceLocation start = unit.locate(clang_getRangeStart(extent));
        const SourceLocation end = unit.locate(clang_getRangeEnd(extent));
        const std::string_view use = unit.textOf(extent);
        std::erase_if(open, [&](const SourceLocation& place) {
            const std::pair at(place.line, place.column);
            if (at < std::pair(start.line, start.column) || at >= std::pair(end.line, end.column) ||
                place.file != start.file || use.empty() || isInDirective(*unit.program().findFile(start.file), use))
                return false;
            macros.push_back({place, start, onOneShortLine(use)});
            uses.push_back(use);
            return true;
        });
    }
    if (macros.empty())
        return {};

    std::map<const char*, std::size_t, std::greater<>> lastFirst;
    for (std::size_t i = 0; i < uses.size(); ++i)
        lastFirst.emplace(uses[i].data(), i);
    ProgramSource quoting = unit.program();
    for (const auto& [start, i] : lastFirst) {
        const std::size_t offset = start - unit.program().findFile(macros[i].location.file)->text.data();
        for (auto* files : {&quoting.sources, &quoting.headers})
            for (SourceFile& file : *files)
                if (file.path == macros[i].location.file)
                    file.text.replace(offset, uses[i].size(), fmt::format("__clyde_show({},{})", i, uses[i]));
    }
    Unit quoted = unit.withProgram(std::move(quoting), quotingMacros);
    std::map<std::string, std::string> expansions;
    CXDiagnosticSet all = quoted.parse() ? clang_getDiagnosticSetFromTU(quoted.handle()) : nullptr;
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(all); ++i)
        if (const auto parts = matchWildcards("clyde <number> <text>",
                                              toString(clang_getDiagnosticSpelling(clang_getDiagnosticInSet(all, i)))))
            expansions.emplace(parts->at("number"), onOneShortLine(parts->at("text")));
    for (std::size_t i = 0; i < macros.size(); ++i)
        macros[i].expansion = expansions[std::to_string(lastFirst.at(uses[i].data()))];
    std::erase_if(macros, [](const MacroFacts& macro) { return macro.expansion.empty(); });
    return macros;
}

} // namespace clyde
