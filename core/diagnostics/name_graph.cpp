#include "diagnostics/name_graph.h"

namespace clyde {
namespace {

bool isAt(Tokens tokens, std::size_t at, std::string_view text)
{
    return at < tokens.size() && tokens[at].text == text;
}

bool asksOnlyIfDefined(Tokens tokens, std::size_t at)
{
    return tokens[at].inDirective && at >= 2 &&
           isAmong(tokens[at - (tokens[at - 1].text == "(" ? 2 : 1)].text, {"ifdef", "ifndef", "defined"});
}

/// Its braces match, and no condition inside it decides a macro that other code could see.
bool isSelfContained(const Function& function)
{
    bool hasCondition = false;
    bool changesMacros = false;
    for (const Tokens line : directivesIn(function.body)) {
        hasCondition |= isAt(line, 1, "if") || isAt(line, 1, "elif");
        changesMacros |= isAt(line, 1, "define") || isAt(line, 1, "undef") || isAt(line, 1, "include");
    }
    return closingBracket(function.body, 0) < function.body.size() && !(hasCondition && changesMacros);
}

/// Whether a macro's body has the shape `TYPE NAME(...) {`.
bool makesFunction(Tokens body)
{
    for (std::size_t at = 2; at < body.size(); ++at)
        if (body[at].text == "(" && body[at - 1].kind == Token::Kind::Identifier &&
            !isAmong(body[at - 1].text, {"if", "for", "while", "switch"}) &&
            isAt(body, closingBracket(body, at) + 1, "{"))
            return true;
    return false;
}

} // namespace

NameGraph::NameGraph(ProgramIndex& index) : m_written(index)
{
    for (const Macro& macro : macros())
        addMacro(macro);
    std::vector<std::pair<Tokens, std::vector<Function>>> files;
    for (const IndexedFile* file : index.files()) {
        std::vector<Function>& functions = files.emplace_back(file->tokens(), findFunctions(file->tokens())).second;
        std::erase_if(functions, [](const Function& function) { return function.body.empty(); });
        for (const Function& function : functions)
            m_functions.insert(nameAfterMacros(function));
    }
    for (const auto& [tokens, functions] : files)
        addFile(tokens, functions);
}

std::string_view NameGraph::nameAfterMacros(const Function& function) const
{
    const auto macro = m_macros.find(function.name->text);
    return macro == m_macros.end() || macro->second.empty() ? function.name->text : macro->second;
}

void NameGraph::addMacro(const Macro& macro)
{
    constexpr std::size_t longestHead = 200;
    const bool isAlias = !macro.takesArguments && macro.body.size() == 1;
    if (const auto [entry, isNew] = m_macros.emplace(macro.name, isAlias ? macro.body[0].text : ""); !isNew)
        entry->second = {};
    m_hidesFunctions |= makesFunction(macro.body.first(std::min(macro.body.size(), longestHead)));
    std::vector<std::string_view>& mentions = m_mentions[macro.name];
    for (std::size_t at = 0; at < macro.body.size(); ++at) {
        const Token& token = macro.body[at];
        if (token.text == "#" && isAt(macro.body, at + 1, "#"))
            mentions.push_back(pasting);
        if (token.kind == Token::Kind::Punctuation || std::ranges::count(macro.parameters, token.text) > 0)
            continue;
        m_pieces.insert(token.text);
        m_mentioned.insert(token.text);
        if (token.text != macro.name)
            mentions.push_back(token.text);
    }
}

void NameGraph::addFile(Tokens tokens, std::span<const Function> functions)
{
    std::vector<std::vector<std::string_view>*> owners(tokens.size(), &m_mentions[fileScope]);
    for (const Function& function : functions) {
        const std::string_view name = nameAfterMacros(function);
        const std::span own = std::span(owners).subspan(function.head.data() - tokens.data(),
                                                        function.head.size() + function.body.size());
        // What stands before the name may be a macro that makes other declarations, so only attributes are its own.
        const auto nameAt = static_cast<std::size_t>(function.name - function.head.data());
        for (std::size_t at = 0; at < nameAt; ++at)
            if (function.head[at].text.starts_with("__attribute"))
                std::ranges::fill(own.subspan(at, closingBracket(function.head, at + 1) - at), &m_mentions[name]);
        std::ranges::fill(own.subspan(nameAt), &m_mentions[name]);
        own[nameAt] = nullptr;
        if (isMacro(function.name->text) || !isSelfContained(function))
            m_mentions[fileScope].push_back(function.name->text);
        // A macro's arguments may hold the function's name, unless they are numbers.
        m_hidesFunctions |=
            isMacro(name) && (function.parameters.empty() || function.parameters[0].kind != Token::Kind::Number);
    }

    int braces = 0;
    bool isInDefine = false;
    for (std::size_t at = 0, argumentsEnd = 0; at < tokens.size(); ++at) {
        const Token& token = tokens[at];
        if (token.startsLine)
            isInDefine = token.inDirective && isAt(tokens, at + 1, "define");
        if (!token.inDirective)
            braces += token.text == "{" ? 1 : token.text == "}" ? -1 : 0;
        if (isInDefine || !owners[at] || token.kind == Token::Kind::Punctuation || asksOnlyIfDefined(tokens, at))
            continue;
        const bool isCalled = isAt(tokens, at + 1, "(");
        if (at < argumentsEnd)
            m_pieces.insert(token.text);
        else if (isCalled && isMacro(token.text))
            argumentsEnd = closingBracket(tokens, at + 1);
        // A variable may have a function's name.
        const bool isOfFunction = isFunction(token.text) && !isMacro(token.text);
        if (token.kind != Token::Kind::Identifier || (isOfFunction && !isCalled && at >= argumentsEnd))
            continue;
        owners[at]->push_back(token.text);
        if (isOfFunction && owners[at] != &m_mentions[fileScope])
            m_mentioned.insert(token.text);
    }
    m_hidesFunctions |= braces != 0;
}

std::set<std::string_view> NameGraph::reachedFrom(std::vector<std::string_view> names) const
{
    std::set<std::string_view> reached;
    while (!names.empty()) {
        const std::string_view name = names.back();
        names.pop_back();
        if (const auto found = m_mentions.find(name); reached.insert(name).second && found != m_mentions.end())
            names.insert(names.end(), found->second.begin(), found->second.end());
    }
    return reached;
}

bool NameGraph::canBePasted(std::string_view name) const
{
    constexpr std::size_t longestName = 200;
    std::vector<bool> isSpelt(name.size() + 1); // by the length of a prefix
    isSpelt[0] = true;
    for (std::size_t end = 1; end <= std::min(name.size(), longestName); ++end)
        for (std::size_t start = end == name.size() ? 1 : 0; start < end && !isSpelt[end]; ++start)
            isSpelt[end] = isSpelt[start] && m_pieces.contains(name.substr(start, end - start));
    return isSpelt.back();
}

/// Takes away names that nothing mentions until none is left, which a cycle prevents.
bool NameGraph::mayRecurse() const
{
    if (m_hidesFunctions)
        return true;
    std::unordered_map<std::string_view, int> mentionCounts;
    for (const auto& [name, mentions] : m_mentions)
        for (const std::string_view mention : mentions)
            ++mentionCounts[mention];
    std::vector<std::string_view> pasted;
    if (mentionCounts.contains(pasting))
        std::ranges::copy_if(m_functions, std::back_inserter(pasted), [this](auto name) { return canBePasted(name); });
    for (const std::string_view name : pasted)
        ++mentionCounts[name];

    std::vector<std::string_view> unmentioned;
    for (const auto& [name, mentions] : m_mentions)
        if (!mentionCounts.contains(name))
            unmentioned.push_back(name);
    while (!unmentioned.empty()) {
        const auto found = m_mentions.find(unmentioned.back());
        const bool pastes = unmentioned.back() == pasting;
        unmentioned.pop_back();
        if (pastes || found != m_mentions.end())
            for (const std::string_view mention : pastes ? pasted : found->second)
                if (--mentionCounts[mention] == 0)
                    unmentioned.push_back(mention);
    }
    return std::ranges::any_of(m_functions, [&](std::string_view name) { return mentionCounts[name] > 0; });
}

} // namespace clyde
