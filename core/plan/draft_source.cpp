#include "plan/draft_source.h"

#include "base/c_tokens.h"

#include <algorithm>
#include <optional>
#include <set>

namespace clyde::drafting {
namespace {

constexpr std::size_t maxExpansionWork = 2'000'000;
constexpr int maxExpansionDepth = 64;

Words wordsOf(std::span<const Token> tokens)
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
    void define(const Define& define) { m_macros[define.name].body = wordsOf(tokenize(define.value)); }

    void read(std::string_view text, Words& output)
    {
        const std::vector<Token> tokens = tokenize(text);
        for (auto begin = tokens.begin(); begin != tokens.end();) {
            const auto end = std::find_if(begin + 1, tokens.end(), [&](const Token& token) {
                return token.startsLine && (begin->inDirective || token.inDirective);
            });
            if (begin->inDirective)
                obey(wordsOf({begin, end}));
            else if (isActive())
                expand(wordsOf({begin, end}), output, 0);
            begin = end;
        }
    }

private:
    struct Macro {
        std::optional<std::vector<Words>> parameters;
        Words body;
    };
    enum class Branch { Taking, Waiting, Done };

    bool isActive() const { return std::ranges::count(m_branches, Branch::Taking) == std::ssize(m_branches); }

    void obey(const Words& line)
    {
        const std::string_view directive = line.size() > 1 ? line[1] : "";
        const std::string_view name = line.size() > 2 ? line[2] : "";
        if (directive.starts_with("if")) {
            const bool holds = directive == "if" ? name != "0" : m_macros.contains(name) == (directive == "ifdef");
            m_branches.push_back(holds ? Branch::Taking : Branch::Waiting);
        } else if (directive.starts_with("el") && !m_branches.empty()) {
            m_branches.back() = m_branches.back() == Branch::Waiting ? Branch::Taking : Branch::Done;
        } else if (directive == "endif" && !m_branches.empty()) {
            m_branches.pop_back();
        } else if (directive == "define" && isActive()) {
            const bool takesArguments =
                line.size() > 3 && line[3] == "(" && line[3].data() == name.data() + name.size();
            m_macros[name] = {takesArguments ? std::optional(argumentsAt(line, 3)) : std::nullopt,
                              sliceOf(line, takesArguments ? closingBracket(line, 3) + 1 : 3, line.size())};
        }
    }

    static Words substituted(const Macro& macro, const std::vector<Words>& arguments)
    {
        Words words;
        for (const std::string_view word : macro.body) {
            const std::size_t index = std::ranges::find(*macro.parameters, Words{word}) - macro.parameters->begin();
            if (index < std::min(arguments.size(), macro.parameters->size()))
                words.insert(words.end(), arguments[index].begin(), arguments[index].end());
            else
                words.push_back(word);
        }
        return words;
    }

    void expand(const Words& words, Words& output, int depth)
    {
        m_work += words.size();
        for (std::size_t i = 0; i < words.size(); ++i) {
            const auto macro = m_macros.find(words[i]);
            const bool expands = macro != m_macros.end() && depth < maxExpansionDepth && m_work < maxExpansionWork;
            if (expands && !macro->second.parameters) {
                expand(macro->second.body, output, depth + 1);
            } else if (expands && i + 1 < words.size() && words[i + 1] == "(") {
                expand(substituted(macro->second, argumentsAt(words, i + 1)), output, depth + 1);
                i = closingBracket(words, i + 1);
            } else {
                output.push_back(words[i]);
            }
        }
    }

    std::map<std::string_view, Macro> m_macros;
    std::vector<Branch> m_branches;
    std::size_t m_work = 0;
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
    Preprocessor preprocessor;
    Words words;
    for (const Define& define : program.defines)
        preprocessor.define(define);
    for (const auto* files : {&program.headers, &program.sources})
        for (const SourceFile& file : *files)
            preprocessor.read(file.text, words);

    Outline outline;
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
