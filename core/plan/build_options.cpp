#include "plan/build_options.h"

#include <algorithm>
#include <array>
#include <cctype>

namespace clyde {
namespace {

Result<std::vector<std::string>> splitLikeShell(std::string_view text)
{
    std::vector<std::string> words;
    bool inWord = false;
    char quote = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (quote == 0 && std::isspace(static_cast<unsigned char>(c)) != 0) {
            inWord = false;
            continue;
        }
        if (!inWord)
            words.emplace_back();
        inWord = true;
        const char next = at + 1 < text.size() ? text[at + 1] : '\0';
        if (c == '\\' && next != 0 && (quote == 0 || (quote == '"' && (next == '"' || next == '\\'))))
            words.back() += text[++at];
        else if (quote != 0 ? c == quote : c == '"' || c == '\'')
            quote = quote != 0 ? '\0' : c;
        else
            words.back() += c;
    }
    if (quote != 0)
        return fail("the build options open a quote ({}) and never close it", quote);
    return words;
}

bool isHarmlessOption(std::string_view option)
{
    constexpr std::array exact{"-w", "-g", "-gline-tables-only", "-pedantic", "-ffast-math", "-funroll-loops"};
    constexpr std::array prefixes{"-cl-", "-W", "-O", "-U", "-fno-", "-ffp-contract=", "-ferror-limit="};
    // A driver splits at blanks, -Wl, and its like hand on further options, and paths hold slashes.
    const auto isPlain = [](unsigned char c) {
        return std::isalnum(c) != 0 || std::string_view("-_=.+#").find(static_cast<char>(c)) != std::string_view::npos;
    };
    const bool isPlainWord =
        std::ranges::all_of(option, [&](char c) { return isPlain(c) || (c == ',' && option.starts_with("-cl-ext=")); });
    return isPlainWord && (std::ranges::find(exact, option) != exact.end() ||
                           std::ranges::any_of(prefixes, [&](const char* start) { return option.starts_with(start); }));
}

Result<BuildOptions> sortOptions(const std::vector<std::string>& words, const std::string& folder)
{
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
        else if (isHarmlessOption(flag + operand))
            options.others.push_back(flag + operand);
        else
            return tl::unexpected(
                Error{fmt::format("'{}' is not a build option that Clyde passes on", flag + operand),
                      {},
                      "It takes -D, -U, -I, -cl-..., -w, -W..., -g, -O... and -fno-.... Other options could make the "
                      "compiler load code or write files."});
    }
    return options;
}

} // namespace

Result<BuildOptions> parseBuildOptions(const Word& options)
{
    const auto words = CLYDE_TRY(locatedAt(options.location, splitLikeShell(options.text)));
    return locatedAt(options.location, sortOptions(words, folderOf(options.location.file)));
}

} // namespace clyde
