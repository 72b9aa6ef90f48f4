#include "base/shell_words.h"

#include "base/text.h"

#include <algorithm>
#include <cctype>

namespace clyde {

Result<std::vector<std::string>> splitLikeShell(std::string_view text, std::string_view what)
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
        return fail("{} open a quote ({}) and never close it", what, quote);
    return words;
}

std::string quoteForShell(std::string_view word)
{
    const auto isPlain = [](unsigned char c) {
        return std::isalnum(c) != 0 || std::string_view("-_./+,:@").find(char(c)) != std::string_view::npos;
    };
    if (!word.empty() && std::ranges::all_of(word, isPlain))
        return std::string(word);
    return '\'' + replaceAll(word, "'", "'\\''") + '\'';
}

} // namespace clyde
