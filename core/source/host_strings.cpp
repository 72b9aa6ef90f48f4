#include "source/host_strings.h"

#include "base/text.h"
#include "base/wildcard.h"

#include <algorithm>
#include <map>

namespace clyde {
namespace {

/// A string that is added to itself doubles each time.
constexpr std::size_t mostCopiedPieces = 1'000'000;

/// For each opening bracket, the index of the token that closes it, or the number of tokens.
std::vector<std::size_t> closersOf(const std::vector<HostToken>& tokens)
{
    std::vector<std::size_t> closers(tokens.size(), tokens.size());
    std::vector<std::size_t> open;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (isAmong(tokens[i].text, {"(", "[", "{"})) {
            open.push_back(i);
        } else if (isAmong(tokens[i].text, {")", "]", "}"}) && !open.empty()) {
            closers[open.back()] = i;
            open.pop_back();
        }
    }
    return closers;
}

class StringFinder {
public:
    StringFinder(std::string_view text, HostSyntax syntax)
        : m_text(text), m_isPython(syntax == HostSyntax::Python), m_host(tokenizeHost(text, syntax)),
          m_tokens(m_host.tokens), m_closers(closersOf(m_tokens))
    {
    }

    HostStrings find()
    {
        m_found.isAllStrings =
            !m_isPython && !m_host.strings.empty() && std::ranges::all_of(m_tokens, [](const auto& token) {
                return token.kind == Kind::String || token.kind == Kind::Directive ||
                       isAmong(token.text, {";", ",", "+"});
            });
        simplify();
        m_isRead.resize(m_tokens.size());
        for (std::size_t i = 0; i < m_tokens.size(); ++i) {
            m_found.isOpenCl = m_found.isOpenCl || (!m_isPython && marksKernel(m_tokens, i));
            m_found.hasMain = m_found.hasMain || (textAt(i) == "main" && textAt(i + 1) == "(");
            if (!m_isRead[i] && (is(i, Kind::String) || is(i, Kind::Name)))
                readExpression(i);
        }
        return std::move(m_found);
    }

private:
    using Kind = HostToken::Kind;
    using Join = std::vector<std::size_t>;

    std::string_view textAt(std::size_t i) const { return i < m_tokens.size() ? m_tokens[i].text : ""; }
    bool is(std::size_t i, Kind kind) const { return i < m_tokens.size() && m_tokens[i].kind == kind; }

    /// Whether the brackets that open at `open` start with a string, and hold only such strings and `separator`.
    bool holdsOnlyStrings(std::size_t open, std::string_view separator) const
    {
        std::size_t i = open + 1;
        while (is(i, Kind::String) || (i > open + 1 && !separator.empty() && textAt(i) == separator))
            ++i;
        return i > open + 1 && i < m_tokens.size() && i == m_closers[open];
    }

    /// Rewrites the other ways of spelling a string as literals and `+`.
    void simplify()
    {
        std::vector<HostToken> plain;
        for (std::size_t i = 0; i < m_tokens.size(); ++i) {
            const bool isCall = is(i - 1, Kind::Name) || isAmong(textAt(i - 1), {")", "]"});
            if (textAt(i) == "(" && (!isCall || isAmong(textAt(i - 1), {"string", "dedent"})) &&
                holdsOnlyStrings(i, "")) {
                while (isCall && !plain.empty() &&
                       isAmong(plain.back().text, {"string", "std", "::", "dedent", "textwrap", "."}))
                    plain.pop_back();
                plain.insert(plain.end(), &m_tokens[i + 1], &m_tokens[m_closers[i]]);
                i = m_closers[i];
            } else if (m_isPython && is(i, Kind::String) && textAt(i + 2) == "join" && textAt(i + 3) == "(" &&
                       isAmong(textAt(i + 4), {"[", "("}) && holdsOnlyStrings(i + 4, ",")) {
                plain.push_back(joinedList(i));
                i = m_closers[i + 3];
            } else if (!m_isPython && isStringified(i)) {
                plain.push_back(stringified(i));
                i = m_closers[i + 1];
            } else {
                if (!m_isPython && textAt(i) == "{" && textAt(i - 1) == "=" && textAt(i - 2) == "]")
                    addUpElements(i);
                plain.push_back(m_tokens[i]);
            }
        }
        m_tokens = std::move(plain);
        m_closers = closersOf(m_tokens);
    }

    /// `"\n".join(["a", "b"])`
    HostToken joinedList(std::size_t first)
    {
        HostString whole;
        for (std::size_t i = first + 5; i < m_closers[first + 4]; ++i) {
            if (is(i, Kind::String))
                extend(whole, m_host.strings[m_tokens[i].string]);
            else
                whole.value.text += m_host.strings[m_tokens[first].string].value.text;
        }
        return tokenFor(std::move(whole), first);
    }

    /// `STRINGIFY(kernel void ...)`
    bool isStringified(std::size_t name)
    {
        if (name < m_searchedForKernels || !is(name, Kind::Name) || textAt(name + 1) != "(" ||
            m_closers[name + 1] == m_tokens.size() || !matchAny({"*STR*", "*SOURCE*", "*KERNEL*"}, textAt(name)))
            return false;
        m_searchedForKernels = m_closers[name + 1];
        for (std::size_t i = name + 2; i < m_searchedForKernels; ++i)
            if (marksKernel(m_tokens, i))
                return textAt(name - 1) == "=";
        return false;
    }

    HostToken stringified(std::size_t name)
    {
        const std::size_t start = m_tokens[name + 1].offset + 1;
        const std::size_t size = m_tokens[m_closers[name + 1]].offset - start;
        HostString string;
        string.value.append(m_text.substr(start, size), start, size, {});
        return tokenFor(std::move(string), name);
    }

    HostToken tokenFor(HostString string, std::size_t at)
    {
        m_host.strings.push_back(std::move(string));
        return {Kind::String, textAt(at), m_tokens[at].offset, m_host.strings.size() - 1};
    }

    /// clCreateProgramWithSource joins an array of strings.
    void addUpElements(std::size_t open)
    {
        for (std::size_t i = open + 1; is(i, Kind::String) || is(i, Kind::Name) || textAt(i) == ","; ++i)
            if (textAt(i) == ",")
                m_tokens[i].text = "+";
    }

    static void extend(HostString& string, const HostString& more)
    {
        string.value.append(more.value);
        if (!string.unknown)
            string.unknown = more.unknown;
    }

    void readExpression(std::size_t first)
    {
        const bool isStream = !m_isPython && is(first, Kind::Name) && textAt(first + 1) == "<<";
        const std::size_t start = isStream ? first + 2 : first;
        Join join;
        std::size_t operands = 0;
        std::size_t at = start;
        bool hasString = false;
        while (at < m_tokens.size() && (m_tokens[at].kind != Kind::Other || textAt(at) == "(")) {
            const bool isLiteral = is(at, Kind::String);
            hasString = readOperand(at, join) || hasString;
            ++operands;
            if (textAt(at) == "+" || (!m_isPython && textAt(at) == "<<"))
                ++at;
            else if (m_isPython || !hasString || !(isLiteral || is(at, Kind::String) || is(at, Kind::Directive)))
                break; // in C, a macro may stand beside a literal
        }
        const bool isDocumentation =
            m_isPython && operands == 1 && isAmong(textAt(first - 1), {";", ""}) && isAmong(textAt(at), {";", ""});
        if (hasString && !isDocumentation)
            assign(isStream ? first + 1 : operatorBefore(first), std::move(join));
    }

    std::size_t operatorBefore(std::size_t at) const
    {
        while (isAmong(textAt(at - 1), {"(", "{"}))
            --at;
        return at - 1;
    }

    void assign(std::size_t sign, Join join)
    {
        std::size_t name = sign - 1;
        if (textAt(name) == "]") // an array, with or without its size
            name -= textAt(name - 1) == "[" ? 2 : 3;
        const bool appends = isAmong(textAt(sign), {"+=", "<<"});
        if (const auto known = m_variables.find(textAt(name)); appends && known != m_variables.end()) {
            Join& earlier = m_found.joins[known->second];
            earlier.insert(earlier.end(), join.begin(), join.end());
            return;
        }
        if ((appends || textAt(sign) == "=") && is(name, Kind::Name))
            m_variables[textAt(name)] = m_found.joins.size();
        m_found.joins.push_back(std::move(join));
    }

    /// Adds its pieces to `join`. False if it is no string that the text holds.
    bool readOperand(std::size_t& at, Join& join)
    {
        const std::size_t first = at;
        const std::size_t joined = join.size();
        if (is(at, Kind::String)) {
            join.push_back(m_found.pieces.size());
            for (m_found.pieces.emplace_back(); is(at, Kind::String); m_isRead[at++] = true)
                extend(m_found.pieces.back(), m_host.strings[m_tokens[at].string]);
        } else if (textAt(at) != "(") {
            while (is(at + 2, Kind::Name) && !m_variables.contains(textAt(at)) &&
                   isAmong(textAt(at + 1), {".", "::", "->"}))
                m_isRead[std::exchange(at, at + 2)] = true;
            const auto known = m_variables.find(textAt(at));
            m_isRead[at++] = true;
            if (known != m_variables.end() && !isAmong(textAt(at), {"=", "+=", "(", "["}) &&
                (m_copied += m_found.joins[known->second].size()) < mostCopiedPieces)
                join.insert(join.end(), m_found.joins[known->second].begin(), m_found.joins[known->second].end());
        }
        if (m_isPython && (textAt(at) == "%" || (textAt(at) == "." && textAt(at + 1) == "format")))
            for (std::size_t i = joined; i < join.size(); ++i)
                markFirstField(m_found.pieces[join[i]], textAt(at) == "%" ? '%' : '{');
        skipSuffixes(at);
        if (join.size() > joined)
            return true;
        if (textAt(at) == "+" || textAt(at) == "<<" || !join.empty()) {
            const std::size_t end = m_tokens[at - 1].offset + m_tokens[at - 1].text.size();
            join.push_back(m_found.pieces.size());
            m_found.pieces.push_back(
                {{}, Unknowable{m_tokens[first].offset, std::min(end, m_text.size()) - m_tokens[first].offset}});
            if (is(first, Kind::Directive))
                m_found.pieces.back().unknown->reason = "the host's preprocessor decides what this string holds here";
        }
        return false;
    }

    /// Calls, subscripts, members, and the values for `%`.
    void skipSuffixes(std::size_t& at)
    {
        for (;;) {
            if (isAmong(textAt(at), {"(", "["})) {
                at = std::min(m_closers[at] + 1, m_tokens.size());
            } else if (isAmong(textAt(at), {".", "%"}) && is(at + 1, Kind::Name)) {
                m_isRead[at + 1] = true;
                at += 2;
            } else if (textAt(at) == "%" && isAmong(textAt(at + 1), {"(", "{"})) {
                at = std::min(m_closers[at + 1] + 1, m_tokens.size());
            } else {
                return;
            }
        }
    }

    /// In a template for `%` or format(), where a doubled `sign` stands for itself.
    static void markFirstField(HostString& piece, char sign)
    {
        if (piece.unknown)
            return;
        const std::string_view text = piece.value.text;
        std::size_t start = text.find(sign);
        while (start != text.npos && text.substr(start + 1).starts_with(sign))
            start = text.find(sign, start + 2);
        if (start == text.npos)
            return;
        const std::size_t named = text.substr(start).starts_with("%(") ? text.find(')', start) : start;
        const std::size_t last = sign == '{' ? text.find('}', start) : text.find_first_of("sdifgeurx\n", named);
        const HostRange field = findInHost(piece.value.stretches, start, std::min(last, text.size() - 1) + 1);
        piece.unknown = {field.start, field.end - field.start};
    }

    std::string_view m_text;
    bool m_isPython;
    HostTokens m_host;
    std::vector<HostToken>& m_tokens;
    std::vector<std::size_t> m_closers;
    std::vector<bool> m_isRead;                          ///< as part of an expression that starts earlier
    std::map<std::string_view, std::size_t> m_variables; ///< the index of each one's join
    std::size_t m_searchedForKernels = 0;
    std::size_t m_copied = 0;
    HostStrings m_found;
};

} // namespace

HostStrings findHostStrings(std::string_view text, HostSyntax syntax)
{
    return StringFinder(text, syntax).find();
}

} // namespace clyde
