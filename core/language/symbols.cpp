#include "language/symbols.h"

#include "base/units.h"
#include "diagnostics/builtins.h"
#include "source/c_tokens.h"

#include <algorithm>
#include <tuple>

namespace clyde {
namespace {

constexpr std::size_t longestMacroShown = 600;

std::string nameOfCursor(CXCursor cursor)
{
    // clang spells a struct with no name by its typedef, and places it at its keyword.
    const bool isTag =
        cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_UnionDecl || cursor.kind == CXCursor_EnumDecl;
    if (isTag &&
        clang_equalLocations(clang_getCursorLocation(cursor), clang_getRangeStart(clang_getCursorExtent(cursor))))
        return {};
    return toString(clang_getCursorSpelling(cursor));
}

std::string declare(CXType type, const std::string& name)
{
    const std::string spelling = spellingOf(type);
    const std::size_t extents = std::min(spelling.find('['), spelling.size());
    const std::string_view element = trimmed(std::string_view(spelling).substr(0, extents));
    const char* gap = element.ends_with('*') || name.empty() ? "" : " ";
    return fmt::format("{}{}{}{}", element, gap, name, spelling.substr(extents));
}

std::string functionDeclaration(CXCursor function)
{
    std::vector<std::string> parameters;
    for (int i = 0; i < clang_Cursor_getNumArguments(function); ++i) {
        const CXCursor parameter = clang_Cursor_getArgument(function, i);
        parameters.push_back(declare(clang_getCursorType(parameter), nameOfCursor(parameter)));
    }
    return fmt::format("{}({})", declare(clang_getCursorResultType(function), nameOfCursor(function)),
                       fmt::join(parameters, ", "));
}

/// The macro's name, parameters and body, from its tokens, since it may come from a -D or one of clang's headers.
std::string macroText(const Unit& unit, CXCursor macro)
{
    CXToken* tokens = nullptr;
    unsigned count = 0;
    clang_tokenize(unit.handle(), clang_getCursorExtent(macro), &tokens, &count);
    std::string text;
    unsigned previousEnd = 0;
    for (const CXToken token : std::span(tokens, count)) {
        const CXSourceRange extent = clang_getTokenExtent(unit.handle(), token);
        unsigned start = 0;
        clang_getSpellingLocation(clang_getRangeStart(extent), nullptr, nullptr, nullptr, &start);
        if (text.size() > longestMacroShown) {
            text += " ...";
            break;
        }
        text +=
            (text.empty() || start == previousEnd ? "" : " ") + toString(clang_getTokenSpelling(unit.handle(), token));
        clang_getSpellingLocation(clang_getRangeEnd(extent), nullptr, nullptr, nullptr, &previousEnd);
    }
    clang_disposeTokens(unit.handle(), tokens, count);
    return text;
}

std::string declarationOf(const Unit& unit, CXCursor cursor)
{
    switch (cursor.kind) {
    case CXCursor_FunctionDecl:
        return functionDeclaration(cursor);
    case CXCursor_MacroDefinition:
        return "#define " + macroText(unit, cursor);
    case CXCursor_EnumConstantDecl:
        return fmt::format("{} = {}", nameOfCursor(cursor), clang_getEnumConstantDeclValue(cursor));
    case CXCursor_TypedefDecl:
        if (clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))
            return nameOfCursor(cursor);
        return "typedef " + declare(clang_getTypedefDeclUnderlyingType(cursor), nameOfCursor(cursor));
    case CXCursor_StructDecl:
    case CXCursor_UnionDecl:
    case CXCursor_EnumDecl:
        return spellingOf(clang_getCursorType(cursor));
    default:
        return declare(clang_getCursorType(cursor), nameOfCursor(cursor));
    }
}

/// clang declares built-in functions with the integer type behind size_t. `form` shows where that stands.
std::string withSizeTypes(const std::string& declaration, std::string_view form)
{
    std::string result;
    for (std::string_view rest = declaration; !rest.empty();) {
        const bool isSize = form.starts_with("size_t ") && (rest.starts_with("ulong") || rest.starts_with("uint"));
        if (isSize)
            rest.remove_prefix(std::min(rest.find_first_of(" ,)"), rest.size()));
        const auto partSize = [](std::string_view text) {
            return std::min(text.find_first_not_of("(, ", text.find_first_of("(,")), text.size());
        };
        result.append(isSize ? "size_t" : "").append(rest.substr(0, partSize(rest)));
        rest.remove_prefix(partSize(rest));
        form.remove_prefix(partSize(form));
    }
    return result;
}

/// "32 bytes, aligned to 16" for types and arrays, with the offset for a field.
std::string sizeNote(CXCursor cursor)
{
    const CXType type = clang_getCursorType(cursor);
    const bool isField = cursor.kind == CXCursor_FieldDecl;
    const bool matters = isField || kindOf(cursor.kind) == SymbolKind::Type || type.kind == CXType_ConstantArray;
    const long long size = matters ? clang_Type_getSizeOf(type) : -1;
    if (size < 0)
        return {};
    if (isField && clang_Cursor_getOffsetOfField(cursor) >= 0)
        return fmt::format("{} at offset {}", formatCount(size, "byte"), clang_Cursor_getOffsetOfField(cursor) / 8);
    return fmt::format("{}, aligned to {}", formatCount(size, "byte"), clang_Type_getAlignOf(type));
}

} // namespace

bool isKernel(CXCursor function)
{
    // libclang has no name for the kernel attribute or its calling convention; printing shows the former.
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(function);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1);
    const std::string text = toString(clang_getCursorPrettyPrinted(function, policy));
    clang_PrintingPolicy_dispose(policy);
    return std::ranges::any_of(tokenize(text),
                               [](const Token& t) { return t.text == "kernel" || t.text == "__kernel"; });
}

std::optional<SymbolKind> kindOf(CXCursorKind kind)
{
    switch (kind) {
    case CXCursor_FunctionDecl:
        return SymbolKind::Function;
    case CXCursor_StructDecl:
    case CXCursor_UnionDecl:
    case CXCursor_EnumDecl:
    case CXCursor_TypedefDecl:
        return SymbolKind::Type;
    case CXCursor_FieldDecl:
        return SymbolKind::Field;
    case CXCursor_VarDecl:
    case CXCursor_ParmDecl:
        return SymbolKind::Variable;
    case CXCursor_EnumConstantDecl:
        return SymbolKind::Constant;
    case CXCursor_MacroDefinition:
        return SymbolKind::Macro;
    default:
        return std::nullopt;
    }
}

std::vector<Symbol> outlineOf(const Unit& unit)
{
    std::vector<Symbol> symbols;
    for (const CXCursor cursor : unit.ownCursors()) {
        const std::optional<SymbolKind> kind = kindOf(cursor.kind);
        if (!kind || (kind == SymbolKind::Function && !clang_isCursorDefinition(cursor)))
            continue;
        Symbol symbol{nameOfCursor(cursor), *kind, declarationOf(unit, cursor),
                      unit.locateToken(clang_getCursorLocation(cursor))};
        if (kind == SymbolKind::Function && isKernel(cursor))
            symbol.kind = SymbolKind::Kernel;
        if (isIdentifier(symbol.name) && !symbol.location.file.empty())
            symbols.push_back(std::move(symbol));
    }
    std::ranges::stable_sort(symbols, {}, [](const Symbol& s) { return std::tie(s.location.file, s.location.line); });
    return symbols;
}

Description describeAt(const Unit& unit, const SourceFile& file, std::size_t offset)
{
    const CXCursor cursor = unit.cursorAt(file.path, offset);
    if (cursor.kind == CXCursor_InclusionDirective) {
        const std::string path = toString(clang_getFileName(clang_getIncludedFile(cursor)));
        return path.empty() ? Description{}
                            : Description{.declaration = absolutePath(path), .definition = {absolutePath(path), 1, 1}};
    }
    const std::vector<Token> tokens = tokenize(file.text);
    const auto token =
        std::ranges::lower_bound(tokens, offset, {}, [](const Token& t) { return t.offset + t.text.size(); });
    const auto word = token != tokens.end() && token->kind != Token::Kind::Identifier ? token + 1 : token;
    if (word == tokens.end() || word->offset > offset || word->kind != Token::Kind::Identifier)
        return {};

    Description description{std::string(word->text)};
    const CXCursor named = unit.cursorAt(file.path, word->offset);
    const CXCursor target = clang_getCursorReferenced(named);
    if (kindOf(target.kind) && nameOfCursor(target) == word->text) {
        const CXCursor definition = clang_getCursorDefinition(target);
        const CXCursor shown = clang_Cursor_isNull(definition) ? target : definition;
        description.declaration = declarationOf(unit, shown);
        description.size = sizeNote(shown);
        // clang declares a built-in function at the place of its first call.
        const CXSourceRange extent = clang_getCursorExtent(shown);
        const bool isImplicit = shown.kind == CXCursor_FunctionDecl && unit.textOf(extent).size() <= word->text.size();
        if (!isImplicit)
            description.definition = unit.locateToken(clang_getCursorLocation(shown));
        if (!description.definition.file.empty()) {
            description.about = toString(clang_Cursor_getBriefCommentText(shown));
            return description;
        }
    } else if (word != tokens.begin() && (word - 1)->text == "." && clang_isExpression(named.kind)) {
        description.declaration = declare(clang_getCursorType(named), "." + description.name);
        return description;
    }
    if (const auto builtin = builtins().find(word->text);
        builtin != builtins().end() && !builtin->second.about.empty()) {
        description.about = builtin->second.about;
        // The overload that was chosen has no names for its parameters, so the general form follows it.
        const std::string form = builtin->second.forms.empty() ? "" : builtin->second.forms[0];
        description.declaration = withSizeTypes(description.declaration, form);
        if (target.kind == CXCursor_FunctionDecl && form.find("gentype") != std::string::npos)
            description.declaration += '\n' + form;
        else if (target.kind != CXCursor_FunctionDecl && !form.empty())
            description.declaration = form;
        else if (description.declaration.empty())
            description.declaration = description.name;
    }
    return description;
}

SourceLocation findFunctionBody(const Unit& unit, const std::string& name)
{
    for (const CXCursor cursor : unit.ownCursors())
        if (cursor.kind == CXCursor_FunctionDecl && clang_isCursorDefinition(cursor) && nameOfCursor(cursor) == name)
            return unit.locateToken(clang_getCursorLocation(cursor));
    return {};
}

} // namespace clyde
