#include "runtime/build_options.h"

#include "base/hash.h"
#include "base/text.h"
#include "device/quirks.h"
#include "device/vendor_options.h"
#include "source/c_tokens.h"

#include <array>
#include <cctype>

namespace clyde {
namespace {

constexpr std::string_view argumentInfoOption = "-cl-kernel-arg-info";

constexpr std::string_view quotingMacro = "CLYDE_QUOTED";

/// The inside of a string, with an octal escape for each character that a driver or the preprocessor acts on.
std::string escaped(std::string_view text)
{
    std::string result;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const auto isPlain = [](char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; };
        const bool isEscape = text[at] == '\\' && at + 1 < text.size();
        const char c = isEscape ? text[++at] : text[at];
        // Paths stay as they are, since #include reads no escapes.
        if (isPlain(c) || c == '.' || c == '_' || c == '-' || (c == '/' && !result.ends_with('/')))
            result += isEscape ? std::string{'\\', c} : std::string{c};
        else
            result += fmt::format("\\{:03o}", static_cast<unsigned char>(c));
    }
    return result;
}

/// The value of a character constant, such as '\n', as an integer constant.
std::string characterCode(std::string_view inside)
{
    constexpr std::string_view letters = "abfnrtv";
    constexpr std::string_view meanings = "\a\b\f\n\r\t\v";
    if (!inside.starts_with('\\') || inside.size() < 2)
        return std::to_string(inside.empty() ? 0 : inside[0]);
    if (inside[1] == 'x' || std::isdigit(static_cast<unsigned char>(inside[1])) != 0)
        return '0' + std::string(inside.substr(1, inside.find_first_not_of("0123456789abcdefABCDEF", 2) - 1));
    return std::to_string(letters.find(inside[1]) != letters.npos ? meanings[letters.find(inside[1])] : inside[1]);
}

/// Drivers hand on 'a' and 'RIFF' as they are.
bool isPlainCharacterConstant(std::string_view literal)
{
    const auto isPlain = [](unsigned char c) { return std::isgraph(c) != 0 && c != '"' && c != '\\' && c != '\''; };
    return literal.starts_with('\'') && literal.ends_with('\'') &&
           std::ranges::all_of(literal.substr(1, literal.size() - 2), isPlain);
}

/// The same tokens with no white space and no double quotes: drivers split options at the one and drop the other.
std::string asOneWord(std::string_view value)
{
    std::string word;
    std::size_t end = 0;
    for (const Token& token : tokenize(value)) {
        if (!word.empty() && token.offset > end && !word.ends_with('/'))
            word += "/**/";
        else if (word.ends_with('/') && token.text == "*")
            word += '+'; // or "a / *p" would open a comment
        if (token.kind != Token::Kind::Literal || token.text.size() < 2 || isPlainCharacterConstant(token.text))
            word += token.text;
        else if (const std::string_view inside = token.text.substr(1, token.text.size() - 2); token.text[0] == '"')
            word += fmt::format("{}({})", quotingMacro, escaped(inside));
        else
            word += '(' + characterCode(inside) + ')';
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
    if (options.find(quotingMacro) != std::string::npos)
        options += fmt::format(" -D{}(text)=#text", quotingMacro);
    for (const std::string& option : optionsForDevice(program, device))
        options += ' ' + option;
    if (quirks::cacheReplaysOldLog(device) || quirks::cacheDropsLog(device)) {
        std::string text = program.joinedText();
        // Clyde's own cache keeps the log, but for each path. The driver's must not answer for a copy elsewhere.
        if (quirks::cacheDropsLog(device) && !program.sources.empty())
            text += program.sources.front().path;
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
    if (quirks::linkerRefusesMathsOptions(device))
        return options;
    for (const std::string& option : program.options)
        if (std::ranges::find(accepted, option) != accepted.end())
            options += ' ' + option;
    return options;
}

} // namespace clyde
