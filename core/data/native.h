#pragma once

// What the typed loops of this module share.

#include "data/element_type.h"

#include <cstring>

/// Also compiles a function for AVX2, and chooses between the two when the program starts.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define CLYDE_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define CLYDE_VECTORISED
#endif

namespace clyde {

template <typename T>
T loadAs(const std::byte* from, std::size_t index = 0)
{
    T value;
    std::memcpy(&value, from + index * sizeof(T), sizeof(T));
    return value;
}

template <typename T>
void storeAs(T value, std::byte* to, std::size_t index = 0)
{
    std::memcpy(to + index * sizeof(T), &value, sizeof(T));
}

/// Calls `visit` with a zero of the C++ type that holds `scalar`'s values. For half, that is float.
template <typename Visit>
auto withNativeType(Scalar scalar, const Visit& visit)
{
    switch (scalar) {
    case Scalar::Bool:
    case Scalar::UChar:
        return visit(std::uint8_t(0));
    case Scalar::Char:
        return visit(std::int8_t(0));
    case Scalar::Short:
        return visit(std::int16_t(0));
    case Scalar::UShort:
        return visit(std::uint16_t(0));
    case Scalar::Int:
        return visit(std::int32_t(0));
    case Scalar::UInt:
        return visit(std::uint32_t(0));
    case Scalar::Long:
        return visit(std::int64_t(0));
    case Scalar::ULong:
        return visit(std::uint64_t(0));
    case Scalar::Half:
    case Scalar::Float:
        return visit(float(0));
    case Scalar::Double:
        break;
    }
    return visit(double(0));
}

float halfToFloat(std::uint16_t bits);
/// Rounds to nearest.
std::uint16_t halfFrom(double value);

/// Copies `count` items of `size` bytes, each `fromStride` bytes after the last, to places `toStride` apart.
void copyStrided(const std::byte* from, std::size_t fromStride, std::byte* to, std::size_t toStride, std::size_t size,
                 std::size_t count);

} // namespace clyde
