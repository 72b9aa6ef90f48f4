#pragma once

#include <cstdint>
#include <optional>
#include <span>

namespace clyde {

/// The product of `factors` and `scale`, or nothing if it overflows.
inline std::optional<std::uint64_t> checkedProduct(std::span<const std::uint64_t> factors, std::uint64_t scale = 1)
{
    for (const std::uint64_t factor : factors)
        if (__builtin_mul_overflow(scale, factor, &scale))
            return std::nullopt;
    return scale;
}

constexpr std::uint64_t divideUp(std::uint64_t value, std::uint64_t divisor)
{
    return value / divisor + (value % divisor != 0 ? 1 : 0);
}

constexpr std::uint64_t roundUp(std::uint64_t value, std::uint64_t multiple)
{
    return divideUp(value, multiple) * multiple;
}

} // namespace clyde
