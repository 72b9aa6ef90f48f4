#include "teaching/confinement.h"

#include "base/text.h"
#include "source/c_tokens.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace clyde {
namespace {

struct GuardedWord {
    std::string_view word;
    /// What follows its name in a #define; empty if it is harmless outside a directive. Since the word is respelled
    /// in #undef too, this lasts. It holds no name that a submission could define.
    std::string_view definition;
};

constexpr std::array<GuardedWord, 14> guardedWords{{{"include"},
                                                    {"include_next"},
                                                    {"__include_macros"},
                                                    {"import"},
                                                    {"embed"},
                                                    {"clang"}, // these two begin the pragmas that look at files
                                                    {"GCC"},
                                                    {"__has_include", "(name) 0"},
                                                    {"__has_include_next", "(name) 0"},
                                                    {"__has_embed", "(name) 0"},
                                                    {"_Pragma", "(text)"},
                                                    {"asm", " 0"},
                                                    {"__asm", " 0"},
                                                    {"__asm__", " 0"}}};

constexpr char respelledInitial = 'Q';

/// Skips everything that any compiler might take for line splices, with or without trigraphs.
std::size_t afterSplices(std::string_view text, std::size_t at)
{
    if (!text.substr(at).starts_with('\\') && !text.substr(at).starts_with("?\?/"))
        return at;
    return std::min(text.find_first_not_of("\\?/ \t\f\v\r\n", at), text.size());
}

/// Where `word` ends if it begins at `at` and is not certain to be part of a longer name; else 0.
std::size_t endOfWord(std::string_view text, std::size_t at, std::string_view word)
{
    if (text[at] != word.front())
        return 0;
    // A hexadecimal digit may be the end of \u00a0, which clang takes for a space.
    if (at > 0 && isIdentifier(text.substr(at - 1, 1)) && std::isxdigit(static_cast<unsigned char>(text[at - 1])) == 0)
        return 0;
    for (const char letter : word) {
        at = afterSplices(text, at);
        if (at == text.size() || text[at++] != letter)
            return 0;
    }
    return at < text.size() && isIdentifier(std::string{'_', text[at]}) ? 0 : at;
}

bool namesHeader(std::string_view rest, const std::vector<std::string>& headerNames)
{
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t"), rest.size()));
    return std::ranges::any_of(headerNames, [rest](const std::string& name) {
        return rest.starts_with('"' + name + '"') || rest.starts_with('<' + name + '>');
    });
}

} // namespace

ConfinedText confine(std::string_view text, const std::vector<std::string>& headerNames)
{
    ConfinedText confined{std::string(text)};
    const LineIndex lines(text);
    for (std::size_t at = 0; at < text.size(); ++at) {
        for (const auto& [word, definition] : guardedWords) {
            const std::size_t end = endOfWord(text, at, word);
            if (end == 0 || (word == "include" && namesHeader(text.substr(end), headerNames)))
                continue;
            confined.text[at] = respelledInitial;
            const int line = lines.lineAt(at);
            if (word.find("asm") != word.npos || (definition.empty() && trimmed(lines.line(line)).starts_with('#')))
                confined.forbiddenLines.insert(line);
        }
    }
    return confined;
}

std::string confiningSource(std::string_view fileName)
{
    std::string text = "#pragma clang diagnostic ignored \"-Wbuiltin-macro-redefined\"\n";
    for (const auto& [word, definition] : guardedWords) {
        if (!definition.empty())
            text += fmt::format("#undef {0}\n#define {0}{1}\n", word, definition);
        text += fmt::format("#define {}{} {}\n", respelledInitial, word.substr(1), word);
    }
    return text + fmt::format("#include \"{}\"\n", fileName);
}

} // namespace clyde
