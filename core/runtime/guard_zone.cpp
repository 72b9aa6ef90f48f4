#include "runtime/guard_zone.h"

#include <algorithm>
#include <cstring>

namespace clyde {

GuardZone::GuardZone(std::span<std::byte> memory, std::uint64_t seed) : m_memory(memory)
{
    // Aligned words read as ordinary floats and doubles, which any arithmetic changes; a NaN would stay itself.
    // No byte is zero, the likeliest value to be written.
    const std::size_t misalignment = reinterpret_cast<std::uintptr_t>(memory.data()) % sizeof(std::uint32_t);
    std::vector<std::uint32_t> words(memory.size() / sizeof(std::uint32_t) + 2);
    for (std::uint32_t& word : words) {
        seed = seed * 6364136223846793005U + 1442695040888963407U;
        word = 0x40808080U | static_cast<std::uint32_t>(seed >> 40);
    }
    const auto pattern = std::as_bytes(std::span(words)).subspan(misalignment, memory.size());
    m_pattern.assign(pattern.begin(), pattern.end());
    std::ranges::copy(m_pattern, memory.begin());
}

std::optional<GuardZone::Damage> GuardZone::findDamage() const
{
    if (m_pattern.empty() || std::memcmp(m_pattern.data(), m_memory.data(), m_pattern.size()) == 0)
        return std::nullopt;
    const auto first = std::mismatch(m_pattern.begin(), m_pattern.end(), m_memory.begin()).first;
    const auto last = std::mismatch(m_pattern.rbegin(), m_pattern.rend(), m_memory.rbegin()).first;
    return Damage{std::uint64_t(first - m_pattern.begin()), std::uint64_t(m_pattern.rend() - last - 1)};
}

} // namespace clyde
