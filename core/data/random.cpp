#include "data/random.h"

#include "base/hash.h"
#include "data/native.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_half.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace clyde {
namespace {

__extension__ using UInt128 = unsigned __int128;

/// Value `index` of the SplitMix64 sequence that starts at `key`.
std::uint64_t bits64(std::uint64_t key, std::uint64_t index)
{
    std::uint64_t x = key + (index + 1) * 0x9e3779b97f4a7c15;
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return x ^ (x >> 31);
}

/// MurmurHash3's finaliser, whose 32-bit products suit vector units.
std::uint32_t mix32(std::uint32_t x)
{
    x = (x ^ (x >> 16)) * 0x85ebca6b;
    x = (x ^ (x >> 13)) * 0xc2b2ae35;
    return x ^ (x >> 16);
}

/// An interval, and the least and greatest values of the type that lie in it.
template <typename T>
struct Interval {
    T low;
    T high;
    T least;
    T greatest;

    T at(T fraction) const
    {
        const T value = low * (1 - fraction) + high * fraction;
        const T capped = value < greatest ? value : greatest;
        return capped > least ? capped : least;
    }
};

template <typename T>
Interval<T> intervalOf(const RandomFill& fill)
{
    constexpr T infinity = std::numeric_limits<T>::infinity();
    const auto low = static_cast<T>(fill.low.toDouble());
    const auto high = static_cast<T>(fill.high.toDouble());
    const T least = low < fill.low.toDouble() ? std::nextafter(low, infinity) : low;
    const T greatest = std::nextafter(high, -infinity);
    return least <= greatest ? Interval<T>{low, high, least, greatest} : Interval<T>{low, low, low, low};
}

Interval<float> halfIntervalOf(const RandomFill& fill)
{
    const Interval<float> wide = intervalOf<float>(fill);
    const float least = cl_half_to_float(cl_half_from_float(wide.least, CL_HALF_RTP));
    const float greatest = cl_half_to_float(cl_half_from_float(wide.greatest, CL_HALF_RTN));
    return least <= greatest ? Interval<float>{wide.low, wide.high, least, greatest} : wide;
}

[[gnu::always_inline]] inline float fraction32(std::uint64_t key, std::uint32_t index)
{
    const std::uint32_t bits = mix32(mix32(index + std::uint32_t(key)) ^ std::uint32_t(key >> 32));
    return static_cast<float>(static_cast<std::int32_t>(bits >> 8)) * 0x1p-24F;
}

CLYDE_VECTORISED void generateFloats(Interval<float> interval, std::uint64_t key, std::uint32_t first,
                                     std::size_t count, std::byte* to)
{
    for (std::size_t i = 0; i < count; ++i)
        storeAs(interval.at(fraction32(key, first++)), to, i);
}

/// Each stretch of 2^32 elements has its own key, so that a 32-bit counter is enough.
void generateNarrowReals(const RandomFill& fill, Scalar scalar, std::uint64_t key, std::uint64_t first,
                         std::uint64_t count, std::byte* to)
{
    const Interval<float> interval = scalar == Scalar::Half ? halfIntervalOf(fill) : intervalOf<float>(fill);
    while (count > 0) {
        const auto start = static_cast<std::uint32_t>(first);
        const std::uint64_t part = std::min(count, (std::uint64_t(1) << 32) - start);
        const std::uint64_t partKey = bits64(key, first >> 32);
        if (scalar == Scalar::Float)
            generateFloats(interval, partKey, start, part, to);
        else
            for (std::uint32_t i = 0; i < part; ++i)
                storeAs(cl_half_from_float(interval.at(fraction32(partKey, start + i)), CL_HALF_RTE), to, i);
        first += part;
        count -= part;
        to += part * sizeOf(scalar);
    }
}

template <typename T>
void generateIntegers(const RandomFill& fill, std::uint64_t key, std::uint64_t first, std::uint64_t count,
                      std::byte* to)
{
    const auto low = static_cast<std::uint64_t>(fill.low.toWhole().value_or(0));
    const std::uint64_t span = static_cast<std::uint64_t>(fill.high.toWhole().value_or(0)) - low;
    for (std::uint64_t i = 0; i < count; ++i) {
        const std::uint64_t bits = bits64(key, first + i);
        storeAs(static_cast<T>(low + static_cast<std::uint64_t>((UInt128(bits) * span + bits) >> 64)), to, i);
    }
}

} // namespace

std::uint64_t randomKey(std::string_view bufferName, std::uint64_t seed)
{
    return hash64(bufferName, seed);
}

void generateRandom(const RandomFill& fill, std::size_t column, Scalar scalar, std::uint64_t first, std::uint64_t count,
                    std::byte* to)
{
    const std::uint64_t key = bits64(fill.key, column);
    if (scalar == Scalar::Double) {
        const Interval<double> interval = intervalOf<double>(fill);
        for (std::uint64_t i = 0; i < count; ++i)
            storeAs(interval.at(static_cast<double>(bits64(key, first + i) >> 11) * 0x1p-53), to, i);
    } else if (isFloating(scalar)) {
        generateNarrowReals(fill, scalar, key, first, count, to);
    } else {
        withNativeType(scalar, [&]<typename T>(T) {
            if constexpr (std::is_integral_v<T>)
                generateIntegers<std::make_unsigned_t<T>>(fill, key, first, count, to);
        });
    }
}

} // namespace clyde
