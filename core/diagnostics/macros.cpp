#include "diagnostics/macros.h"

namespace clyde {

WrittenMacros::WrittenMacros(ProgramIndex& index)
{
    for (const Define& define : index.program().defines)
        add(m_tokens.emplace_back(tokenize(m_texts.emplace_back(define.name + " " + define.value))));
    for (const IndexedFile* file : index.files())
        for (const Tokens line : directivesIn(file->tokens()))
            if (line.size() > 1 && line[1].text == "define")
                add(line.subspan(2));
}

void WrittenMacros::add(Tokens definition)
{
    if (definition.empty())
        return;
    Macro& macro = m_macros.emplace_back(Macro{.name = definition[0].text, .body = definition.subspan(1)});
    if (macro.body.empty() || macro.body[0].text != "(" || macro.body[0].text.begin() != macro.name.end())
        return;
    const std::size_t close = closingBracket(macro.body, 0);
    macro.takesArguments = true;
    for (const Tokens parameter : splitAtCommas(macro.body.subspan(1, close - 1))) {
        macro.isVariadic = !parameter.empty() && parameter.back().text == ".";
        macro.parameters.push_back(parameter.empty() || parameter[0].text == "." ? "__VA_ARGS__" : parameter[0].text);
    }
    macro.body = macro.body.subspan(std::min(close + 1, macro.body.size()));
}

} // namespace clyde
