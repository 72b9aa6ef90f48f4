#include "diagnostics/spelling.h"

#include "diagnostics/builtins.h"

namespace clyde {
namespace {

constexpr std::size_t shortestCorrectedName = 3;
constexpr std::size_t shortestLongName = 9;
constexpr std::size_t scopeReach = 5'000; ///< tokens of a function's body before the name

bool isCalledAt(Tokens tokens, std::size_t at)
{
    return at + 1 < tokens.size() && tokens[at + 1].text == "(";
}

/// Adds the names that `tokens` seem to declare. Outside functions, brackets and structs hold none that are in scope.
void addDeclaredNames(Tokens tokens, bool atFileScope, bool called, std::vector<std::string>& names)
{
    for (std::size_t i = 1; i < tokens.size(); ++i) {
        const Token& before = tokens[i - 1];
        if (tokens[i].inDirective && before.text != "define")
            continue;
        const bool opensEnum = before.text == "enum" || (i > 1 && tokens[i - 2].text == "enum");
        if (atFileScope && !opensEnum && tokens[i].text.find_first_of("({") == 0) {
            i = closingBracket(tokens, i);
            continue;
        }
        const bool declares =
            atFileScope ||
            (before.kind == Token::Kind::Identifier && before.text != "return" && before.text != "else") ||
            before.text == "," || (before.text == "*" && i > 1 && tokens[i - 2].kind == Token::Kind::Identifier);
        if (declares && tokens[i].kind == Token::Kind::Identifier &&
            (isCalledAt(tokens, i) == called || before.text == "define"))
            names.emplace_back(tokens[i].text);
    }
}

bool isOneSlipAway(std::string_view a, std::string_view b)
{
    for (; !a.empty() && !b.empty() && a.front() == b.front(); b.remove_prefix(1))
        a.remove_prefix(1);
    for (; !a.empty() && !b.empty() && a.back() == b.back(); b.remove_suffix(1))
        a.remove_suffix(1);
    return std::max(a.size(), b.size()) <= 1 || (a.size() == 2 && b.size() == 2 && a[0] == b[1] && a[1] == b[0]);
}

/// Ordinary words lie near short built-in ones, as "count" does to "const", so these must be very near, and a keyword
/// or type must be able to stand there.
void addLikelyBuiltins(Tokens name, std::vector<std::string>& names)
{
    const bool called = isCalledAt(name, 0);
    const bool mayBeKeyword =
        name.size() > 1 && (name[1].kind != Token::Kind::Punctuation || name[1].text.find_first_of("*);") == 0);
    const std::string wanted = lowerCase(name[0].text);
    for (const auto& [builtin, description] : builtins()) {
        if ((description.kind == Builtin::Kind::Function) != called)
            continue;
        const std::string lower = lowerCase(builtin);
        if ((called || mayBeKeyword || lower != builtin) &&
            (wanted.size() >= shortestLongName || isOneSlipAway(wanted, lower)))
            names.push_back(builtin);
    }
}

} // namespace

std::optional<std::string> suggestBuiltinFunction(std::string_view name)
{
    std::vector<std::string> names;
    for (const auto& [builtin, description] : builtins())
        if (description.kind == Builtin::Kind::Function)
            names.push_back(builtin);
    return nearestName(name, names);
}

std::optional<std::string> suggestName(Tokens name, const Token& use, const IndexedFile& file, ProgramFacts& facts)
{
    const std::string_view word = name[0].text;
    if (word.size() < shortestCorrectedName)
        return std::nullopt;
    const bool called = isCalledAt(name, 0);
    std::vector<std::string> names;
    if (const Function* function = facts.functionAround(file, use)) {
        const Tokens above(std::min(function->body.data(), &use), &use);
        addDeclaredNames(function->parameters, false, called, names);
        addDeclaredNames(above.last(std::min(above.size(), scopeReach)), false, called, names);
    }
    for (const IndexedFile* other : facts.index().files())
        addDeclaredNames(other == &file ? Tokens(file.tokens().data(), &use) : other->tokens(), true, called, names);
    for (const Define& define : facts.index().program().defines)
        names.push_back(define.name);
    std::erase_if(names, [](const std::string& found) {
        const Builtin* builtin = findBuiltin(found);
        return builtin && builtin->kind != Builtin::Kind::Function;
    });
    addLikelyBuiltins(name, names);
    std::erase(names, word);
    // Of names that are equally near, the first wins.
    std::stable_partition(names.begin(), names.end(), [word](const std::string& found) { return found[0] == word[0]; });
    return nearestName(word, names);
}

} // namespace clyde
