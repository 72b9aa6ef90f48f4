#include "diagnostics/program_variables.h"

#include "base/text.h"
#include "diagnostics/name_graph.h"
#include "diagnostics/program_facts.h"
#include "source/option_kinds.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace clyde {
namespace {

enum class Likelihood { No, Perhaps, Yes };

bool holds(Tokens tokens, std::initializer_list<std::string_view> words)
{
    return std::ranges::any_of(tokens, [words](const Token& token) { return isAmong(token.text, words); });
}

/// Of a statement outside functions, with what its brackets hold left out.
Likelihood likelihoodOf(Tokens statement)
{
    const bool isFixed = holds(statement, {"constant", "__constant", "sampler_t"}) && !holds(statement, {"*"});
    if (statement.empty() || isFixed || holds(statement, {"typedef"}) ||
        (statement.back().text == "{" && !holds(statement, {"="})))
        return Likelihood::No;
    // This may be in a branch that only the driver takes.
    return holds(statement, {"global", "__global"}) && !holds(statement, {"const", "constant", "__constant"})
               ? Likelihood::Yes
               : Likelihood::Perhaps;
}

/// Spares nearly every program a parse.
Likelihood likelihoodOfVariables(ProgramFacts& facts)
{
    const NameGraph names(facts.index());
    std::set<std::string_view> declaringMacros;
    Likelihood likelihood = Likelihood::No;
    const auto suspect = [&likelihood](bool is) {
        likelihood = std::max(likelihood, is ? Likelihood::Perhaps : Likelihood::No);
    };
    for (const Macro& macro : names.macros()) {
        if (holds(macro.body, {";"}))
            declaringMacros.insert(macro.name);
        suspect(holds(macro.body, {"static"}) && !holds(macro.body, {"inline"}));
    }
    for (const std::string_view name : names.reachedFrom({NameGraph::fileScope}))
        suspect(declaringMacros.contains(name));
    for (const IndexedFile* file : facts.index().files()) {
        const Tokens tokens = file->tokens();
        std::vector<Token> statement;
        for (std::size_t at = 0; at < tokens.size(); ++at) {
            if (tokens[at].inDirective)
                continue;
            if (const Function* function = facts.functionAround(*file, tokens[at])) {
                suspect(holds(function->body, {"static"}) || names.isMacro(function->name->text));
                at = function->body.data() + function->body.size() - 1 - tokens.data();
            } else if (tokens[at].text == ";") {
                likelihood = std::max(likelihood, likelihoodOf(std::exchange(statement, {})));
            } else {
                statement.push_back(tokens[at]);
                at = closingBracket(tokens, at);
            }
        }
    }
    return likelihood;
}

/// Under OpenCL C 3.0 a driver either refuses the variables or reports them.
bool asksForVersion2(const ProgramSource& program)
{
    return std::ranges::any_of(program.options, [](const std::string& option) {
        return lowerCase(option).starts_with("-cl-std=cl2") || choosesCpp(option);
    });
}

} // namespace

bool mayDeclareVariables(const ProgramSource& program, const Compiler& compiler)
{
    ProgramFacts facts(program, compiler);
    const Likelihood likelihood = asksForVersion2(program) ? likelihoodOfVariables(facts) : Likelihood::No;
    return likelihood == Likelihood::Yes ||
           (likelihood == Likelihood::Perhaps && (!facts.compiled().isComplete || !facts.compiled().variables.empty()));
}

Diagnostics checkUnsharedVariables(const ProgramSource& program, const Compiler& compiler, std::size_t kernelCount)
{
    ProgramFacts facts(program, compiler);
    if (!asksForVersion2(program) || likelihoodOfVariables(facts) == Likelihood::No)
        return {};
    Diagnostics diagnostics;
    for (const VariableFacts& variable : facts.compiled().variables) {
        if (!variable.isInFunction && kernelCount < 2)
            continue;
        const std::string_view outcome =
            variable.isInFunction ? "would not keep its value" : "is not shared by kernels";
        Diagnostic& diagnostic = diagnostics.emplace_back(Diagnostic{
            variable.isInFunction ? Severity::Error : Severity::Warning, Origin::Preflight, variable.location,
            fmt::format("this device lacks program-scope variables, so '{}' {}", variable.name, outcome)});
        diagnostic.help = "Keep it in a buffer, or declare it 'constant' if nothing writes it.";
    }
    return diagnostics;
}

} // namespace clyde
