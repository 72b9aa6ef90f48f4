#include "diagnostics/macro_expander.h"

#include <algorithm>

namespace clyde {
namespace {

constexpr int maxArgumentNesting = 200;

bool startsPaste(std::span<const Token> body, std::size_t at)
{
    return at + 1 < body.size() && body[at].text == "#" && body[at + 1].text == "#";
}

} // namespace

/// Reads the replacement lists that are being rescanned, then the input. A macro is active until its list is left.
class MacroExpander::Reader {
public:
    explicit Reader(std::span<const Token>& input) : m_input(input) {}
    Reader(const Reader&) = delete;
    ~Reader()
    {
        while (!m_lists.empty())
            leaveList();
    }

    void push(ExpandedTokens tokens, Macro* macro)
    {
        if (macro)
            macro->isActive = true;
        std::ranges::reverse(tokens);
        m_lists.emplace_back(std::move(tokens), macro);
    }

    bool hasPending()
    {
        while (!m_lists.empty() && m_lists.back().first.empty())
            leaveList();
        return !m_lists.empty();
    }

    /// Empty at the end.
    std::string_view peek()
    {
        return hasPending() ? m_lists.back().first.back().text : m_input.empty() ? "" : m_input.front().text;
    }

    ExpandedToken take()
    {
        const bool pending = hasPending();
        const ExpandedToken token = pending ? m_lists.back().first.back() : ExpandedToken{m_input.front()};
        if (pending)
            m_lists.back().first.pop_back();
        else
            m_input = m_input.subspan(1);
        return token;
    }

    std::vector<ExpandedTokens> takeArguments(const Macro& macro)
    {
        take();
        std::vector<ExpandedTokens> arguments(1);
        for (int depth = 0; !peek().empty();) {
            const ExpandedToken token = take();
            depth += token.text == "(" ? 1 : token.text == ")" ? -1 : 0;
            if (depth < 0)
                break;
            if (depth == 0 && token.text == "," && !(macro.isVariadic && arguments.size() == macro.parameters.size()))
                arguments.emplace_back();
            else
                arguments.back().push_back(token);
        }
        arguments.resize(macro.parameters.size());
        return arguments;
    }

private:
    void leaveList()
    {
        if (m_lists.back().second)
            m_lists.back().second->isActive = false;
        m_lists.pop_back();
    }

    std::span<const Token>& m_input;
    std::vector<std::pair<ExpandedTokens, Macro*>> m_lists; ///< each list is reversed
};

void MacroExpander::define(std::span<const Token> definition)
{
    if (definition.empty())
        return;
    Macro macro;
    std::size_t next = 1;
    macro.takesArguments =
        definition.size() > 1 && definition[1].text == "(" && definition[1].text.begin() == definition[0].text.end();
    for (; macro.takesArguments && next < definition.size() && definition[next - 1].text != ")"; ++next) {
        const Token& token = definition[next];
        if (token.kind == Token::Kind::Identifier)
            macro.parameters.push_back(token.text);
        if (token.text == "." && !macro.isVariadic && definition[next - 1].kind != Token::Kind::Identifier)
            macro.parameters.emplace_back("__VA_ARGS__");
        macro.isVariadic |= token.text == ".";
    }
    macro.body.assign(definition.begin() + static_cast<std::ptrdiff_t>(next), definition.end());
    m_macros[definition[0].text] = std::move(macro);
}

void MacroExpander::expandNext(std::span<const Token>& input, ExpandedTokens& output)
{
    Reader reader(input);
    expandFrom(reader, output);
}

std::vector<Token> MacroExpander::keep(std::string text)
{
    m_budget -= std::ssize(text) / 16;
    return tokenize(m_texts.emplace_back(std::move(text)));
}

void MacroExpander::expandFrom(Reader& reader, ExpandedTokens& output)
{
    do {
        ExpandedToken token = reader.take();
        const auto found = token.kind == Token::Kind::Identifier ? m_macros.find(token.text) : m_macros.end();
        Macro* macro = found == m_macros.end() ? nullptr : &found->second;
        token.isFinal |= macro && macro->isActive;
        if (!macro || token.isFinal || (macro->takesArguments && reader.peek() != "(")) {
            output.push_back(token);
            continue;
        }
        const auto arguments = macro->takesArguments ? reader.takeArguments(*macro) : std::vector<ExpandedTokens>();
        m_uses.push_back({token.text, token.from});
        reader.push(substitute(*macro, arguments, &m_uses.back()), macro);
    } while (reader.hasPending() && !isExhausted());
}

ExpandedTokens MacroExpander::expandArgument(const ExpandedTokens& argument)
{
    m_budget = m_depth < maxArgumentNesting ? m_budget - std::ssize(argument) : -1;
    if (argument.empty() || isExhausted())
        return {};
    std::span<const Token> nothing;
    Reader reader(nothing);
    reader.push(argument, nullptr);
    ExpandedTokens output;
    ++m_depth;
    expandFrom(reader, output);
    --m_depth;
    return output;
}

ExpandedTokens MacroExpander::substitute(const Macro& macro, const std::vector<ExpandedTokens>& arguments,
                                         const MacroUse* use)
{
    ExpandedTokens result;
    bool leftIsEmpty = true;
    for (std::size_t i = 0; i < macro.body.size() && !isExhausted(); ++i) {
        const bool pasted = startsPaste(macro.body, i) && i + 2 < macro.body.size();
        i += pasted ? 2 : 0;
        const bool quoted = macro.takesArguments && macro.body[i].text == "#" && i + 1 < macro.body.size();
        i += quoted ? 1 : 0;

        ExpandedTokens piece{{macro.body[i], use}};
        if (const auto found = std::ranges::find(macro.parameters, macro.body[i].text);
            found != macro.parameters.end()) {
            const ExpandedTokens& argument = arguments[found - macro.parameters.begin()];
            if (quoted)
                piece = {{{Token::Kind::Literal, "\"...\""}, use}};
            else
                piece = pasted || startsPaste(macro.body, i + 1) ? argument : expandArgument(argument);
        }
        m_budget -= std::ssize(piece) + 1;
        if (pasted && !leftIsEmpty && !piece.empty())
            paste(result, piece, use);
        else
            result.insert(result.end(), piece.begin(), piece.end());
        leftIsEmpty = piece.empty() && (leftIsEmpty || !pasted);
    }
    return result;
}

void MacroExpander::paste(ExpandedTokens& left, std::span<const ExpandedToken> right, const MacroUse* use)
{
    const std::vector<Token> joined = keep(std::string(left.back().text).append(right.front().text));
    if (joined.size() == 1) {
        left.back() = {joined.front(), use};
        right = right.subspan(1);
    }
    left.insert(left.end(), right.begin(), right.end());
}

} // namespace clyde
