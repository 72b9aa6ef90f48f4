#include "workflows/opening.h"

#include "runtime/quirks.h"

#include <algorithm>
#include <array>

namespace clyde {
namespace {

/// Looks for the attribute and for the ways to spell it in pieces, wherever they stand.
bool maySpellConstructor(std::string text)
{
    constexpr std::array marks{"constructor", "##", "%:", "??"};
    std::erase_if(text, [](char c) { return c == '\\' || (c >= 0 && c <= ' '); });
    return std::ranges::any_of(marks, [&text](const char* mark) { return text.find(mark) != std::string::npos; });
}

bool mayHaveConstructor(const ProgramPlan& program)
{
    const ProgramSource& source = program.source;
    const auto isCpp = [](const std::string& option) { return option.find("++") != std::string::npos; };
    const auto defineSpells = [](const Define& define) { return maySpellConstructor(define.value); };
    return program.kind == ProgramPlan::Kind::Spirv || std::ranges::any_of(source.options, isCpp) ||
           maySpellConstructor(source.joinedText()) || std::ranges::any_of(source.defines, defineSpells) ||
           std::ranges::any_of(source.headers, maySpellConstructor, &SourceFile::text);
}

} // namespace

Result<> checkSafeToOpen(const ProgramPlan& program, const DeviceInfo& device)
{
    constexpr auto advice = "Press Build or Run if you trust it.";
    if (program.kind == ProgramPlan::Kind::Binary)
        return tl::unexpected(
            Error{"a program binary is native code, so opening an experiment does not load it", {}, advice});
    if (quirks::mayRunConstructorsAtBuild(device) && mayHaveConstructor(program))
        return tl::unexpected(Error{"this driver runs a program's constructors as it builds it, and this program might "
                                    "have one, so opening does not build it",
                                    {},
                                    advice});
    return {};
}

} // namespace clyde
