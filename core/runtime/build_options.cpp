#include "runtime/build_options.h"

#include "base/c_tokens.h"
#include "base/hash.h"
#include "base/text.h"
#include "runtime/quirks.h"

#include <array>

namespace clyde {
namespace {

constexpr std::string_view argumentInfoOption = "-cl-kernel-arg-info";

/// The same tokens with no white space, since drivers split options at spaces and disagree about quoting.
std::string asOneWord(std::string_view value)
{
    std::string word;
    std::size_t end = 0;
    for (const Token& token : tokenize(value)) {
        if (!word.empty() && token.offset > end)
            word += word.ends_with('/') ? "\v" : "/**/"; // "//" would start a line comment
        word += replaceAll(token.text, " ", "\\040");
        end = token.offset + token.text.size();
    }
    return word;
}

} // namespace

std::string compileOptions(const ProgramSource& program, const DeviceInfo& device)
{
    std::string options(argumentInfoOption);
    for (const Define& define : program.defines)
        options += fmt::format(" -D{}={}", replaceAll(define.name, " ", ""), asOneWord(define.value));
    for (const std::string& option : program.options)
        options += ' ' + option;
    if (quirks::cacheReplaysOldLog(device)) {
        std::string text = program.joinedText();
        for (const SourceFile& header : program.headers)
            text += header.text;
        options += " -DCLYDE_TEXT_" + hashHex(text);
    }
    return options;
}

std::string linkOptions(const ProgramSource& program, const DeviceInfo& device)
{
    constexpr std::array accepted{"-cl-denorms-are-zero", "-cl-no-signed-zeros", "-cl-unsafe-math-optimizations",
                                  "-cl-finite-math-only", "-cl-fast-relaxed-math"};
    std::string options(quirks::linkerNeedsArgumentInfoOption(device) ? argumentInfoOption : "");
    for (const std::string& option : program.options)
        if (std::ranges::find(accepted, option) != accepted.end())
            options += ' ' + option;
    return options;
}

} // namespace clyde
