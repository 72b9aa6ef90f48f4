#include "diagnostics/overloads.h"

#include "base/wildcard.h"
#include "diagnostics/builtins.h"
#include "diagnostics/expression_types.h"

#include <fmt/ranges.h>

namespace clyde {
namespace {

using TypeNames = std::vector<std::string>;

constexpr std::size_t maxArguments = 32;
constexpr std::size_t declarationReach = 20'000; ///< tokens before a call

struct Call {
    const IndexedFile* file = nullptr; ///< null unless the call is written out there
    std::vector<Tokens> arguments;
    TypeNames types; ///< "" where unknown
};

Call readCallAt(Tokens tokens, std::size_t name, const IndexedFile* file)
{
    const Tokens rest = tokens.subspan(name + 1);
    if (rest.empty() || rest[0].text != "(")
        return {};
    Call call{file, splitAtCommas(rest.subspan(1, closingBracket(rest, 0) - 1))};
    call.arguments.resize(std::min(call.arguments.size(), maxArguments));
    for (const Tokens argument : call.arguments)
        call.types.push_back(typeOfExpression(argument, tokens.first(name).last(std::min(name, declarationReach))));
    return call;
}

Call readCall(const Diagnostic& diagnostic, std::string_view name, ProgramFacts& facts)
{
    const IndexedFile* file = facts.index().find(diagnostic.location.file);
    const Token* token = file ? file->tokenAt(diagnostic.location) : nullptr;
    if (token && token->text == name)
        return readCallAt(file->tokens(), token - file->tokens().data(), file);
    const Preprocessed::Expansion* expansion = token ? facts.expansionAround(token->text) : nullptr;
    if (!expansion)
        return {};
    const Tokens code = facts.preprocessed().tokens;
    const Tokens made = code.subspan(expansion->first, expansion->end - expansion->first);
    if (std::ranges::count(made, name, &Token::text) != 1)
        return {};
    return readCallAt(code, &*std::ranges::find(made, name, &Token::text) - code.data(), nullptr);
}

/// A compiler names the type of the first argument that does not fit each candidate.
void takeTypesFromNotes(const Diagnostic& diagnostic, TypeNames& types)
{
    for (const Diagnostic& note : diagnostic.children) {
        const auto parts = matchWildcards("*conversion from '<type>'* for <place> argument*", note.message);
        const std::size_t place = parts ? std::strtoul(parts->at("place").c_str(), nullptr, 10) : 0;
        if (place == 0 || place > maxArguments)
            continue;
        types.resize(std::max(types.size(), place));
        types[place - 1] = plainTypeName(parts->at("type"));
    }
}

/// Changing a vector's width is the largest step, then losing range, then any other conversion.
int conversionCost(const std::string& from, const std::string& to)
{
    const auto a = NumericType::named(from);
    const auto b = NumericType::named(to);
    if (from.empty() || from == to)
        return 0;
    if (!a || !b)
        return from.substr(from.rfind(' ') + 1) == to.substr(to.rfind(' ') + 1) ||
                       from.starts_with(to.substr(0, to.find(' ')))
                   ? 4
                   : 20;
    return (a->width == b->width ? 0 : 8) + (a->rank() == b->rank() ? 0 : a->rank() < b->rank() ? 1 : 3);
}

std::optional<TypeNames> nearestOverload(std::string_view name, const TypeNames& passed, bool countIsKnown,
                                         ProgramFacts& facts)
{
    std::vector<TypeNames> overloads;
    for (const Function& function : facts.functions())
        if (function.name->text == name)
            std::ranges::transform(splitAtCommas(function.parameters), std::back_inserter(overloads.emplace_back()),
                                   typeOfParameter);
    std::ranges::move(builtinOverloads(name), std::back_inserter(overloads));
    if (overloads.empty())
        return std::nullopt;
    return std::ranges::min(overloads, {}, [&](const TypeNames& parameters) {
        int cost = parameters.size() == passed.size() || (!countIsKnown && parameters.size() > passed.size()) ? 0 : 100;
        for (std::size_t i = 0; i < std::min(parameters.size(), passed.size()); ++i)
            cost += conversionCost(passed[i], parameters[i]);
        return cost;
    });
}

/// The edit that gives a whole number, or a double constant, the floating type of its parameter.
std::optional<Replacement> floatingVersion(const IndexedFile& file, Tokens argument, const std::string& from,
                                           const std::string& to)
{
    const auto passed = NumericType::named(from);
    const auto wanted = NumericType::named(to);
    if (!passed || !wanted || passed->width > 1 || wanted->width > 1 || !wanted->isFloating() || argument.empty())
        return std::nullopt;
    const std::string_view text = textOf(argument);
    if (to == "float" && text.find_first_not_of("-0123456789.") == std::string_view::npos &&
        (from == "double" || text == "0" || text[0] != '0'))
        return Replacement{file.locate(text), fmt::format("{}{}f", text, from == "double" ? "" : ".0")};
    if (passed->isFloating() || text.find_first_of("\r\n") != std::string_view::npos)
        return std::nullopt;
    return Replacement{file.locate(text),
                       argument.size() == 1 ? fmt::format("({}){}", to, text) : fmt::format("({})({})", to, text)};
}

std::optional<Fix> convertArguments(const Call& call, const TypeNames& parameters)
{
    if (!call.file || call.arguments.size() != parameters.size() || call.types.size() != parameters.size())
        return std::nullopt;
    Fix fix;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        if (call.types[i] == parameters[i])
            continue;
        const auto edit = floatingVersion(*call.file, call.arguments[i], call.types[i], parameters[i]);
        if (!edit)
            return std::nullopt;
        fix.title += fmt::format("{} '{}'", fix.title.empty() ? "Use" : " and", edit->text);
        fix.replacements.push_back(*edit);
    }
    return fix.replacements.empty() ? std::nullopt : std::optional(fix);
}

/// Beside float data, a constant such as 0.5 is meant as a float.
TypeNames intendedTypes(const Call& call)
{
    TypeNames types = call.types;
    const bool hasFloats =
        std::ranges::any_of(types, [](const std::string& type) { return type.starts_with("float"); });
    for (std::size_t i = 0; hasFloats && i < call.arguments.size(); ++i)
        if (types[i] == "double" && call.arguments[i].size() <= 2 && !call.arguments[i].empty() &&
            call.arguments[i].back().kind == Token::Kind::Number)
            types[i] = "float";
    return types;
}

} // namespace

void summariseOverloads(Diagnostic& diagnostic, ProgramFacts& facts)
{
    const auto parts =
        matchAny({"no matching function for call to '<name>'", "call to '<name>' is ambiguous"}, diagnostic.message);
    if (!parts)
        return;
    for (Diagnostic& note : diagnostic.children)
        note.isNoise |= note.message.starts_with("candidate ");

    const std::string& name = parts->at("name");
    Call call = readCall(diagnostic, name, facts);
    takeTypesFromNotes(diagnostic, call.types);
    if (std::ranges::all_of(call.types, &std::string::empty))
        return;
    const auto nearest = nearestOverload(name, intendedTypes(call), !call.arguments.empty(), facts);
    if (auto fix = nearest ? convertArguments(call, *nearest) : std::nullopt)
        diagnostic.fixes.push_back(std::move(*fix));
    if (nearest && call.arguments.empty())
        call.types.resize(std::max(call.types.size(), nearest->size()));
    std::ranges::replace(call.types, std::string(), std::string("?"));
    diagnostic.message += fmt::format(": you passed ({})", fmt::join(call.types, ", "));
    if (nearest)
        diagnostic.message += fmt::format("; the nearest is {}({})", name, fmt::join(*nearest, ", "));
}

} // namespace clyde
