#include "plan/build_options.h"

#include "base/wildcard.h"
#include "device/vendor_options.h"

#include <algorithm>
#include <array>
#include <cctype>

namespace clyde {
namespace {

/// A driver splits at blanks, -Wl, and its like hand on further options, and paths hold slashes.
bool isOnePlainOption(std::string_view option)
{
    const std::size_t blank = option.find(' ');
    const std::string_view operand = blank == option.npos ? "" : option.substr(blank + 1);
    const auto isPlain = [option](unsigned char c) {
        return std::isalnum(c) != 0 || std::string_view("-_=.+#").find(char(c)) != std::string_view::npos ||
               (c == ',' && option.starts_with("-cl-ext="));
    };
    if (!std::ranges::all_of(option.substr(0, blank), isPlain) || !std::ranges::all_of(operand, isPlain))
        return false;
    const Result<std::vector<BuildOption>> split = splitBuildOptions(option);
    return split && split->size() == 1;
}

} // namespace

bool isHarmlessOption(std::string_view option)
{
    constexpr std::array general{"-cl-*",
                                 "-w",
                                 "-W*",
                                 "-O*",
                                 "-U*",
                                 "-pedantic",
                                 "-pedantic-errors",
                                 "-x clc++",
                                 "-x spir",
                                 "-spir-std=*",
                                 "-ferror-limit=*",
                                 "-fbracket-depth=*"};
    constexpr std::array debugging{"-g", "-g0", "-g1", "-g2", "-g3", "-gline-tables-only", "-gdwarf", "-gdwarf-*"};
    constexpr std::array maths{"-ffast-math",        "-ffinite-math-only", "-funsafe-math-optimizations",
                               "-fassociative-math", "-freciprocal-math",  "-fapprox-func",
                               "-ffp-contract=*",    "-ffp-model=*",       "-fdenormal-fp-math*"};
    constexpr std::array code{"-fno-*",
                              "-funroll-loops",
                              "-fvectorize",
                              "-fslp-vectorize",
                              "-finline-functions",
                              "-fstrict-aliasing",
                              "-fwrapv",
                              "-march=*",
                              "-mcpu=*",
                              "-mtune=*",
                              "-mllvm -inline-threshold=*",
                              "-mllvm -unroll-*",
                              "-mllvm -pragma-unroll-threshold=*"};
    const bool isKnown = matchAny(general, option) || matchAny(debugging, option) || matchAny(maths, option) ||
                         matchAny(code, option) || !platformOfOption(option).empty();
    return isKnown && isOnePlainOption(option);
}

Result<BuildOptions> parseBuildOptions(const Word& options)
{
    BuildOptions sorted =
        CLYDE_TRY(locatedAt(options.location, sortBuildOptions(options.text, folderOf(options.location.file))));
    if (const auto refused = std::ranges::find_if_not(sorted.others, isHarmlessOption); refused != sorted.others.end())
        return tl::unexpected(Error{fmt::format("'{}' is not a build option that Clyde passes on", *refused),
                                    options.location,
                                    "It takes -D, -U, -I, -include, -cl-..., the options for warnings, debugging and "
                                    "optimisation, and vendors' tuning options. Others could make the compiler load "
                                    "code or write files."});
    return sorted;
}

} // namespace clyde
