#include "source/host_tokens.h"

#include "base/text.h"
#include "source/c_tokens.h"

#include <algorithm>
#include <charconv>
#include <cstdint>

#include <fmt/format.h>

namespace clyde {
namespace {

constexpr std::size_t longestRawDelimiter = 16;

bool continuesName(char c)
{
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || static_cast<unsigned char>(c) >= 0x80;
}

std::size_t lineEndSize(std::string_view rest)
{
    return rest.starts_with("\r\n") ? 2 : rest.starts_with('\n') || rest.starts_with('\r') ? 1 : 0;
}

std::string utf8Of(std::uint32_t code)
{
    if (code < 0x80)
        return {char(code)};
    const int tail = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    std::string bytes{char((0xFF80U >> tail) | (code >> (6 * tail)))};
    for (int shift = 6 * (tail - 1); shift >= 0; shift -= 6)
        bytes += char(0x80 | ((code >> shift) & 0x3F));
    return bytes;
}

/// The value and the size of the escape that `rest` starts with. A zero byte only ends a C string, so it gives nothing.
std::pair<std::string, std::size_t> decodeEscape(std::string_view rest, HostSyntax syntax)
{
    constexpr std::string_view letters = "abfnrtv\\'\"";
    constexpr std::string_view meanings = "\a\b\f\n\r\t\v\\'\"";
    const bool isPython = syntax == HostSyntax::Python;
    if (const std::size_t size = lineEndSize(rest.substr(1)); size > 0 || rest.size() == 1)
        return {"", 1 + size};
    const char letter = rest[1];
    if (const std::size_t index = letters.find(letter); index != letters.npos)
        return {{meanings[index]}, 2};

    const bool isUnicode = letter == 'u' || letter == 'U';
    const bool isHex = isUnicode || letter == 'x';
    const std::string_view digits = rest.substr(isHex ? 2 : 1, !isHex                      ? 3
                                                               : letter == 'u'             ? 4
                                                               : letter == 'x' && isPython ? 2
                                                                                           : 8);
    std::uint32_t code = 0;
    const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), code, isHex ? 16 : 8).ptr;
    if (end == digits.data())
        return isPython ? std::pair<std::string, std::size_t>("\\", 1) : std::pair(std::string{letter}, std::size_t(2));
    return {code == 0 ? "" : isUnicode || isPython ? utf8Of(code) : std::string{char(code)}, end - rest.data()};
}

class HostLexer {
public:
    HostLexer(std::string_view text, HostSyntax syntax) : m_text(text), m_syntax(syntax) {}

    /// Reads a token, or what lies between two. False at the end.
    bool advance()
    {
        const std::string_view rest = m_text.substr(m_at);
        if (rest.empty())
            return false;
        if (lineEndSize(rest) > 0)
            endLine();
        else if (const std::size_t ignored = isPython() ? ignoredInPython(rest) : ignoredSize(rest))
            m_at += ignored;
        else if (rest[0] == '#' && !m_isInDefine)
            readDirective();
        else if (continuesName(rest[0]) || rest[0] == '"' || rest[0] == '\'')
            readWordOrLiteral();
        else
            readPunctuation(rest);
        return true;
    }

    HostTokens result;

private:
    bool isPython() const { return m_syntax == HostSyntax::Python; }
    char peek() const { return m_at < m_text.size() ? m_text[m_at] : '\0'; }

    static std::size_t ignoredInPython(std::string_view rest)
    {
        if (rest[0] == '#')
            return std::min(rest.find_first_of("\r\n"), rest.size());
        return rest[0] == '/' ? 0 : ignoredSize(rest);
    }

    void add(HostToken::Kind kind, std::size_t start)
    {
        result.tokens.push_back({kind, m_text.substr(start, m_at - start), start, result.strings.size()});
    }

    void endLine()
    {
        if (isPython() ? m_depth == 0 : std::exchange(m_isInDefine, false))
            result.tokens.push_back({HostToken::Kind::Other, ";", m_at});
        ++m_at;
    }

    void readPunctuation(std::string_view rest)
    {
        if (std::string_view("([{").find(rest[0]) != rest.npos)
            ++m_depth;
        else if (std::string_view(")]}").find(rest[0]) != rest.npos && m_depth > 0)
            --m_depth;
        const std::size_t start = m_at;
        m_at += rest.size() > 1 && isAmong(rest.substr(0, 2), {"+=", "<<", "::", "->", "==", "!=", "++"}) ? 2 : 1;
        add(HostToken::Kind::Other, start);
    }

    std::string_view readWord()
    {
        const std::size_t start = m_at;
        const bool isNumber = std::isdigit(static_cast<unsigned char>(peek())) != 0;
        while (continuesName(peek()) || (isNumber && !isPython() && peek() == '\''))
            ++m_at;
        return m_text.substr(start, m_at - start);
    }

    std::string_view readWordAfterBlanks()
    {
        m_at = std::min(m_text.find_first_not_of(" \t", m_at), m_text.size());
        return readWord();
    }

    void readDirective()
    {
        const std::size_t start = m_at++;
        if (readWordAfterBlanks() == "define") {
            const std::size_t size = readWordAfterBlanks().size();
            result.tokens.push_back({HostToken::Kind::Directive, m_text.substr(start, m_at - size - start), start});
            result.tokens.push_back({HostToken::Kind::Other, ";", start});
            add(HostToken::Kind::Name, m_at - size);
            result.tokens.push_back({HostToken::Kind::Other, "=", m_at});
            m_isInDefine = true;
            return;
        }
        add(HostToken::Kind::Directive, start);
        while (m_at < m_text.size() && lineEndSize(m_text.substr(m_at)) == 0)
            m_at += std::max<std::size_t>(1, ignoredSize(m_text.substr(m_at)));
    }

    void readWordOrLiteral()
    {
        const std::size_t start = m_at;
        const std::string_view word = readWord();
        const std::string prefix = word.size() > 3 ? "?" : isPython() ? lowerCase(word) : std::string(word);
        const bool isPrefix = isPython() ? isAmong(prefix, {"", "r", "u", "b", "f", "br", "rb", "fr", "rf"})
                                         : isAmong(prefix, {"", "u8", "R", "u8R"});
        if (!isPrefix || (peek() != '"' && peek() != '\''))
            return add(HostToken::Kind::Name, start);

        const char quote = peek();
        HostString string;
        if (isPython()) {
            const std::string closer(m_text.substr(m_at, 3) == std::string(3, quote) ? 3 : 1, quote);
            m_at += closer.size();
            string =
                readBody(start, closer,
                         {quote, prefix.find('r') == prefix.npos, closer.size() == 3, prefix.find('f') != prefix.npos});
        } else if (const std::size_t open = m_text.substr(m_at, longestRawDelimiter + 2).find('(');
                   prefix.ends_with('R') && quote == '"' && open != m_text.npos) {
            const std::string closer = fmt::format("){}\"", m_text.substr(m_at + 1, open - 1));
            m_at += open + 1;
            string = readBody(start, closer, {});
        } else {
            ++m_at;
            string = readBody(start, {&quote, 1}, {quote, true, false});
        }
        if (!isPython() && (peek() == 's' || peek() == '_')) // as in "text"s
            readWord();
        add(isPython() || quote == '"' ? HostToken::Kind::String : HostToken::Kind::Other, start);
        result.strings.push_back(std::move(string));
    }

    HostString readBody(std::size_t start, std::string_view closer, LiteralForm form)
    {
        HostString string;
        const std::size_t openerSize = m_at - start;
        while (!m_text.substr(m_at).starts_with(closer)) {
            const std::string_view rest = m_text.substr(m_at);
            if (rest.empty() || (!form.spansLines && lineEndSize(rest) > 0)) {
                string.unknown = {start, openerSize, fmt::format("this string is never closed with {}", closer)};
                return string;
            }
            auto [value, size] = std::pair(std::string(1, rest[0]), std::size_t(1));
            if (rest[0] == '\\' && form.hasEscapes) {
                std::tie(value, size) = decodeEscape(rest, m_syntax);
            } else if (rest[0] == '\\' && form.quote != 0) { // even in a raw string, it keeps a quote from closing
                value = rest.substr(0, 1 + std::max<std::size_t>(1, lineEndSize(rest.substr(1))));
                size = value.size();
            } else if (form.doublesBraces && (rest.starts_with("{{") || rest.starts_with("}}"))) {
                size = 2;
            } else if (form.doublesBraces && rest[0] == '{' && !string.unknown) {
                const std::string_view field =
                    rest.substr(0, std::min(rest.find_first_of("}\r\n"), rest.size() - 1) + 1);
                string.unknown = {m_at, trimmed(field).size()};
            }
            string.value.append(value, m_at, size, form);
            m_at += size;
        }
        m_at += closer.size();
        return string;
    }

    std::string_view m_text;
    HostSyntax m_syntax;
    std::size_t m_at = 0;
    std::size_t m_depth = 0;
    bool m_isInDefine = false;
};

} // namespace

HostTokens tokenizeHost(std::string_view text, HostSyntax syntax)
{
    HostLexer lexer(text, syntax);
    while (lexer.advance()) {
    }
    return std::move(lexer.result);
}

bool startsWithString(std::string_view text)
{
    HostLexer lexer(text, HostSyntax::Cpp);
    const std::vector<HostToken>& tokens = lexer.result.tokens;
    while ((tokens.empty() || tokens.back().kind == HostToken::Kind::Directive) && lexer.advance()) {
    }
    return !tokens.empty() && tokens.back().kind == HostToken::Kind::String;
}

} // namespace clyde
