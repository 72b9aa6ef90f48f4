#include "language/completion.h"

#include "data/element_type.h"
#include "diagnostics/builtins.h"
#include "language/symbols.h"
#include "source/c_tokens.h"

#include <algorithm>
#include <cctype>

namespace clyde {
namespace {

/// libclang completes no swizzles, but it names the type when it refuses `->` on a vector.
std::optional<ElementType> vectorBefore(Unit& unit, const std::string& path, std::size_t dot)
{
    const auto results = unit.complete(path, dot, "->x; ");
    for (unsigned i = results ? clang_codeCompleteGetNumDiagnostics(results->get()) : 0; i-- > 0;) {
        const std::string message =
            toString(clang_getDiagnosticSpelling(clang_codeCompleteGetDiagnostic(results->get(), i)));
        if (!message.starts_with("member reference type"))
            continue;
        // "... 'real4' (aka 'float4') ...", or "... 'float4' (vector of 4 'float' values) ..."
        const std::string words = replaceAll(message, "'", " ");
        const std::vector<Token> tokens = tokenize(words);
        for (std::size_t t = 0; t < tokens.size(); ++t) {
            if (const auto type = builtinType(tokens[t].text); type && type->width > 1)
                return type;
            if (tokens[t].text != "vector" || t + 4 >= tokens.size())
                continue;
            const std::string scalar = tokens[t + 3].text == "unsigned" ? fmt::format("u{}", tokens[t + 4].text)
                                                                        : std::string(tokens[t + 3].text);
            return builtinType(fmt::format("{}{}", scalar, tokens[t + 2].text));
        }
        break;
    }
    return std::nullopt;
}

std::vector<Symbol> swizzlesOf(const ElementType& vector)
{
    std::vector<Symbol> swizzles;
    const auto add = [&](std::string name, int width) {
        swizzles.push_back({std::move(name), SymbolKind::Field, vectorType(vector.scalar, width).name});
    };
    for (int i = 0; i < vector.width; ++i) {
        add(fmt::format("s{:x}", i), 1);
        if (vector.width <= 4)
            add(std::string(1, "xyzw"[i]), 1);
    }
    for (const std::string_view name : {"xy", "yx", "xz", "yz", "xyz", "zyx", "zw", "xyzw", "wzyx"})
        if (vector.width <= 4 && name.find_first_not_of(std::string_view("xyzw", vector.width)) == name.npos)
            add(std::string(name), static_cast<int>(name.size()));
    for (const char* name : {"lo", "hi", "even", "odd"})
        add(name, (vector.width + 1) / 2);
    return swizzles;
}

Symbol symbolOfResult(const CXCompletionResult& result)
{
    Symbol symbol{{}, kindOf(result.CursorKind).value_or(SymbolKind::Keyword)};
    std::string type;
    std::string rest;
    for (unsigned i = 0; i < clang_getNumCompletionChunks(result.CompletionString); ++i) {
        const CXCompletionChunkKind kind = clang_getCompletionChunkKind(result.CompletionString, i);
        (kind == CXCompletionChunk_TypedText    ? symbol.name
         : kind == CXCompletionChunk_ResultType ? type
                                                : rest) +=
            toString(clang_getCompletionChunkText(result.CompletionString, i));
    }
    if (symbol.kind != SymbolKind::Keyword)
        symbol.detail = plainSpelling(rest.empty() ? type : std::string(trimmed(type + " " + symbol.name + rest)));
    return symbol;
}

SymbolKind symbolKindOf(Builtin::Kind kind)
{
    return kind == Builtin::Kind::Function  ? SymbolKind::Builtin
           : kind == Builtin::Kind::Keyword ? SymbolKind::Keyword
           : kind == Builtin::Kind::Type    ? SymbolKind::Type
                                            : SymbolKind::Constant;
}

struct OpenCall {
    std::string_view name;
    std::size_t nameOffset = 0;
    int argument = 0;
};

std::optional<OpenCall> openCallIn(std::string_view text)
{
    const std::vector<Token> tokens = tokenize(text);
    int depth = 0;
    int commas = 0;
    for (std::size_t i = tokens.size(); i-- > 1;) {
        const std::string_view token = tokens[i].text;
        if (token == ";" || token == "{" || token == "}")
            break;
        if (token == ")" || token == "]") {
            ++depth;
        } else if (token == "," && depth == 0) {
            ++commas;
        } else if ((token == "(" || token == "[") && depth > 0) {
            --depth;
        } else if (token == "(" && tokens[i - 1].kind == Token::Kind::Identifier) {
            return OpenCall{tokens[i - 1].text, tokens[i - 1].offset, commas};
        } else if (token == "(" || token == "[") {
            commas = 0;
        }
    }
    return std::nullopt;
}

/// Finds the parameter at `index` in a form such as "float f(float a, float b)".
Signature markParameter(std::string form, std::string_view name, int index)
{
    Signature signature{std::move(form)};
    const std::string& label = signature.label;
    std::size_t start = label.find(std::string(name) + "(") + name.size() + 1;
    int depth = 0;
    for (std::size_t i = start; i < label.size() && depth >= 0; ++i) {
        depth += label[i] == '(' ? 1 : label[i] == ')' ? -1 : 0;
        if (depth > 0 || (depth == 0 && label[i] != ','))
            continue;
        if (index-- == 0 || label.substr(start, i - start) == "...") {
            signature.activeStart = start;
            signature.activeEnd = i;
            break;
        }
        start = label.find_first_not_of(' ', i + 1);
    }
    return signature;
}

} // namespace

Result<std::vector<Symbol>> completionsAt(Unit& unit, const SourceFile& file, std::size_t offset)
{
    const std::string_view text = file.text;
    while (offset > 0 && (std::isalnum(static_cast<unsigned char>(text[offset - 1])) || text[offset - 1] == '_'))
        --offset;
    const std::string_view before = text.substr(0, text.substr(0, offset).find_last_not_of(" \t\r\n") + 1);
    const bool isMember = before.ends_with('.') || before.ends_with("->");
    const bool wantsReserved = text.substr(offset).starts_with('_');

    const CompletionResults results = CLYDE_TRY(unit.complete(file.path, offset));
    std::map<std::string, Symbol> byName;
    for (const CXCompletionResult& result : std::span(results->Results, results->NumResults)) {
        Symbol symbol = symbolOfResult(result);
        if (isMember ? symbol.kind == SymbolKind::Field : wantsReserved || !symbol.name.starts_with('_'))
            byName.try_emplace(symbol.name, symbol);
    }
    if (byName.empty() && before.ends_with('.'))
        if (const auto vector = vectorBefore(unit, file.path, before.size() - 1))
            for (const Symbol& swizzle : swizzlesOf(*vector))
                byName[swizzle.name] = swizzle;

    // clang offers nothing inside comments and literals, and declares a built-in function only once it is used.
    if (!isMember && !byName.empty()) {
        for (const auto& [name, builtin] : builtins()) {
            const auto own = byName.find(name);
            const bool isHidden = own != byName.end() && own->second.kind == SymbolKind::Variable;
            // clang has a macro for each of the device's extensions.
            const bool isOffered = std::ranges::all_of(builtin.needs.features, [&byName](const std::string& feature) {
                return feature.starts_with('_') || byName.contains(feature);
            });
            if (!isHidden && isOffered && (wantsReserved || !name.starts_with('_')))
                byName[name] = {name, symbolKindOf(builtin.kind), builtin.forms.empty() ? "" : builtin.forms[0]};
        }
    }
    std::vector<Symbol> symbols;
    symbols.reserve(byName.size());
    for (auto& entry : byName)
        symbols.push_back(std::move(entry.second));
    return symbols;
}

Result<SignatureHelp> signaturesAt(Unit& unit, const SourceFile& file, std::size_t offset)
{
    SignatureHelp help;
    const std::optional<OpenCall> call = openCallIn(std::string_view(file.text).substr(0, offset));
    if (!call)
        return help;
    std::vector<std::string> forms;
    if (const auto builtin = builtins().find(call->name); builtin != builtins().end()) {
        forms = builtin->second.forms;
        help.about = builtin->second.about;
    } else {
        const CompletionResults results = CLYDE_TRY(unit.complete(file.path, call->nameOffset));
        for (const CXCompletionResult& result : std::span(results->Results, results->NumResults))
            if (Symbol symbol = symbolOfResult(result); symbol.name == call->name && symbol.detail.ends_with(')'))
                forms.push_back(std::move(symbol.detail));
    }
    for (std::string& form : forms)
        help.signatures.push_back(markParameter(std::move(form), call->name, call->argument));
    return help;
}

} // namespace clyde
