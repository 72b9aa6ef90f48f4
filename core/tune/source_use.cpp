#include "tune/source_use.h"

#include "diagnostics/functions.h"
#include "diagnostics/preprocessor.h"

namespace clyde {
namespace {

/// Which names each macro and function uses. All other text counts as used by every kernel.
class UseGraph {
public:
    void addDefine(const Define& define)
    {
        for (const Token& token : tokenize(define.value))
            m_uses[define.name.substr(0, define.name.find('('))].emplace(token.text);
    }

    void addFile(Tokens tokens)
    {
        std::vector<std::string_view> owners(tokens.size(), everyKernel);
        for (const Function& function : findFunctions(tokens))
            if (isSelfContained(function))
                claimTokens(function, std::span(owners).subspan(function.head.data() - tokens.data()));
        std::string_view macro;
        for (std::size_t at = 0; at < tokens.size(); ++at) {
            if (tokens[at].startsLine)
                macro = isDirective(tokens, at, "define") && at + 2 < tokens.size() ? tokens[at + 2].text : "";
            if (!macro.empty())
                m_macros.emplace(macro);
            if (!asksOnlyIfDefined(tokens, at) && !(tokens[at].startsLine && tokens[at].inDirective))
                m_uses[std::string(macro.empty() ? owners[at] : macro)].emplace(tokens[at].text);
        }
    }

    std::optional<std::set<std::string>> reachedBy(std::span<const std::string> kernels)
    {
        if (!std::ranges::all_of(kernels, [this](const std::string& name) { return m_functions.contains(name); }))
            return std::nullopt;
        std::vector<std::string> waiting(kernels.begin(), kernels.end());
        waiting.emplace_back(everyKernel);
        // What looks like a function with a macro's name is a function that the macro makes.
        std::ranges::set_intersection(m_functions, m_macros, std::back_inserter(waiting));
        std::set<std::string> reached;
        while (!waiting.empty()) {
            const std::string name = std::move(waiting.back());
            waiting.pop_back();
            if (reached.insert(name).second)
                std::ranges::copy(m_uses[name], std::back_inserter(waiting));
        }
        return reached.contains("#") ? std::nullopt : std::optional(std::move(reached)); // ## can spell any name
    }

private:
    static constexpr std::string_view everyKernel = "*every kernel";

    static bool isDirective(Tokens tokens, std::size_t at, std::string_view name)
    {
        return tokens[at].startsLine && tokens[at].inDirective && at + 1 < tokens.size() && tokens[at + 1].text == name;
    }

    static bool asksOnlyIfDefined(Tokens tokens, std::size_t at)
    {
        const std::string_view before = at < 2 ? "" : tokens[at - (tokens[at - 1].text == "(" ? 2 : 1)].text;
        return tokens[at].inDirective && (before == "ifdef" || before == "ifndef" || before == "defined");
    }

    /// Its braces match, and no condition inside it decides a macro that other code could see.
    static bool isSelfContained(const Function& function)
    {
        const Tokens body = function.body;
        bool hasCondition = false, changesMacros = false;
        for (std::size_t at = 0; at < body.size(); ++at) {
            hasCondition |= isDirective(body, at, "if") || isDirective(body, at, "elif");
            changesMacros |=
                isDirective(body, at, "define") || isDirective(body, at, "undef") || isDirective(body, at, "include");
        }
        return !body.empty() && closingBracket(body, 0) < body.size() && !(hasCondition && changesMacros);
    }

    /// What stands before the name may be a macro that makes other declarations, so only attributes there are its own.
    void claimTokens(const Function& function, std::span<std::string_view> owners)
    {
        const Tokens head = function.head;
        const auto nameAt = static_cast<std::size_t>(function.name - head.data());
        for (std::size_t at = 0; at < nameAt; ++at)
            if (head[at].text.starts_with("__attribute"))
                std::ranges::fill(owners.subspan(at, closingBracket(head, at + 1) - at), function.name->text);
        std::ranges::fill(owners.subspan(nameAt, head.size() + function.body.size() - nameAt), function.name->text);
        m_functions.emplace(function.name->text);
    }

    std::map<std::string, std::set<std::string>> m_uses;
    std::set<std::string> m_functions;
    std::set<std::string> m_macros;
};

} // namespace

std::optional<SourceLocation> findOverridingDirective(const ProgramPlan& program, const std::string& name)
{
    ProgramSource source = program.source;
    if (std::ranges::count(source.defines, name, &Define::name) == 0)
        source.defines.push_back({name, "1"});
    ProgramIndex index(source);
    const Preprocessed preprocessed = preprocess(index, program.kind == ProgramPlan::Kind::Linked);
    const auto found = std::ranges::find(preprocessed.changedMacros, name);
    return found == preprocessed.changedMacros.end() ? std::nullopt : std::optional(index.locate(*found));
}

bool mentions(const ProgramSource& program, std::string_view name)
{
    const auto has = [name](Tokens tokens) { return std::ranges::count(tokens, name, &Token::text) > 0; };
    ProgramIndex index(program);
    return std::ranges::any_of(index.files(), has, &IndexedFile::tokens) ||
           std::ranges::any_of(program.defines, [&has](const Define& define) { return has(tokenize(define.value)); });
}

std::optional<std::set<std::string>> namesReachedBy(const ProgramSource& program, std::span<const std::string> kernels)
{
    UseGraph graph;
    ProgramIndex index(program);
    for (const Define& define : program.defines)
        graph.addDefine(define);
    for (const IndexedFile* file : index.files())
        graph.addFile(file->tokens());
    return graph.reachedBy(kernels);
}

} // namespace clyde
