#include "language/facts.h"

#include "diagnostics/builtins.h"
#include "language/expansions.h"
#include "language/findings.h"
#include "language/symbols.h"
#include "source/c_tokens.h"

#include <set>

namespace clyde {
namespace {

std::string canonicalSpelling(CXType type)
{
    const CXType canonical = clang_getCanonicalType(type);
    return canonical.kind == CXType_Dependent ? "" : toString(clang_getTypeSpelling(canonical));
}

/// The words that qualify a variable itself, and not what it points to.
bool isQualifiedWith(CXCursor variable, std::initializer_list<std::string_view> words)
{
    const std::string type = canonicalSpelling(clang_getCursorType(variable));
    return std::ranges::any_of(tokenize(std::string_view(type).substr(type.rfind('*') + 1)),
                               [words](const Token& token) { return isAmong(token.text, words); });
}

std::vector<std::string> parameterTypesOf(CXCursor function)
{
    const CXType type = clang_getCursorType(function);
    std::vector<std::string> types(std::max(clang_getNumArgTypes(type), 0));
    for (unsigned i = 0; i < types.size(); ++i)
        types[i] = canonicalSpelling(clang_getArgType(type, i));
    return types;
}

/// As it is written, before any conversion that the call makes.
std::string typeOfArgument(CXCursor argument)
{
    for (std::vector<CXCursor> inner; argument.kind == CXCursor_UnexposedExpr; argument = inner[0]) {
        inner = childrenOf(argument);
        if (inner.size() != 1 || !clang_equalRanges(clang_getCursorExtent(inner[0]), clang_getCursorExtent(argument)))
            break;
    }
    // clang declares built-in functions with the integer type behind size_t.
    const Builtin* callee =
        argument.kind == CXCursor_CallExpr ? findBuiltin(toString(clang_getCursorSpelling(argument))) : nullptr;
    return callee && !callee->forms.empty() && callee->forms[0].starts_with("size_t ")
               ? "size_t"
               : canonicalSpelling(clang_getCursorType(argument));
}

bool isOnLineOfAny(const SourceLocation& at, std::span<const SourceLocation> places)
{
    return std::ranges::any_of(
        places, [&at](const SourceLocation& place) { return place.line == at.line && place.file == at.file; });
}

class TreeReader {
public:
    TreeReader(const Unit& unit, std::size_t number, std::span<const SourceLocation> places, CompilerFacts& facts)
        : m_unit(unit), m_number(number), m_places(places), m_facts(facts)
    {
    }

    void readDeclarations(const std::vector<CXCursor>& cursors)
    {
        for (const CXCursor cursor : cursors) {
            if (cursor.kind == CXCursor_FunctionDecl)
                readFunction(cursor);
            else if (cursor.kind == CXCursor_VarDecl)
                readVariable(cursor, false);
            else if (cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec)
                readDeclarations(childrenOf(cursor));
        }
    }

private:
    SourceLocation placeOf(CXCursor cursor) const { return m_unit.locateToken(clang_getCursorLocation(cursor)); }

    std::string idOf(CXCursor function) const
    {
        const bool isShared = clang_getCursorLinkage(function) == CXLinkage_External;
        return (isShared ? "" : std::to_string(m_number)) + toString(clang_getCursorUSR(function));
    }

    void readFunction(CXCursor cursor)
    {
        m_facts.functions.push_back({.name = toString(clang_getCursorSpelling(cursor)),
                                     .id = idOf(cursor),
                                     .location = placeOf(cursor),
                                     .isKernel = isKernel(cursor),
                                     .isDefinition = clang_isCursorDefinition(cursor) != 0,
                                     .isExported = clang_Cursor_isFunctionInlined(cursor) == 0});
        m_callees.clear();
        m_largestLocalSize = 0;
        for (const CXCursor part : childrenOf(cursor))
            if (part.kind == CXCursor_CompoundStmt)
                readCode(part);
    }

    void readCode(CXCursor code)
    {
        if (!visit(code, clang_getNullCursor()))
            return;
        clang_visitChildren(
            code,
            [](CXCursor child, CXCursor parent, CXClientData self) {
                return static_cast<TreeReader*>(self)->visit(child, parent) ? CXChildVisit_Recurse
                                                                            : CXChildVisit_Continue;
            },
            this);
    }

    /// Whether to go on to its children. What sizeof, _Generic and typeof hold need not run, and is left out.
    bool visit(CXCursor cursor, CXCursor parent)
    {
        if (cursor.kind == CXCursor_UnaryExpr || cursor.kind == CXCursor_GenericSelectionExpr)
            return false;
        if (cursor.kind == CXCursor_VarDecl) {
            readVariable(cursor, true);
            if (const CXCursor value = clang_Cursor_getVarDeclInitializer(cursor); !clang_Cursor_isNull(value))
                readCode(value);
        }
        if (cursor.kind != CXCursor_CallExpr && cursor.kind != CXCursor_DeclRefExpr)
            return clang_isDeclaration(cursor.kind) == 0;
        const CXCursor callee = clang_getCursorReferenced(cursor);
        if (cursor.kind == CXCursor_CallExpr && callee.kind == CXCursor_FunctionDecl) {
            if (m_callees.insert(clang_getCanonicalCursor(callee).data[0]).second)
                m_facts.functions.back().callees.push_back({idOf(callee), placeOf(cursor)});
            readCall(cursor, callee);
        } else if (cursor.kind == CXCursor_DeclRefExpr && callee.kind == CXCursor_OverloadedDeclRef) {
            readCall(parent, callee);
        }
        return true;
    }

    void readCall(CXCursor call, CXCursor callee)
    {
        if (m_places.empty() || !isOnLineOfAny(m_unit.locate(clang_getCursorLocation(call)), m_places))
            return;
        const std::vector<CXCursor> parts = childrenOf(call);
        if (parts.empty())
            return;
        CallFacts& facts = m_facts.calls.emplace_back(
            CallFacts{.name = toString(clang_getCursorSpelling(callee)), .location = placeOf(parts[0])});
        std::transform(parts.begin() + 1, parts.end(), std::back_inserter(facts.argumentTypes), typeOfArgument);
        if (callee.kind == CXCursor_FunctionDecl)
            facts.candidates = {parameterTypesOf(callee)};
        for (unsigned i = 0; i < clang_getNumOverloadedDecls(callee); ++i)
            facts.candidates.push_back(parameterTypesOf(clang_getOverloadedDecl(callee, i)));
    }

    void readVariable(CXCursor variable, bool isInFunction)
    {
        if (isInFunction && clang_Cursor_getStorageClass(variable) != CX_SC_Static) {
            const long long size = clang_Type_getSizeOf(clang_getCursorType(variable));
            if (size > m_largestLocalSize && isQualifiedWith(variable, {"__local"})) {
                m_largestLocalSize = size;
                m_facts.functions.back().largestLocalArray = placeOf(variable);
            }
        } else if (!isQualifiedWith(variable, {"const", "__constant", "sampler_t"})) {
            m_facts.variables.push_back({toString(clang_getCursorSpelling(variable)), placeOf(variable), isInFunction});
        }
    }

    const Unit& m_unit;
    std::size_t m_number;
    std::span<const SourceLocation> m_places;
    CompilerFacts& m_facts;
    std::set<const void*> m_callees; ///< of the function being read
    long long m_largestLocalSize = 0;
};

bool hasFatalError(const Unit& unit)
{
    CXDiagnosticSet all = clang_getDiagnosticSetFromTU(unit.handle());
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(all); ++i)
        if (clang_getDiagnosticSeverity(clang_getDiagnosticInSet(all, i)) == CXDiagnostic_Fatal)
            return true;
    return false;
}

} // namespace

CompilerFacts factsOf(std::span<const Unit> units, std::span<const SourceLocation> places)
{
    CompilerFacts facts{.isComplete = std::ranges::none_of(units, hasFatalError), .inactive = inactiveLinesOf(units)};
    for (const Unit& unit : units) {
        TreeReader(unit, &unit - units.data(), places, facts).readDeclarations(unit.ownCursors());
        std::ranges::move(inclusionsOf(unit), std::back_inserter(facts.inclusions));
        if (places.empty())
            continue;
        std::ranges::move(expandMacrosAt(unit, places), std::back_inserter(facts.macros));
        std::ranges::copy_if(diagnosticsOf(unit), std::back_inserter(facts.diagnostics),
                             [places](const Diagnostic& found) { return isOnLineOfAny(found.location, places); });
    }
    return facts;
}

} // namespace clyde
