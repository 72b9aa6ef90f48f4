#include "source/option_kinds.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace clyde {
namespace {

using OptionKind = BuildOption::Kind;

/// An option whose operand is the rest of its word, or else the next word.
struct OperandFlag {
    std::string_view flag;
    OptionKind kind;
    std::string_view operand;
};

constexpr std::array<OperandFlag, 12> operandFlags{{{"-D", OptionKind::Define, "a name"},
                                                    {"-U", OptionKind::Undefine, "a name"},
                                                    {"-I", OptionKind::Folder, "a folder"},
                                                    {"-iquote", OptionKind::Folder, "a folder"},
                                                    {"-isystem", OptionKind::LateFolder, "a folder"},
                                                    {"-idirafter", OptionKind::LateFolder, "a folder"},
                                                    {"-include", OptionKind::ForcedInclude, "a file"},
                                                    {"--include=", OptionKind::ForcedInclude, "a file"},
                                                    {"--include", OptionKind::ForcedInclude, "a file"},
                                                    {"-imacros", OptionKind::ForcedInclude, "a file"},
                                                    {"-x", OptionKind::Other, "a language"},
                                                    {"-mllvm", OptionKind::Other, "an option"}}};

/// Vendors' options that have a value take it after '=', or as a word of its own: -cl-nv-maxrregcount 32.
bool isValueOf(std::string_view flag, std::string_view word)
{
    const bool isNumber = !word.empty() && word.find_first_not_of("0123456789") == word.npos;
    return (flag.starts_with("-cl-") || flag.starts_with("-ze-")) && flag.find('=') == flag.npos &&
           (isNumber || word.starts_with("sm_"));
}

} // namespace

Result<std::vector<BuildOption>> splitBuildOptions(std::string_view text, Quoting quoting)
{
    const std::vector<SplitWord> words = CLYDE_TRY(splitWords(text, "the build options", quoting));
    std::vector<BuildOption> options;
    for (std::size_t at = 0; at < words.size(); ++at) {
        const std::string& word = words[at].text;
        const std::string next = at + 1 < words.size() ? words[at + 1].text : "";
        BuildOption option{.flag = word, .start = words[at].start};
        // -include-pch and its like are other options.
        const auto* known = std::ranges::find_if(operandFlags, [&word](const OperandFlag& candidate) {
            return word.starts_with(candidate.flag) && !word.substr(candidate.flag.size()).starts_with('-');
        });
        if (known != operandFlags.end()) {
            option.kind = known->kind;
            option.flag = known->flag;
            option.operand = word.substr(known->flag.size());
            if (option.operand.empty() && !next.empty() && (!next.starts_with('-') || word == "-mllvm"))
                option.operand = words[++at].text;
            if (option.operand.empty())
                return fail("the build option {} needs {} after it", option.flag, known->operand);
        } else if (isValueOf(word, next)) {
            option.operand = words[++at].text;
        }
        option.end = words[at].end;
        options.push_back(std::move(option));
    }
    return options;
}

Result<BuildOptions> sortBuildOptions(std::string_view text, const std::string& folder, Quoting quoting)
{
    BuildOptions sorted;
    std::vector<std::string> lateFolders;
    for (const BuildOption& option : CLYDE_TRY(splitBuildOptions(text, quoting))) {
        const std::string& operand = option.operand;
        const std::size_t equals = operand.find('=');
        // Drivers get defines ahead of other options, so the order of -D and -U is settled here.
        if (option.kind == OptionKind::Define) {
            sorted.defines.push_back(
                {operand.substr(0, equals), equals == std::string::npos ? "1" : operand.substr(equals + 1)});
            std::erase(sorted.others, "-U" + sorted.defines.back().name);
        } else if (option.kind == OptionKind::Undefine) {
            if (std::erase_if(sorted.defines, [&operand](const Define& define) { return define.name == operand; }) == 0)
                sorted.others.push_back("-U" + operand);
        } else if (option.kind == OptionKind::Folder || option.kind == OptionKind::LateFolder) {
            (option.kind == OptionKind::Folder ? sorted.includeFolders : lateFolders)
                .push_back(resolvePath(folder, operand));
        } else if (option.kind == OptionKind::ForcedInclude) {
            sorted.forcedIncludes.push_back(operand);
        } else if (option.flag != "-x" || operand != "cl") { // it is the default, and PoCL refuses it
            sorted.others.push_back(operand.empty() ? option.flag : option.flag + ' ' + operand);
        }
    }
    sorted.includeFolders.insert(sorted.includeFolders.end(), lateFolders.begin(), lateFolders.end());
    return sorted;
}

std::string spellBuildOptions(std::vector<std::string> others, const std::vector<std::string>& forcedIncludes)
{
    for (const std::string& path : forcedIncludes)
        others.push_back("-include " + quoteForShell(path.starts_with('-') ? "./" + path : path));
    return fmt::format("{}", fmt::join(others, " "));
}

bool choosesCpp(std::string_view option)
{
    return (option.starts_with("-x ") || option.starts_with("-cl-std=")) && option.find("++") != option.npos;
}

} // namespace clyde
