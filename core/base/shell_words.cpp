#include "base/shell_words.h"

#include "base/text.h"

#include <algorithm>
#include <cctype>

namespace clyde {
namespace {

bool separatesWords(char c)
{
    return std::isspace(static_cast<unsigned char>(c)) != 0;
}

/// The constant of one character, such as 'a', '\n' or '\x41', with which `text` starts; or "".
std::string_view leadingCharacterConstant(std::string_view text)
{
    if (text.size() < 3 || text[0] != '\'' || text[1] == '\'')
        return {};
    const std::size_t close = text[1] == '\\' ? text.find_first_not_of("0123456789abcdefABCDEF", 3) : 2;
    return close < text.size() && text[close] == '\'' ? text.substr(0, close + 1) : std::string_view();
}

bool backslashProtects(char next, char openQuote, Quoting quoting)
{
    if (quoting == Quoting::Driver)
        return next == '"' || (openQuote == 0 && separatesWords(next));
    return openQuote == 0 || (openQuote == '"' && (next == '"' || next == '\\'));
}

} // namespace

Result<std::vector<SplitWord>> splitWords(std::string_view text, std::string_view what, Quoting quoting)
{
    std::vector<SplitWord> words;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (separatesWords(text[at]))
            continue;
        SplitWord& word = words.emplace_back(SplitWord{.start = at});
        char quote = 0;
        bool takesConstants = false;
        for (; at < text.size() && (quote != 0 || !separatesWords(text[at])); ++at) {
            const char c = text[at];
            takesConstants |= c == '=' && quoting != Quoting::Shell;
            const auto constant = leadingCharacterConstant(takesConstants && quote == 0 ? text.substr(at) : "");
            if (!constant.empty()) {
                word.text += constant;
                at += constant.size() - 1;
            } else if (c == '\\' && at + 1 < text.size() && backslashProtects(text[at + 1], quote, quoting)) {
                word.text += text[++at];
            } else if (quote != 0 ? c == quote : c == '"' || (c == '\'' && quoting != Quoting::Driver)) {
                quote = quote != 0 ? '\0' : c;
            } else {
                word.text += c;
            }
        }
        if (quote != 0)
            return fail("{} open a quote ({}) and never close it", what, quote);
        word.end = at;
    }
    return words;
}

Result<std::vector<std::string>> splitLikeShell(std::string_view text, std::string_view what)
{
    std::vector<std::string> texts;
    for (SplitWord& word : CLYDE_TRY(splitWords(text, what, Quoting::Shell)))
        texts.push_back(std::move(word.text));
    return texts;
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
