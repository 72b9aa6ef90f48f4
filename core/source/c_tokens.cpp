#include "source/c_tokens.h"

#include <algorithm>

namespace clyde {
namespace {

bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}

bool isWordCharacter(char c)
{
    return isDigit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

std::size_t continuationSize(std::string_view rest)
{
    return rest.starts_with("\\\r\n") ? 3 : rest.starts_with("\\\n") ? 2 : 0;
}

bool endsLine(char c)
{
    return c == '\n' || c == '\r';
}

std::pair<Token::Kind, std::size_t> firstToken(std::string_view rest)
{
    std::size_t size = 1;
    if (isDigit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && isDigit(rest[1]))) {
        const auto isExponentSign = [rest](std::size_t i) {
            return (rest[i] == '+' || rest[i] == '-') && std::string_view("eEpP").find(rest[i - 1]) != rest.npos;
        };
        while (size < rest.size() && (isWordCharacter(rest[size]) || rest[size] == '.' || isExponentSign(size)))
            ++size;
        return {Token::Kind::Number, size};
    }
    if (isWordCharacter(rest[0])) {
        while (size < rest.size() && isWordCharacter(rest[size]))
            ++size;
        return {Token::Kind::Identifier, size};
    }
    if (rest[0] == '"' || rest[0] == '\'') {
        while (size < rest.size() && rest[size] != rest[0] && !endsLine(rest[size]))
            size += rest[size] == '\\' ? std::max<std::size_t>(2, continuationSize(rest.substr(size))) : 1;
        const bool closed = size < rest.size() && rest[size] == rest[0];
        return {Token::Kind::Literal, std::min(size + (closed ? 1 : 0), rest.size())};
    }
    return {Token::Kind::Punctuation, 1};
}

} // namespace

std::size_t ignoredSize(std::string_view rest)
{
    if (rest.starts_with("/*"))
        return std::min(rest.find("*/", 2), rest.size() - 2) + 2;
    if (rest.starts_with("//")) {
        std::size_t size = 2;
        while (size < rest.size() && !endsLine(rest[size]))
            size += std::max<std::size_t>(1, continuationSize(rest.substr(size)));
        return size;
    }
    return rest[0] == ' ' || rest[0] == '\t' || rest[0] == '\f' || rest[0] == '\v' ? 1 : continuationSize(rest);
}

std::vector<Token> tokenize(std::string_view text)
{
    std::vector<Token> tokens;
    bool startsLine = true;
    bool inDirective = false;
    for (std::size_t offset = 0; offset < text.size();) {
        const std::string_view rest = text.substr(offset);
        if (endsLine(rest[0])) {
            startsLine = true;
            ++offset;
        } else if (const std::size_t ignored = ignoredSize(rest)) {
            offset += ignored;
        } else {
            const auto [kind, size] = firstToken(rest);
            if (startsLine)
                inDirective = rest[0] == '#';
            tokens.push_back({kind, rest.substr(0, size), offset, startsLine, inDirective});
            startsLine = false;
            offset += size;
        }
    }
    return tokens;
}

bool isIdentifier(std::string_view text)
{
    return !text.empty() && !isDigit(text[0]) && std::ranges::all_of(text, isWordCharacter);
}

} // namespace clyde
