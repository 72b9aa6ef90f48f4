#include "diagnostics/spelling.h"

#include "diagnostics/builtins.h"

namespace clyde {
namespace {

constexpr std::size_t shortestCorrectedName = 3;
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

} // namespace

std::optional<std::string> suggestName(const Token& token, const IndexedFile& file, ProgramFacts& facts)
{
    if (token.text.size() < shortestCorrectedName)
        return std::nullopt;
    const bool called = isCalledAt(file.tokens(), &token - file.tokens().data());
    std::vector<std::string> names;
    if (const Function* function = facts.functionAround(file, token)) {
        const Tokens above(std::min(function->body.data(), &token), &token);
        addDeclaredNames(function->parameters, false, called, names);
        addDeclaredNames(above.last(std::min(above.size(), scopeReach)), false, called, names);
    }
    for (const IndexedFile* other : facts.index().files())
        addDeclaredNames(other == &file ? Tokens(file.tokens().data(), &token) : other->tokens(), true, called, names);
    for (const Define& define : facts.index().program().defines)
        names.push_back(define.name);
    std::ranges::copy(called ? builtinFunctionNames() : builtinWordNames(), std::back_inserter(names));
    std::erase(names, token.text);
    // Of names that are equally near, the first wins.
    std::ranges::stable_partition(names, [&](const std::string& name) { return name[0] == token.text[0]; });
    return nearestName(token.text, names);
}

} // namespace clyde
