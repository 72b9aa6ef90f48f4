#include "diagnostics/overloads.h"

#include "base/wildcard.h"
#include "diagnostics/builtins.h"
#include "diagnostics/type_names.h"

#include <fmt/ranges.h>

namespace clyde {
namespace {

using TypeNames = std::vector<std::string>;

constexpr std::size_t maxArguments = 32;

struct Call {
    const IndexedFile* file = nullptr; ///< null unless the call is written out there
    std::vector<Tokens> arguments;
    TypeNames types; ///< "" where unknown
    bool countIsKnown = false;
    std::vector<TypeNames> candidates;
};

TypeNames plainTypeNames(TypeNames types)
{
    std::ranges::transform(types, types.begin(), plainTypeName);
    return types;
}

/// Of several calls that one macro makes, the one that clang could not resolve has the most candidates.
const CallFacts* findCallFacts(const CompilerFacts& facts, std::string_view name, const SourceLocation& at)
{
    const CallFacts* best = nullptr;
    const auto meritOf = [&at](const CallFacts& call) {
        return std::pair(call.location.column == at.column, call.candidates.size());
    };
    for (const CallFacts& call : facts.calls)
        if (call.name == name && call.location.line == at.line && call.location.file == at.file &&
            (!best || meritOf(call) > meritOf(*best)))
            best = &call;
    return best;
}

Call readCall(const SourceLocation& at, std::string_view name, ProgramFacts& facts)
{
    Call call;
    const IndexedFile* file = facts.index().find(at.file);
    const Token* token = file ? file->tokenAt(at) : nullptr;
    const Tokens rest = token && token->text == name ? Tokens(token + 1, &file->tokens().back() + 1) : Tokens();
    if (!rest.empty() && rest[0].text == "(") {
        call = {file, splitAtCommas(rest.subspan(1, closingBracket(rest, 0) - 1)), {}, true};
        call.arguments.resize(std::min(call.arguments.size(), maxArguments));
    }
    if (const CallFacts* known = file ? findCallFacts(facts.compiled(), name, at) : nullptr) {
        call.types = plainTypeNames(known->argumentTypes);
        call.countIsKnown = true;
        std::ranges::transform(known->candidates, std::back_inserter(call.candidates), plainTypeNames);
    }
    call.types.resize(std::max(call.types.size(), call.arguments.size()));
    return call;
}

/// For a call that clang did not see, one that must fail brings out the overloads.
std::vector<TypeNames> builtinOverloads(const std::string& name, const Compiler& compiler)
{
    std::vector<TypeNames> overloads;
    const SourceFile probe{"/clyde-probe/overloads.cl", fmt::format("void probe(void) {{ {}(); }}", name)};
    if (findBuiltin(name))
        for (const CallFacts& call : compiler.ask({{probe}}, {{probe.path, 1, 1}}).calls)
            std::ranges::transform(call.candidates, std::back_inserter(overloads), plainTypeNames);
    return overloads;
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
        if (types[place - 1].empty())
            types[place - 1] = plainTypeName(parts->at("type"));
    }
}

/// Changing a vector is the largest step, then losing range, then any other conversion.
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
    return (a->width != b->width                     ? 8
            : a->width > 1 && a->rank() != b->rank() ? 7
                                                     : 0) +
           (a->rank() == b->rank()  ? 0
            : a->rank() < b->rank() ? 1
                                    : 3);
}

int costOf(const TypeNames& parameters, const TypeNames& passed, bool countIsKnown)
{
    int cost = parameters.size() == passed.size() || (!countIsKnown && parameters.size() > passed.size()) ? 0 : 100;
    for (std::size_t i = 0; i < std::min(parameters.size(), passed.size()); ++i)
        cost += conversionCost(passed[i], parameters[i]);
    return cost;
}

/// Decides between overloads that are equally near.
std::pair<int, int> rarityOf(const TypeNames& parameters)
{
    constexpr std::string_view usualFirst[] = {"float", "int", "uint", "long", "ulong", "double"};
    std::pair<int, int> rarity;
    for (const std::string& parameter : parameters) {
        if (const auto type = NumericType::named(parameter)) {
            rarity.first += static_cast<int>(std::ranges::find(usualFirst, type->scalar) - std::begin(usualFirst));
            rarity.second += type->width;
        }
    }
    return rarity;
}

bool isConstant(Tokens argument)
{
    return !argument.empty() && argument.size() <= 2 && argument.back().kind == Token::Kind::Number;
}

/// The edit that gives a scalar the floating type of its parameter. Only with `mayNarrow` may a variable lose
/// precision.
std::optional<Replacement> floatingVersion(const IndexedFile& file, Tokens argument, const std::string& from,
                                           const std::string& to, bool mayNarrow)
{
    const auto passed = NumericType::named(from);
    const auto wanted = NumericType::named(to);
    if (!passed || !wanted || passed->width > 1 || wanted->width > 1 || !wanted->isFloating() || argument.empty())
        return std::nullopt;
    const std::string_view text = textOf(argument);
    if (to == "float" && text.find_first_not_of("-0123456789.") == std::string_view::npos &&
        (from == "double" || text == "0" || text[0] != '0'))
        return Replacement{file.locate(text), fmt::format("{}{}f", text, from == "double" ? "" : ".0")};
    if ((passed->isFloating() && !mayNarrow && !isConstant(argument)) ||
        text.find_first_of("\r\n") != std::string_view::npos)
        return std::nullopt;
    return Replacement{file.locate(text),
                       argument.size() == 1 ? fmt::format("({}){}", to, text) : fmt::format("({})({})", to, text)};
}

std::optional<Fix> convertArguments(const Call& call, const TypeNames& parameters)
{
    if (!call.file || call.arguments.size() != parameters.size() || call.types.size() != parameters.size())
        return std::nullopt;
    const bool hasVector = std::ranges::any_of(
        call.types, [](const std::string& type) { return NumericType::named(type).value_or(NumericType()).width > 1; });
    Fix fix;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        if (call.types[i] == parameters[i])
            continue;
        const auto edit = floatingVersion(*call.file, call.arguments[i], call.types[i], parameters[i], hasVector);
        if (!edit)
            return std::nullopt;
        fix.title += fmt::format("{} '{}'", fix.title.empty() ? "Use" : " and", edit->text);
        fix.replacements.push_back(*edit);
    }
    return fix.replacements.empty() ? std::nullopt : std::optional(fix);
}

/// Beside half or float data, a constant such as 0.5 is meant as one of those.
TypeNames intendedTypes(const Call& call)
{
    TypeNames types = call.types;
    for (const std::string data : {"half", "float"}) {
        if (std::ranges::none_of(types, [&data](const std::string& type) { return type.starts_with(data); }))
            continue;
        for (std::size_t i = 0; i < call.arguments.size(); ++i)
            if (isAmong(types[i], {"float", "double"}) && isConstant(call.arguments[i]))
                types[i] = data;
        break;
    }
    return types;
}

} // namespace

void summariseOverloads(Diagnostic& diagnostic, ProgramFacts& facts)
{
    const auto parts = matchAny({"no matching function for call to '<name>'", "call to '<name>' is ambiguous",
                                 "no instance of overloaded function \"<name>\" matches the argument list*",
                                 "more than one instance of overloaded function \"<name>\" matches the argument list*"},
                                diagnostic.message);
    if (!parts)
        return;
    for (Diagnostic& note : diagnostic.children)
        note.isNoise |= note.message.starts_with("candidate ");

    const std::string& name = parts->at("name");
    Call call = readCall(diagnostic.location, name, facts);
    takeTypesFromNotes(diagnostic, call.types);
    if (std::ranges::all_of(call.types, &std::string::empty))
        return;
    if (call.candidates.empty())
        call.candidates = builtinOverloads(name, facts.compiler());
    const TypeNames intended = intendedTypes(call);
    const auto nearest = std::ranges::min_element(call.candidates, {}, [&](const TypeNames& parameters) {
        return std::pair(costOf(parameters, intended, call.countIsKnown), rarityOf(parameters));
    });
    std::string verdict;
    if (nearest != call.candidates.end()) {
        if (auto fix = convertArguments(call, *nearest))
            diagnostic.fixes.push_back(std::move(*fix));
        if (!call.countIsKnown)
            call.types.resize(std::max(call.types.size(), nearest->size()));
        const bool fits = std::ranges::count(call.types, "") == 0 && costOf(*nearest, call.types, true) == 0;
        verdict = fits && call.countIsKnown ? "; other compilers have this form"
                                            : fmt::format("; the nearest is {}({})", name, fmt::join(*nearest, ", "));
    }
    std::ranges::replace(call.types, std::string(), std::string("?"));
    diagnostic.message += fmt::format(": you passed ({}){}", fmt::join(call.types, ", "), verdict);
}

} // namespace clyde
