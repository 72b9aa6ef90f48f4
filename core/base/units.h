#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace clyde {

/// "1,024"
std::string formatCount(std::uint64_t count);
/// "1 group", "1,024 groups"
std::string formatCount(std::uint64_t count, std::string_view noun);
/// "48 bytes", "1.5 MiB"
std::string formatBytes(std::uint64_t bytes);
/// "27.1 µs", to three significant digits
std::string formatDuration(double nanoseconds);
/// "512 x 512"
std::string formatSizes(std::span<const std::uint64_t> sizes);

} // namespace clyde
