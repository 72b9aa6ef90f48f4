#include "base/number.h"
#include "base/text.h"
#include "capture/capture.h"

#include <sstream>

namespace clyde {
namespace {

std::optional<std::uint64_t> launchNumberIn(std::string_view text)
{
    const std::optional<Number> number = Number::parse(trimmed(text));
    if (!number || !number->isInteger() || number->toWhole() < 1 || number->toWhole() > UINT64_MAX)
        return std::nullopt;
    return std::uint64_t(number->toWhole().value_or(1));
}

} // namespace

Result<std::vector<LaunchRange>> parseLaunchRanges(std::string_view text)
{
    std::vector<LaunchRange> ranges;
    std::istringstream list{std::string(trimmed(text))};
    for (std::string piece; std::getline(list, piece, ',');) {
        const std::string_view part = trimmed(piece);
        const std::size_t dash = part.find('-');
        const auto first = launchNumberIn(part.substr(0, dash));
        const auto last = dash == part.npos         ? first
                          : dash + 1 == part.size() ? UINT64_MAX
                                                    : launchNumberIn(part.substr(dash + 1));
        if (!first || !last || *first > *last)
            return fail("'{}' is neither a launch number, from 1, nor a range such as 4-6 or 10-", part);
        ranges.push_back({*first, *last});
    }
    return ranges;
}

Result<std::uint64_t> parseByteCount(std::string_view text)
{
    const std::string lower = lowerCase(trimmed(text));
    const std::size_t unitStart = std::min(lower.find_first_not_of("0123456789. "), lower.size());
    const std::optional<Number> number = Number::parse(trimmed(std::string_view(lower).substr(0, unitStart)));
    const std::string unit = lower.substr(unitStart);
    double scale = 1;
    for (const std::string prefix : {"", "k", "m", "g", "t"}) {
        const bool isThis = unit == prefix || unit == prefix + "b" || (!prefix.empty() && unit == prefix + "ib");
        if (number && isThis && number->toDouble() * scale >= 1 && number->toDouble() * scale < 0x1p63)
            return std::uint64_t(number->toDouble() * scale);
        scale *= 1024;
    }
    return fail("'{}' is not a size such as 500M or 2G", text);
}

} // namespace clyde
