// The part of LanguageService that needs only a program's file scope. It reads no function's body, and keeps nothing.

#include "language/language_service.h"
#include "language/unit.h"
#include "source/c_tokens.h"

#include <algorithm>

namespace clyde {
namespace {

constexpr std::string_view constantPrefix = "clyde_constant_";

/// Calls `visit(cursor)` for all that stands at file scope.
template <typename Visit>
Result<> visitFileScope(const ClangProgram& program, std::string_view appendix, Visit visit)
{
    const std::unique_ptr<void, decltype(&clang_disposeIndex)> index{clang_createIndex(0, 0), clang_disposeIndex};
    std::vector<std::string> arguments = program.arguments;
    arguments.emplace_back("-fno-spell-checking"); // or a name would get the value of one like it
    for (ProgramSource& part : program.units()) {
        Unit unit(index.get(), CXTranslationUnit_SkipFunctionBodies | CXTranslationUnit_KeepGoing);
        unit.setProgram(std::move(part), arguments, appendix);
        CLYDE_TRY(unit.parse());
        for (const CXCursor& cursor : unit.ownCursors())
            visit(cursor);
    }
    return {};
}

std::optional<Number> constantValueOf(CXCursor variable)
{
    const std::unique_ptr<void, decltype(&clang_EvalResult_dispose)> result{clang_Cursor_Evaluate(variable),
                                                                            clang_EvalResult_dispose};
    const CXEvalResultKind kind = result ? clang_EvalResult_getKind(result.get()) : CXEval_UnExposed;
    if (kind == CXEval_Float)
        return Number(clang_EvalResult_getAsDouble(result.get()));
    if (kind != CXEval_Int)
        return std::nullopt;
    return clang_EvalResult_isUnsignedInt(result.get()) != 0 ? Number(clang_EvalResult_getAsUnsigned(result.get()))
                                                             : Number(clang_EvalResult_getAsLongLong(result.get()));
}

} // namespace

Result<std::vector<std::string>> LanguageService::answer(const IncludesRequest& request)
{
    std::vector<std::string> names;
    CLYDE_TRY(visitFileScope(request.program, {}, [&names](CXCursor cursor) {
        if (cursor.kind == CXCursor_InclusionDirective)
            names.push_back(toString(clang_getCursorSpelling(cursor)));
    }));
    std::ranges::sort(names);
    names.erase(std::unique(names.begin(), names.end()), names.end());
    return names;
}

Result<std::vector<std::optional<Number>>> LanguageService::answer(const ConstantsRequest& request)
{
    const std::vector<std::string>& names = request.names;
    std::string appendix = "\n";
    for (const std::string& name : names)
        if (isIdentifier(name))
            appendix += fmt::format("__constant __typeof__(+({1})) {0}{1} = ({1});\n", constantPrefix, name);

    std::vector<std::optional<Number>> values(names.size());
    std::string disputed;
    CLYDE_TRY(visitFileScope(request.program, appendix, [&](CXCursor cursor) {
        const std::string variable = cursor.kind == CXCursor_VarDecl ? toString(clang_getCursorSpelling(cursor)) : "";
        if (!variable.starts_with(constantPrefix) || clang_isInvalidDeclaration(cursor) != 0)
            return;
        const auto name = std::ranges::find(names, variable.substr(constantPrefix.size()));
        const std::optional<Number> value = name != names.end() ? constantValueOf(cursor) : std::nullopt;
        if (value && std::exchange(values[name - names.begin()], value).value_or(*value) != *value)
            disputed = *name;
    }));
    if (!disputed.empty())
        return fail("the linked sources give '{}' different values", disputed);
    return values;
}

} // namespace clyde
