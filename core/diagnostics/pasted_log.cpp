#include "diagnostics/pasted_log.h"

#include "base/text.h"
#include "base/wildcard.h"
#include "diagnostics/build_log.h"
#include "source/c_tokens.h"
#include "source/option_kinds.h"

#include <charconv>

namespace clyde {
namespace {

/// A log copied from a terminal may hold colour codes.
std::string withoutColours(std::string_view log)
{
    std::string result;
    for (std::size_t at = 0; (at = log.find("\x1b[")) != std::string_view::npos;) {
        result.append(log.substr(0, at));
        const std::size_t end = std::min(log.find_first_not_of("0123456789;", at + 2), log.size() - 1);
        log.remove_prefix(log[end] == '\n' ? end : end + 1);
    }
    return result.append(log);
}

/// A path from Windows may hold "\n" too, but then a letter follows, and there is only one message.
bool isEscapedLog(std::string_view line)
{
    if (line.find("\\n") == std::string_view::npos)
        return false;
    const std::string lower = lowerCase(line);
    if (!matchAny({"*error*", "*warning*", "*fatal*"}, lower))
        return false;
    for (std::size_t at = 0; (at = lower.find("\\n", at)) != std::string::npos; at += 2)
        if (lower[at + 2] < 'a' || lower[at + 2] > 'z')
            return true;
    return matchAny({"*\\n*: error: *: error: *", "*: error: *\\n*: error: *", "*: error: *\\n*: note: *"}, lower)
        .has_value();
}

std::string withoutEscapes(std::string_view line)
{
    constexpr std::string_view letters = "nrt\"'\\/";
    constexpr std::string_view meanings = "\n\r\t\"'\\/";
    std::string text;
    for (std::size_t at = 0; (at = line.find('\\')) != std::string_view::npos && at + 1 < line.size();) {
        text.append(line.substr(0, at));
        line.remove_prefix(at);
        const std::size_t size = line[1] == 'u' ? 6 : line[1] == 'x' ? 4 : 2;
        const std::string_view digits = line.substr(2, size - 2);
        unsigned code = 0;
        const auto [end, error] = std::from_chars(digits.begin(), digits.end(), code, 16);
        if (const std::size_t known = letters.find(line[1]); known != std::string_view::npos) {
            text += meanings[known];
            line.remove_prefix(2);
        } else if (error == std::errc() && end == digits.end() && code < 128) {
            text += static_cast<char>(code);
            line.remove_prefix(2 + digits.size());
        } else {
            text += '\\';
            line.remove_prefix(1);
        }
    }
    text.append(line);
    // What closes the literal is no line of the log.
    const std::size_t last = text.rfind('\n');
    if (last != std::string::npos && text.find_first_not_of("\"')]},; ", last + 1) == std::string::npos)
        text.resize(last);
    return text;
}

std::string withPlainLines(std::string_view log)
{
    const LineIndex lines(log);
    std::string text;
    for (int number = 1; number <= lines.lineCount(); ++number) {
        std::string_view line = lines.line(number);
        if (const std::string_view content = trimmed(line); content.starts_with("> ") || content == ">")
            line.remove_prefix(std::min(line.find('>') + 2, line.size()));
        const std::string_view next = lines.line(number + 1);
        const bool isSource = isCaretLine(next.substr(next.find_first_of("|>") + 1));
        text.append(number > 1 ? "\n" : "").append(!isSource && isEscapedLog(line) ? withoutEscapes(line) : line);
    }
    return text;
}

} // namespace

std::string asDriverWroteIt(std::string_view log)
{
    constexpr std::pair<std::string_view, std::string_view> spellings[] = {
        {"\u00A0", " "}, {"&nbsp;", " "}, {"&lt;", "<"},   {"&gt;", ">"}, {"&quot;", "\""},
        {"&#39;", "'"},  {"&#x27;", "'"}, {"&apos;", "'"}, {"&amp;", "&"}};
    std::string text(withoutBom(log));
    for (const auto& [written, meant] : spellings)
        text = replaceAll(text, written, meant);
    text = withPlainLines(text);
    if (text.find("\\n") != std::string::npos) // a message may have been put in a literal twice
        text = withPlainLines(text);
    std::erase(text, '\0'); // hosts often save the log's terminator too
    return withoutColours(text);
}

std::vector<Define> definesInLog(std::string_view log)
{
    std::vector<Define> defines;
    for (const LogEntry& entry : parseBuildLog(log)) {
        const std::size_t first = (" " + entry.text).find(" -D");
        if (entry.kind != LogLine::Kind::Unknown || first == std::string::npos)
            continue;
        const bool isBracketed = entry.text.starts_with('(') && entry.text.ends_with(')');
        const std::string words = entry.text.substr(first, entry.text.size() - first - (isBracketed ? 1 : 0));
        for (const Define& define : sortBuildOptions(words, "/").value_or(BuildOptions()).defines)
            if (isIdentifier(define.name) && std::ranges::count(defines, define.name, &Define::name) == 0)
                defines.push_back(define);
    }
    return defines;
}

} // namespace clyde
