#include "data/native.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_half.h>

namespace clyde {

float halfToFloat(std::uint16_t bits)
{
    return cl_half_to_float(bits);
}

std::uint16_t halfFrom(double value)
{
    return cl_half_from_double(value, CL_HALF_RTE);
}

void copyStrided(const std::byte* from, std::size_t fromStride, std::byte* to, std::size_t toStride, std::size_t size,
                 std::size_t count)
{
    const auto copy = [=](auto itemSize) {
        for (std::size_t i = 0; i < count; ++i)
            std::memcpy(to + i * toStride, from + i * fromStride, itemSize);
    };
    switch (size) {
    case 1:
        return copy(std::integral_constant<std::size_t, 1>());
    case 2:
        return copy(std::integral_constant<std::size_t, 2>());
    case 4:
        return copy(std::integral_constant<std::size_t, 4>());
    case 8:
        return copy(std::integral_constant<std::size_t, 8>());
    default:
        return copy(size);
    }
}

} // namespace clyde
