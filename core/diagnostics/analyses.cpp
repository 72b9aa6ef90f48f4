#include "diagnostics/analyses.h"

#include "diagnostics/builtins.h"
#include "diagnostics/porting.h"
#include "diagnostics/spelling.h"
#include "diagnostics/type_names.h"

namespace clyde {
namespace {

const Token* tokenOf(const Suspect& suspect)
{
    return suspect.file ? suspect.file->tokenAt(suspect.spot) : nullptr;
}

bool isMisspelt(Suspect& suspect, ProgramFacts& facts)
{
    const Token* token = tokenOf(suspect);
    const std::string& name = suspect.captures["name"];
    const bool inSource = token && token->text == name;
    const IndexedFile* user = facts.index().find(suspect.diagnostic.location.file);
    const Token* use = user ? user->tokenAt(suspect.diagnostic.location) : nullptr;
    std::optional<std::string> nearest;
    if (inSource && use)
        nearest =
            suggestName(suspect.file->tokens().subspan(token - suspect.file->tokens().data()), *use, *user, facts);
    // A compiler's guess among the built-ins is often a function where a value is wanted.
    const auto guess = matchWildcards("*did you mean '<other>'?", suspect.diagnostic.message);
    if (!nearest && guess && !(inSource && findBuiltin(guess->at("other"))))
        nearest = guess->at("other");
    if (!nearest && !inSource && name.size() > 6)
        nearest = suggestBuiltinFunction(name);
    suspect.captures["other"] = nearest.value_or("");
    return nearest.has_value();
}

/// The fix declares the function above its caller, unless its signature needs a type that may come later.
bool isDefinedLater(Suspect& suspect, ProgramFacts& facts)
{
    const Token* token = tokenOf(suspect);
    const Function* caller = token ? facts.functionAround(*suspect.file, *token) : nullptr;
    if (!caller)
        return false;
    const auto& all = facts.functionsIn(*suspect.file);
    const auto later = std::find_if(all.begin() + (caller - all.data()), all.end(),
                                    [&](const Function& f) { return f.name->text == suspect.captures["name"]; });
    if (later == all.end())
        return false;
    // A name that the function or a parameter has is followed by one of these; any other is a type's.
    const auto needsNoDeclaration = [](const Token& t) {
        return t.kind != Token::Kind::Identifier || findBuiltin(t.text) ||
               isAmong((&t + 1)->text, {"(", ",", ")", "["});
    };
    if (std::ranges::all_of(later->head, needsNoDeclaration)) {
        const std::string_view lineEnd = suspect.file->text().find("\r\n") == std::string_view::npos ? "\n" : "\r\n";
        suspect.fixes.push_back({fmt::format("Declare '{}' above '{}'", later->name->text, caller->name->text),
                                 {{suspect.file->locate(caller->head[0].text.substr(0, 0)),
                                   fmt::format("{0};{1}{1}", textOf(later->head), lineEnd)}}});
    }
    return true;
}

/// Elsewhere in a line, a missing ';' is more often a missing operator.
bool endsItsLine(Suspect& suspect, ProgramFacts&)
{
    const Tokens line = suspect.file ? suspect.file->tokensOnLine(suspect.spot.line) : Tokens();
    if (!line.empty() && suspect.file->lines().offsetOf(suspect.spot.line, suspect.spot.column) ==
                             line.back().offset + line.back().text.size())
        suspect.fixes.push_back(
            {"Insert ';'", {{suspect.file->locate(line.back().text.substr(line.back().text.size())), ";"}}});
    return !suspect.fixes.empty() || !suspect.file;
}

/// The first '{' whose '}' is indented less than it, or else the last that has none; null if all are closed.
const Token* findUnclosedBrace(const IndexedFile& file)
{
    const auto indentOf = [&](const Token* token) {
        return file.lines().line(file.lines().lineAt(token->offset)).find_first_not_of(" \t");
    };
    std::vector<const Token*> open;
    const Token* misaligned = nullptr;
    for (const Token& token : file.tokens()) {
        if (token.text == "{")
            open.push_back(&token);
        if (token.text != "}" || open.empty())
            continue;
        if (!misaligned && token.startsLine && indentOf(&token) < indentOf(open.back()) && open.size() > 1)
            misaligned = open.back();
        open.pop_back();
    }
    return open.empty() ? nullptr : misaligned ? misaligned : open.back();
}

bool findsUnclosedBlock(Suspect& suspect, ProgramFacts&)
{
    const Token* token = tokenOf(suspect);
    if (suspect.diagnostic.message == "expected expression" && !(token && token->text.ends_with("kernel")))
        return false;
    if (const Token* brace = suspect.file ? findUnclosedBrace(*suspect.file) : nullptr)
        suspect.notes.push_back({.severity = Severity::Note,
                                 .origin = suspect.diagnostic.origin,
                                 .location = suspect.file->locate(brace->text),
                                 .message = "by its indentation, this is the block that is not closed",
                                 .role = Role::Detail});
    return true;
}

bool mayBeCalled(Suspect& suspect, ProgramFacts&)
{
    const Token* name = tokenOf(suspect);
    return !name || (name != &suspect.file->tokens().back() && name[1].text == "(");
}

bool isCalled(Suspect& suspect, ProgramFacts& facts)
{
    return matchAny({"*function*", "implicit *"}, suspect.diagnostic.message) ||
           (tokenOf(suspect) && mayBeCalled(suspect, facts));
}

bool isUsedAsType(Suspect& suspect, ProgramFacts&)
{
    const Token* name = tokenOf(suspect);
    if (!name || suspect.diagnostic.message.starts_with("unknown type name"))
        return true;
    const Tokens all = suspect.file->tokens();
    const bool isCast = name != all.data() && name[-1].text == "(" && name + 2 < &all.back() && name[1].text == ")" &&
                        (name[2].kind != Token::Kind::Punctuation || name[2].text == "(");
    return isCast || (name != &all.back() && name[1].kind == Token::Kind::Identifier);
}

template <typename Test>
bool typesAre(Suspect& suspect, Test test)
{
    const auto to = NumericType::named(suspect.captures["to"]);
    const auto from = NumericType::named(suspect.captures["from"]);
    return to && from && test(*to, *from);
}

bool haveSameWidth(Suspect& suspect, ProgramFacts&)
{
    return typesAre(suspect, [](NumericType to, NumericType from) { return to.width == from.width; });
}

bool differInWidth(Suspect& suspect, ProgramFacts&)
{
    return typesAre(suspect, [](NumericType to, NumericType from) { return to.width != from.width; });
}

bool findsDoubleConstant(Suspect& suspect, ProgramFacts&)
{
    const Token* mark = tokenOf(suspect);
    if (!mark || !matchWildcards("*'*float*", suspect.diagnostic.message))
        return true;
    const Tokens all = suspect.file->tokens();
    const auto at = static_cast<std::size_t>(mark - all.data());
    for (const std::size_t near : {at + 1, at + 2, at - 1})
        if (suspect.fixes.empty() && near < all.size() && all[near].kind == Token::Kind::Number &&
            all[near].text.find_first_of(".eE") != std::string_view::npos &&
            all[near].text.find_first_of("xXfFhH") == std::string_view::npos)
            suspect.fixes.push_back({fmt::format("Use '{}f'", all[near].text),
                                     {{suspect.file->locate(all[near].text), fmt::format("{}f", all[near].text)}}});
    return true;
}

bool findsWholeFloat(Suspect& suspect, ProgramFacts&)
{
    if (const Token* number = tokenOf(suspect); number && number->text.ends_with('f')) {
        const std::string text = fmt::format("{}.0f", number->text.substr(0, number->text.size() - 1));
        suspect.fixes.push_back({fmt::format("Use '{}'", text), {{suspect.file->locate(number->text), text}}});
    }
    return true;
}

/// The conversions in a printf format, each from its '%' to its letter.
std::vector<std::string_view> conversionsIn(std::string_view format)
{
    std::vector<std::string_view> conversions;
    for (std::size_t at = format.find('%'); at != std::string_view::npos;) {
        const std::size_t letter = format.find_first_not_of("-+ #.0123456789vhlz", at + 1);
        if (letter != std::string_view::npos && format[letter] != '%')
            conversions.push_back(format.substr(at, letter - at + 1));
        at = letter == std::string_view::npos ? letter : format.find('%', letter + 1);
    }
    return conversions;
}

/// `written` with the length and letter that suit `type`.
std::string conversionFor(const NumericType& type, std::string_view written)
{
    constexpr std::string_view lengthByRank[] = {"hh", "hh", "h", "h", "hl", "hl", "l", "l", "h", "hl", "l"};
    const std::string_view length = type.width > 1 || type.scalar.ends_with("long") ? lengthByRank[type.rank()] : "";
    const bool letterSuits =
        std::string_view(type.isFloating() ? "fFeEgGaA" : "xXo").find(written.back()) != std::string_view::npos;
    const char letter = letterSuits                    ? written.back()
                        : type.isFloating()            ? 'f'
                        : type.scalar.starts_with('u') ? 'u'
                                                       : 'd';
    const std::size_t flagsEnd = written.find_first_not_of(type.isFloating() ? "%-+ #.0123456789" : "%-+ #0123456789");
    return fmt::format("{}{}{}{}", written.substr(0, flagsEnd), type.width > 1 ? fmt::format("v{}", type.width) : "",
                       length, letter);
}

bool findsFormat(Suspect& suspect, ProgramFacts&)
{
    constexpr std::size_t callReach = 500;
    const auto type = NumericType::named(plainTypeName(suspect.captures["from"]));
    const Token* token = tokenOf(suspect);
    if (!type || !token)
        return true;
    const Tokens upToArgument(suspect.file->tokens().data(), token + 1);
    const Tokens near = upToArgument.last(std::min(upToArgument.size(), callReach));
    const auto name = std::ranges::find(near.rbegin(), near.rend(), "printf", &Token::text);
    const Tokens call(name.base(), near.end());
    const std::vector<Tokens> arguments =
        name == near.rend() || call.empty() ? std::vector<Tokens>() : splitAtCommas(call.subspan(1));
    if (arguments.size() < 2 || arguments[0].size() != 1 || arguments[0][0].text.find("%*") != std::string_view::npos)
        return true;
    const std::vector<std::string_view> conversions = conversionsIn(arguments[0][0].text);
    if (arguments.size() - 2 < conversions.size()) {
        const std::string_view written = conversions[arguments.size() - 2];
        const std::string right = conversionFor(*type, written);
        if (right != written)
            suspect.fixes.push_back({fmt::format("Use '{}'", right), {{suspect.file->locate(written), right}}});
    }
    return true;
}

} // namespace

bool passesAnalysis(std::string_view name, Suspect& suspect, ProgramFacts& facts)
{
    static const std::map<std::string_view, bool (*)(Suspect&, ProgramFacts&)> analyses{
        {"spelling", isMisspelt},
        {"defined-later", isDefinedLater},
        {"called", isCalled},
        {"may-be-called", mayBeCalled},
        {"used-as-type", isUsedAsType},
        {"line-end", endsItsLine},
        {"same-width", haveSameWidth},
        {"other-width", differInWidth},
        {"format", findsFormat},
        {"unclosed-block", findsUnclosedBlock},
        {"double-constant", findsDoubleConstant},
        {"whole-float", findsWholeFloat},
        {"typography", findsOddCharacter},
        {"built-in", namesBuiltin},
        {"vendor-name", namesVendorsFunction},
        {"array-parameter", findsArrayParameter},
        {"half-and-wider", mixesHalfWithWider},
        {"numpy-type", findsNumPyType}};
    return analyses.at(name)(suspect, facts);
}

} // namespace clyde
