#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace clyde {

/// The same value on every machine.
std::uint64_t hash64(std::string_view bytes, std::uint64_t seed = 0);
/// 128 bits as 32 hexadecimal digits, for cache keys.
std::string hashHex(std::string_view bytes);
} // namespace clyde
