#include "draft/source.h"

#include "source/c_tokens.h"

#include <algorithm>
#include <optional>
#include <set>

namespace clyde::drafting {
namespace {

Words wordsOf(const ExpandedTokens& tokens)
{
    static const std::set<std::string_view> operators{"<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++",  "--", "+=",
                                                      "-=", "*=", "/=", "%=", "&=", "|=", "^=", "->", "<<=", ">>="};
    Words words;
    for (const Token& token : tokens) {
        const bool touches = !words.empty() && words.back().data() + words.back().size() == token.text.data();
        if (touches && operators.contains({words.back().data(), words.back().size() + token.text.size()}))
            words.back() = {words.back().data(), words.back().size() + token.text.size()};
        else
            words.push_back(token.text);
    }
    return words;
}

Words sliceOf(const Words& words, std::size_t begin, std::size_t end)
{
    const auto at = [&](std::size_t i) { return words.begin() + static_cast<long>(std::min(i, words.size())); };
    return {at(begin), at(end)};
}

/// The lists between the commas in the brackets that open at `open`.
std::vector<Words> argumentsAt(const Words& words, std::size_t open)
{
    std::vector<Words> arguments(1);
    int depth = 0;
    for (const std::string_view word : sliceOf(words, open + 1, closingBracket(words, open))) {
        depth += word == "(" ? 1 : word == ")" ? -1 : 0;
        if (word == "," && depth == 0)
            arguments.emplace_back();
        else
            arguments.back().push_back(word);
    }
    return arguments;
}

class Preprocessor {
public:
    explicit Preprocessor(MacroExpander& macros) : m_macros(macros) {}

    void read(std::string_view text, ExpandedTokens& output)
    {
        const std::vector<Token> tokens = tokenize(text);
        for (auto begin = tokens.begin(); begin != tokens.end();) {
            const auto end = std::find_if(begin + 1, tokens.end(), [&](const Token& token) {
                return token.startsLine && (begin->inDirective || token.inDirective);
            });
            std::span<const Token> piece(begin, end);
            if (begin->inDirective)
                obey(piece);
            else
                while (isActive() && !piece.empty())
                    m_macros.expandNext(piece, output);
            begin = end;
        }
    }

private:
    enum class Branch { Taking, Waiting, Done };

    bool isActive() const { return m_branches.empty() || m_branches.back() == Branch::Taking; }

    void obey(std::span<const Token> line)
    {
        const std::string_view directive = line.size() > 1 ? line[1].text : "";
        const std::string_view name = line.size() > 2 ? line[2].text : "";
        if (directive.starts_with("if")) {
            const bool holds = directive == "if" ? name != "0" : m_macros.isDefined(name) == (directive == "ifdef");
            m_branches.push_back(!isActive() ? Branch::Done : holds ? Branch::Taking : Branch::Waiting);
        } else if (directive.starts_with("el") && !m_branches.empty()) {
            m_branches.back() = m_branches.back() == Branch::Waiting ? Branch::Taking : Branch::Done;
        } else if (directive == "endif" && !m_branches.empty()) {
            m_branches.pop_back();
        } else if (directive == "define" && isActive()) {
            m_macros.define(line.subspan(2));
        } else if (directive == "undef" && isActive()) {
            m_macros.undefine(name);
        }
    }

    MacroExpander& m_macros;
    std::vector<Branch> m_branches;
};

Words parameterNames(const Words& words, std::size_t open)
{
    Words names;
    for (const Words& declaration : argumentsAt(words, open)) {
        const auto end = std::ranges::find(declaration, "[");
        names.push_back(end == declaration.begin() ? "" : *(end - 1));
    }
    return names;
}

} // namespace

std::size_t closingBracket(const Words& words, std::size_t open)
{
    int depth = 0;
    for (; open < words.size(); ++open) {
        const std::string_view word = words[open];
        depth += word == "(" || word == "[" || word == "{" ? 1 : word == ")" || word == "]" || word == "}" ? -1 : 0;
        if (depth == 0)
            break;
    }
    return open;
}

Outline outlineOf(const ProgramSource& program)
{
    Outline outline;
    for (const Define& define : program.defines)
        outline.macros.define(outline.macros.keep(define.name + " " + define.value));
    Preprocessor preprocessor(outline.macros);
    ExpandedTokens tokens;
    for (const auto* files : {&program.headers, &program.sources})
        for (const SourceFile& file : *files)
            preprocessor.read(file.text, tokens);
    const Words words = wordsOf(tokens);

    std::size_t signature = 0;
    for (std::size_t i = 1; i < words.size(); ++i) {
        if (words[i] == "=") {
            const std::size_t end = std::find(words.begin() + static_cast<long>(i), words.end(), ";") - words.begin();
            outline.constants[words[i - 1]] = sliceOf(words, i + 1, end);
            i = end;
        } else if (words[i] == "(" || words[i] == "{") {
            const std::size_t close = closingBracket(words, i);
            if (words[i] == "(" && words[i - 1] != "__attribute__")
                signature = i;
            else if (words[i] == "{" && words[i - 1] == ")" && signature > 0)
                outline.functions[words[signature - 1]] = {parameterNames(words, signature),
                                                           sliceOf(words, i, close + 1), i};
            i = close;
        }
    }
    return outline;
}

} // namespace clyde::drafting
