#include "toml/limits.h"

#include "base/text.h"
#include "base/units.h"

#include <vector>

namespace clyde {
namespace {

constexpr std::size_t maxTomlValues = 2'000'000;

} // namespace

std::size_t endOfTomlString(std::string_view text, std::size_t at)
{
    const char quote = text[at];
    const bool isLong = text.substr(at, 3) == std::string(3, quote);
    const std::string_view mark = text.substr(at, isLong ? 3 : 1);
    for (at += mark.size(); at < text.size(); at += quote == '"' && text[at] == '\\' ? 2 : 1)
        if (text.substr(at).starts_with(mark))
            return isLong ? std::min(text.find_first_not_of(quote, at), text.size()) - 1 : at;
    return text.size();
}

Result<> checkTomlLimits(std::string_view text)
{
    // Each bracket is a level, and so is each dot of a key. A number's point is one too many.
    std::vector<int> outside;
    int depth = 0;
    std::size_t values = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (c == '"' || c == '\'') {
            at = endOfTomlString(text, at);
        } else if (c == '#') {
            at = std::min(text.find('\n', at), text.size()) - 1;
        } else if (c == '.') {
            ++depth;
        } else if (c == '[' || c == '{') {
            outside.push_back(depth++);
            ++values;
        } else if (c == ',' || c == '\n' || c == ']' || c == '}') {
            // Dots made tables, unless there is just one.
            const int start = outside.empty() ? 0 : outside.back() + 1;
            values += (c == ',' ? 1 : 0) + std::max(depth - start - 1, 0);
            depth = start;
            if ((c == ']' || c == '}') && !outside.empty()) {
                outside.pop_back();
                depth = outside.empty() ? 0 : outside.back() + 1;
            }
        } else if (c == '=' && outside.empty()) {
            ++values;
        }
        if (depth > maxTomlNesting + 1)
            return failAt({{}, LineIndex(text).lineAt(at)}, "this is nested more than {} levels deep", maxTomlNesting);
        if (values > maxTomlValues)
            return tl::unexpected(Error{
                fmt::format("the file holds more than {}, which is the limit", formatCount(maxTomlValues, "value")),
                {{}, LineIndex(text).lineAt(at)},
                "Put large data in a file of its own, and name that with 'file'."});
    }
    return {};
}

} // namespace clyde
