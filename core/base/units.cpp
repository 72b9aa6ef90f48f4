#include "base/units.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

namespace clyde {

std::string formatCount(std::uint64_t count)
{
    return fmt::format("{}", fmt::group_digits(count));
}

std::string formatCount(std::uint64_t count, std::string_view noun)
{
    return fmt::format("{} {}{}", formatCount(count), noun, count == 1 ? "" : "s");
}

std::string formatBytes(std::uint64_t bytes)
{
    if (bytes < 1024)
        return formatCount(bytes, "byte");
    constexpr std::array units{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double value = static_cast<double>(bytes) / 1024;
    std::size_t unit = 0;
    for (; value >= 1024; value /= 1024)
        ++unit;
    return fmt::format("{:.4g} {}", value, units[unit]);
}

std::string formatDuration(double nanoseconds)
{
    constexpr std::array units{"ns", "µs", "ms", "s"};
    double value = nanoseconds;
    std::size_t unit = 0;
    for (; value >= 999.5 && unit + 1 < units.size(); value /= 1000)
        ++unit;
    const int decimals = unit == 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
    return fmt::format("{:.{}f} {}", value, decimals, units[unit]);
}

std::string formatSizes(std::span<const std::uint64_t> sizes)
{
    return fmt::format("{}", fmt::join(sizes, " x "));
}

} // namespace clyde
