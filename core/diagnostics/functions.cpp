#include "diagnostics/functions.h"

#include "diagnostics/program_index.h"
#include "diagnostics/type_names.h"

#include <algorithm>

namespace clyde {

bool Function::says(std::string_view word) const
{
    return std::ranges::find(head, word, &Token::text) != head.end();
}

std::vector<Function> findFunctions(Tokens tokens)
{
    std::vector<Function> functions;
    std::size_t start = 0;
    Function found{};
    bool initialises = false;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const std::string_view text = tokens[i].text;
        if (tokens[i].inDirective) {
            start += start == i ? 1 : 0;
        } else if (text == "=") {
            initialises = true;
        } else if (text == "(") {
            const std::size_t close = closingBracket(tokens, i);
            if (i > start && !initialises && tokens[i - 1].kind == Token::Kind::Identifier &&
                !tokens[i - 1].text.starts_with("__attribute"))
                found = {&tokens[i - 1], {}, tokens.subspan(i + 1, close - i - 1)};
            i = close;
        } else if (text == "{" || text == ";") {
            const std::size_t last = text == "{" ? std::min(closingBracket(tokens, i), tokens.size() - 1) : i;
            if (found.name && !initialises)
                functions.push_back({found.name, tokens.subspan(start, i - start), found.parameters,
                                     tokens.subspan(i, text == "{" ? last - i + 1 : 0)});
            i = last;
            start = i + 1;
            found = {};
            initialises = false;
        }
    }
    return functions;
}

std::vector<Tokens> directivesIn(Tokens tokens)
{
    std::vector<Tokens> directives;
    for (auto start = tokens.begin(); start != tokens.end();) {
        const auto end = std::find_if(start + 1, tokens.end(), [](const Token& token) { return token.startsLine; });
        if (start->inDirective)
            directives.emplace_back(start, end);
        start = end;
    }
    return directives;
}

std::vector<Tokens> splitAtCommas(Tokens list)
{
    std::vector<Tokens> items;
    for (std::size_t start = 0, i = 0; !list.empty() && i <= list.size(); ++i) {
        if (i == list.size() || list[i].text == ",") {
            items.push_back(list.subspan(start, i - start));
            start = i + 1;
        } else {
            i = std::min(closingBracket(list, i), list.size() - 1);
        }
    }
    return items;
}

bool isTypeWord(std::string_view word)
{
    constexpr std::string_view words[] = {"void",    "bool",      "unsigned",   "signed",    "const", "volatile",
                                          "struct",  "union",     "enum",       "global",    "local", "constant",
                                          "private", "read_only", "write_only", "read_write"};
    return std::ranges::count(words, word.starts_with("__") ? word.substr(2) : word) > 0 || NumericType::named(word);
}

} // namespace clyde
