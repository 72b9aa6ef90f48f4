#include "diagnostics/program_facts.h"

#include <algorithm>

namespace clyde {

const Preprocessed& ProgramFacts::preprocessed()
{
    if (!m_preprocessed)
        m_preprocessed = preprocess(m_index, m_linked);
    return *m_preprocessed;
}

const std::vector<Function>& ProgramFacts::functions()
{
    if (!m_functions)
        m_functions = findFunctions(preprocessed().tokens);
    return *m_functions;
}

const std::vector<Function>& ProgramFacts::functionsIn(const IndexedFile& file)
{
    const auto [found, isNew] = m_fileFunctions.try_emplace(&file);
    if (isNew)
        found->second = findFunctions(file.tokens());
    return found->second;
}

const Function* ProgramFacts::functionAround(const IndexedFile& file, const Token& token)
{
    const std::vector<Function>& all = functionsIn(file);
    const auto found =
        std::ranges::upper_bound(all, &token, {}, [](const Function& f) { return f.body.data() + f.body.size(); });
    return found != all.end() && found->head.data() <= &token ? &*found : nullptr;
}

SourceLocation ProgramFacts::locateUse(const Token& token)
{
    std::string_view written = token.text;
    for (const MacroUse* use = preprocessed().origins[&token - preprocessed().tokens.data()]; use; use = use->parent)
        written = use->name;
    return m_index.locate(written);
}

const Preprocessed::Expansion* ProgramFacts::expansionAround(std::string_view text)
{
    if (m_expansionsByEnd.empty())
        for (const Preprocessed::Expansion& expansion : preprocessed().expansions)
            m_expansionsByEnd.emplace(expansion.use.end(), &expansion);
    const auto found = m_expansionsByEnd.lower_bound(text.end());
    return found != m_expansionsByEnd.end() && std::less_equal()(found->second->use.begin(), text.begin())
               ? found->second
               : nullptr;
}

} // namespace clyde
