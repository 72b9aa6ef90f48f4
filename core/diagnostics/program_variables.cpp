#include "diagnostics/program_variables.h"

#include "base/text.h"
#include "diagnostics/program_facts.h"
#include "source/option_kinds.h"

#include <fmt/format.h>

#include <algorithm>

namespace clyde {
namespace {

struct ProgramVariable {
    const Token* name = nullptr;
    bool isInFunction = false;
    bool saysGlobal = false;
};

/// The first thing that the declaration at the start of `tokens` declares. It has no name unless it can be written.
ProgramVariable readDeclaration(Tokens tokens)
{
    ProgramVariable variable;
    bool isFixed = false;
    for (std::size_t i = 0; i < tokens.size() && !isAmong(tokens[i].text, {";", "=", "[", ","});
         i = closingBracket(tokens, i) + 1) {
        const std::string_view word = tokens[i].text;
        if (isAmong(word, {"typedef", "using", "constexpr", "sampler_t"}))
            return {};
        isFixed = isAmong(word, {"const", "constant", "__constant"}) || (isFixed && word != "*");
        variable.saysGlobal |= isAmong(word, {"global", "__global"});
        if (word == "{" || (i > 0 && isAmong(tokens[i - 1].text, {"struct", "union", "enum", "class"})))
            variable.name = nullptr;
        else if (tokens[i].kind == Token::Kind::Identifier && !word.starts_with("__attribute"))
            variable.name = &tokens[i];
    }
    return isFixed ? ProgramVariable() : variable;
}

std::vector<ProgramVariable> findVariables(Tokens tokens, std::span<const Function> functions)
{
    std::vector<ProgramVariable> variables;
    const auto add = [&variables](Tokens declaration, bool isInFunction) {
        if (const ProgramVariable variable = readDeclaration(declaration); variable.name)
            variables.push_back({variable.name, isInFunction, variable.saysGlobal});
    };
    bool startsDeclaration = true;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (!functions.empty() && functions.front().head.data() <= &tokens[i]) {
            const Tokens body = functions.front().body;
            for (std::size_t at = 0; at < body.size(); ++at)
                if (body[at].text == "static")
                    add(body.subspan(at), true);
            i = body.data() - tokens.data() + std::max<std::size_t>(body.size(), 1) - 1;
            functions = functions.subspan(1);
            startsDeclaration = true;
        } else if (!tokens[i].inDirective) {
            if (startsDeclaration)
                add(tokens.subspan(i), false);
            startsDeclaration = tokens[i].text == ";";
            i = closingBracket(tokens, i);
        }
    }
    return variables;
}

/// Under OpenCL C 3.0 a driver either refuses the variables or reports them.
bool asksForVersion2(const ProgramSource& program)
{
    return std::ranges::any_of(program.options, [](const std::string& option) {
        return lowerCase(option).starts_with("-cl-std=cl2") || choosesCpp(option);
    });
}

} // namespace

bool mayDeclareVariables(const ProgramSource& program, bool linked)
{
    if (!asksForVersion2(program))
        return false;
    ProgramFacts facts(program, linked);
    // The preprocessed code lacks the branches that only the driver can decide.
    const auto declaresGlobal = [&facts](const IndexedFile* file) {
        return std::ranges::any_of(findVariables(file->tokens(), facts.functionsIn(*file)),
                                   &ProgramVariable::saysGlobal);
    };
    return !findVariables(facts.preprocessed().tokens, facts.functions()).empty() ||
           std::ranges::any_of(facts.index().files(), declaresGlobal);
}

Diagnostics checkUnsharedVariables(const ProgramSource& program, bool linked, std::size_t kernelCount)
{
    if (!asksForVersion2(program))
        return {};
    ProgramFacts facts(program, linked);
    Diagnostics diagnostics;
    for (const ProgramVariable& variable : findVariables(facts.preprocessed().tokens, facts.functions())) {
        if (!variable.isInFunction && kernelCount < 2)
            continue;
        const std::string_view outcome =
            variable.isInFunction ? "would not keep its value" : "is not shared by kernels";
        Diagnostic& diagnostic = diagnostics.emplace_back(Diagnostic{
            variable.isInFunction ? Severity::Error : Severity::Warning, Origin::Preflight,
            facts.locateUse(*variable.name),
            fmt::format("this device lacks program-scope variables, so '{}' {}", variable.name->text, outcome)});
        diagnostic.help = "Keep it in a buffer, or declare it 'constant' if nothing writes it.";
    }
    return diagnostics;
}

} // namespace clyde
