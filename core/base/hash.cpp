#include "base/hash.h"

#include "base/parallel.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <atomic>

namespace clyde {

std::uint64_t hash64(std::string_view bytes, std::uint64_t seed)
{
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::string hashHex(std::string_view bytes)
{
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::uint64_t checksum(std::span<const std::byte> bytes)
{
    std::atomic<std::uint64_t> sum = 0;
    forEachChunk(bytes.size(), 4 << 20, [&](std::uint64_t first, std::uint64_t count) {
        sum += XXH3_64bits_withSeed(bytes.data() + first, count, first);
    });
    return sum;
}

} // namespace clyde
