#include "plan/build_options.h"

#include <algorithm>
#include <array>
#include <cctype>

namespace clyde {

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

Result<BuildOptions> parseBuildOptions(const Word& options)
{
    BuildOptions sorted =
        CLYDE_TRY(locatedAt(options.location, sortBuildOptions(options.text, folderOf(options.location.file))));
    if (const auto refused = std::ranges::find_if_not(sorted.others, isHarmlessOption); refused != sorted.others.end())
        return tl::unexpected(
            Error{fmt::format("'{}' is not a build option that Clyde passes on", *refused), options.location,
                  "It takes -D, -U, -I, -cl-..., -w, -W..., -g, -O... and -fno-.... Other options could make the "
                  "compiler load code or write files."});
    return sorted;
}

} // namespace clyde
