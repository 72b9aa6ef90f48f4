#include "tune/source_use.h"

#include "diagnostics/name_graph.h"
#include "diagnostics/program_facts.h"

namespace clyde {

std::optional<SourceLocation> findOverridingDirective(ProgramSource program, const std::string& name,
                                                      const Compiler& compiler)
{
    if (std::ranges::count(program.defines, name, &Define::name) == 0)
        program.defines.push_back({name, "1"});
    ProgramFacts facts(program, compiler);
    for (const IndexedFile* file : facts.index().files())
        for (const Tokens line : directivesIn(file->tokens()))
            if (line.size() > 2 && isAmong(line[1].text, {"define", "undef"}) && line[2].text == name &&
                facts.isKept(*file, line[2]))
                return file->locate(line[2].text);
    return std::nullopt;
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
    ProgramIndex index(program);
    const NameGraph names(index);
    if (!std::ranges::all_of(kernels, [&names](const std::string& kernel) { return names.isFunction(kernel); }))
        return std::nullopt;
    std::vector<std::string_view> roots(kernels.begin(), kernels.end());
    roots.push_back(NameGraph::fileScope);
    const std::set<std::string_view> reached = names.reachedFrom(std::move(roots));
    if (reached.contains(NameGraph::pasting))
        return std::nullopt;
    return std::set<std::string>(reached.begin(), reached.end());
}

} // namespace clyde
