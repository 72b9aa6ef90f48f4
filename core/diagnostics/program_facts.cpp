#include "diagnostics/program_facts.h"

#include "diagnostics/runaway_macros.h"

#include <algorithm>

namespace clyde {

const CompilerFacts& ProgramFacts::compiled()
{
    if (!m_compiled) {
        const bool isReadable = !m_index.program().sources.empty() && findRunawayMacro(m_index, m_compiler).empty();
        m_compiled = isReadable ? m_compiler.ask(m_index.program(), m_places) : CompilerFacts();
    }
    return *m_compiled;
}

bool ProgramFacts::isKept(const IndexedFile& file, const Token& token)
{
    std::map<const Token*, int>& depths = m_depths[&file];
    if (depths.empty()) {
        int depth = std::ranges::count(m_index.program().sources, file.path(), &SourceFile::path) > 0 ? 0 : 1;
        for (const Tokens line : directivesIn(file.tokens())) {
            depths[line.data()] = depth;
            if (line.size() > 1)
                depth += line[1].text.starts_with("if") ? 1 : line[1].text == "endif" ? -1 : 0;
        }
        depths[file.tokens().data() + file.tokens().size()] = depth;
    }
    return depths.upper_bound(&token)->second == 0 ||
           (compiled().isComplete && compiled().keeps(file.locate(token.text), m_index.program()));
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

} // namespace clyde
