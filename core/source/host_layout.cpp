#include "source/host_layout.h"

#include "base/text.h"
#include "source/c_tokens.h"

#include <algorithm>

namespace clyde {
namespace {

/// A place that only moves forward through a text.
struct TextCursor {
    std::size_t offset = 0;
    std::size_t line = 0;
    std::size_t column = 0;

    void advance(std::string_view text, std::size_t to)
    {
        for (; offset < to; ++offset) {
            if (text[offset] == '\n' || (text[offset] == '\r' && !text.substr(offset).starts_with("\r\n"))) {
                ++line;
                column = 0;
            } else if ((text[offset] & 0xC0) != 0x80) {
                ++column;
            }
        }
    }
};

/// Whether a blank between two tokens that touch changes nothing.
bool maySeparate(const Token& before, const Token& after)
{
    const auto standsAlone = [](const Token& token) {
        return token.kind == Token::Kind::Literal || isAmong(token.text, {";", ",", "(", ")", "[", "]", "{", "}"});
    };
    return !after.inDirective && (standsAlone(before) || standsAlone(after));
}

bool needsNewLine(const Token& before, const Token& after)
{
    const bool isUnclosed =
        before.kind == Token::Kind::Literal && (before.text.size() < 2 || before.text.back() != before.text.front());
    return after.startsLine && (before.inDirective || after.inDirective || isUnclosed);
}

class HostLayout {
public:
    HostLayout(const MappedText& code, std::string_view host) : m_code(code), m_host(host) {}

    MappedText layOut()
    {
        const std::vector<Token> tokens = tokenize(m_code.text);
        // Text that the host puts before what stands above it must leave that its lines.
        std::vector<std::optional<std::size_t>> places(tokens.size());
        for (std::size_t i = tokens.size(), limit = m_host.size(); i-- > 0;)
            if (const std::size_t place = findInHost(m_code.stretches, tokens[i].offset, tokens[i].offset + 1).start;
                place <= limit)
                places[i] = limit = place;

        std::size_t end = 0;
        for (std::size_t i = 0; i < tokens.size(); ++i) {
            if (places[i])
                m_wanted.advance(m_host, *places[i]);
            addGap(i > 0 ? &tokens[i - 1] : nullptr, tokens[i], end);
            end = tokens[i].offset + tokens[i].text.size();
            m_out.append(m_code, tokens[i].offset, end);
        }
        m_out.append(m_code, end);
        return std::move(m_out);
    }

private:
    const TextCursor& reached()
    {
        m_reached.advance(m_out.text, m_out.text.size());
        return m_reached;
    }

    void addGap(const Token* before, const Token& token, std::size_t start)
    {
        const std::string_view gap = std::string_view(m_code.text).substr(start, token.offset - start);
        const bool touches = before && gap.find_first_not_of("\\\r\n") == gap.npos && !token.startsLine;
        if (touches && !maySeparate(*before, token) && gap.empty())
            return;

        // Comments stay where the host has them just as they are.
        const HostRange spelled = findInHost(m_code.stretches, start, token.offset);
        TextCursor across;
        across.advance(gap, gap.size());
        const bool isKept = before && m_host.substr(spelled.start, spelled.end - spelled.start) == gap &&
                            (across.line == 0 || reached().line + across.line == m_wanted.line);
        if (isKept)
            m_out.append(m_code, start, token.offset);
        else if (before && needsNewLine(*before, token))
            m_out.text += '\n';
        else if (before && !touches)
            m_out.text += ' ';
        if (touches && !maySeparate(*before, token))
            return;

        while (reached().line < m_wanted.line)
            m_out.text += token.inDirective && !token.startsLine ? "\\\n" : "\n";
        if (reached().line == m_wanted.line && reached().column < m_wanted.column)
            m_out.text.append(m_wanted.column - reached().column, ' ');
    }

    const MappedText& m_code;
    std::string_view m_host;
    MappedText m_out;
    TextCursor m_reached; ///< in m_out
    TextCursor m_wanted;  ///< in m_host
};

} // namespace

MappedText layOutAsInHost(const MappedText& code, std::string_view host)
{
    return HostLayout(code, host).layOut();
}

} // namespace clyde
