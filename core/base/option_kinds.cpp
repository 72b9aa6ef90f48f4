#include "base/option_kinds.h"

#include "base/shell_words.h"

namespace clyde {

Result<BuildOptions> sortBuildOptions(std::string_view text, const std::string& folder)
{
    const std::vector<std::string> words = CLYDE_TRY(splitLikeShell(text, "the build options"));
    BuildOptions options;
    for (std::size_t at = 0; at < words.size(); ++at) {
        const std::string flag = words[at].substr(0, 2);
        std::string operand = words[at].substr(flag.size());
        if (flag == "-D" || flag == "-I" || flag == "-U") {
            if (operand.empty() && at + 1 < words.size() && !words[at + 1].starts_with('-'))
                operand = words[++at];
            if (operand.empty())
                return fail("the build option {} needs a {} after it", flag, flag == "-I" ? "folder" : "name");
        }
        const std::size_t equals = operand.find('=');
        if (flag == "-D")
            options.defines.push_back(
                {operand.substr(0, equals), equals == std::string::npos ? "1" : operand.substr(equals + 1)});
        else if (flag == "-I")
            options.includeFolders.push_back(resolvePath(folder, operand));
        else
            options.others.push_back(flag + operand);
    }
    return options;
}

} // namespace clyde
