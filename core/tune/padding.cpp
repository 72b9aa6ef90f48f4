#include "tune/padding.h"

#include "base/text.h"
#include "experiment/expression.h"

namespace clyde {

std::optional<Padding> paddingOf(std::string_view globalSize)
{
    constexpr std::string_view roundUpCall = "round_up(";
    std::string_view text = trimmed(globalSize);
    const bool roundsUp = text.starts_with(roundUpCall) && text.ends_with(')');
    if (roundsUp)
        text = text.substr(roundUpCall.size(), text.size() - roundUpCall.size() - 1);
    else if (!text.starts_with("ceil("))
        return std::nullopt;
    const std::size_t split = text.rfind(roundsUp ? ',' : '*');
    if (split == std::string_view::npos)
        return std::nullopt;
    const std::string_view left = trimmed(text.substr(0, split)), right = trimmed(text.substr(split + 1));
    if (!Expression::parse(left) || !Expression::parse(right))
        return std::nullopt;
    return Padding{std::string(right), std::string(roundsUp ? left : "")};
}

} // namespace clyde
