#include "language/references.h"

#include "language/findings.h"
#include "language/symbols.h"
#include "source/c_tokens.h"

#include <algorithm>
#include <tuple>

namespace clyde {
namespace {

class ReferenceFinder {
public:
    ReferenceFinder(std::span<const Unit> units, const Unit& focus, CXCursor target, std::string name)
        : m_units(units), m_target(target), m_identity(identityOf(focus, target)), m_found{std::move(name)}
    {
        const CXCursor owner = clang_getCursorSemanticParent(target);
        if (owner.kind == CXCursor_FunctionDecl) {
            const CXSourceRange extent = clang_getCursorExtent(owner);
            const SourceLocation start = focus.locate(clang_getRangeStart(extent));
            m_scope = {start.file, start.line, focus.locate(clang_getRangeEnd(extent)).line};
        }
        m_found.isKernel = target.kind == CXCursor_FunctionDecl && isKernel(target);
        if (target.kind == CXCursor_ParmDecl && owner.kind == CXCursor_FunctionDecl && isKernel(owner))
            m_found.ofKernel = toString(clang_getCursorSpelling(owner));
        m_found.isOwn = !focus.locateAsSpelled(clang_getCursorLocation(target)).file.empty();
    }

    References find()
    {
        const std::vector<LineRange> inactive = inactiveLinesOf(m_units);
        for (const Unit& unit : m_units) {
            for (const auto* files : {&unit.program().sources, &unit.program().headers})
                for (const SourceFile& file : *files)
                    addWords(file, inactive);
            for (const CXCursor cursor :
                 m_target.kind == CXCursor_MacroDefinition ? std::vector<CXCursor>() : unit.ownCursors())
                addUses(unit, cursor);
        }
        const auto order = [](const SourceLocation& place) { return std::tie(place.file, place.line, place.column); };
        std::ranges::sort(m_found.places, {}, order);
        m_found.places.erase(std::unique(m_found.places.begin(), m_found.places.end()), m_found.places.end());
        return m_found;
    }

private:
    /// The same in every unit.
    static std::string identityOf(const Unit& unit, CXCursor declaration)
    {
        if (clang_getCursorLinkage(declaration) == CXLinkage_External)
            return toString(clang_getCursorUSR(declaration));
        const SourceLocation place =
            unit.locateAsSpelled(clang_getCursorLocation(clang_getCanonicalCursor(declaration)));
        return fmt::format("{}:{}:{}", place.file, place.line, place.column);
    }

    void addWords(const SourceFile& file, const std::vector<LineRange>& inactive)
    {
        const LineIndex lines(file.text);
        for (const Token& token : tokenize(file.text)) {
            if (token.text != m_found.name)
                continue;
            const std::string_view before = std::string_view(file.text).substr(0, token.offset);
            const bool isOfItsKind =
                (before.ends_with('.') || before.ends_with("->")) == (m_target.kind == CXCursor_FieldDecl);
            const int line = lines.lineAt(token.offset);
            const auto holds = [&](const LineRange& range) {
                return range.file == file.path && range.first <= line && line <= range.last;
            };
            if (m_target.kind == CXCursor_MacroDefinition ||
                (isOfItsKind && std::ranges::any_of(inactive, holds) && (!m_scope || holds(*m_scope))))
                m_found.places.push_back(
                    {file.path, line, lines.columnAt(token.offset), int(characterCount(token.text))});
        }
    }

    void addUses(const Unit& unit, CXCursor top)
    {
        for (std::vector<CXCursor> waiting{top}; !waiting.empty();) {
            const CXCursor cursor = waiting.back();
            waiting.pop_back();
            std::ranges::copy(childrenOf(cursor), std::back_inserter(waiting));
            const bool names = clang_isDeclaration(cursor.kind) || clang_isReference(cursor.kind) ||
                               cursor.kind == CXCursor_DeclRefExpr || cursor.kind == CXCursor_MemberRefExpr;
            const CXCursor named = names ? clang_getCursorReferenced(cursor) : clang_getNullCursor();
            if (!names || toString(clang_getCursorSpelling(named)) != m_found.name ||
                identityOf(unit, named) != m_identity)
                continue;
            if (SourceLocation place = unit.locateAsSpelled(clang_getCursorLocation(cursor)); !place.file.empty())
                m_found.places.push_back(std::move(place));
        }
    }

    std::span<const Unit> m_units;
    CXCursor m_target;
    std::string m_identity;
    std::optional<LineRange> m_scope; ///< of a function's own variable
    References m_found;
};

} // namespace

References referencesAt(std::span<const Unit> units, const Unit& focus, const SourceFile& file, std::size_t offset)
{
    for (const Token& word : tokenize(file.text)) {
        if (word.kind != Token::Kind::Identifier || word.offset > offset || offset > word.offset + word.text.size())
            continue;
        const CXCursor here = focus.cursorAt(file.path, word.offset);
        const CXCursor target = here.kind == CXCursor_MacroDefinition ? here : clang_getCursorReferenced(here);
        if (kindOf(target.kind) && toString(clang_getCursorSpelling(target)) == word.text)
            return ReferenceFinder(units, focus, target, std::string(word.text)).find();
    }
    return {};
}

} // namespace clyde
