#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace clyde {

/// Memory beside a buffer that holds a known pattern, so that stray writes show.
class GuardZone {
public:
    /// Offsets into the zone, both included.
    struct Damage {
        std::uint64_t first = 0;
        std::uint64_t last = 0;
    };

    GuardZone() = default;
    /// Writes the pattern. Zones with different seeds differ, so a copy from one to another shows too.
    GuardZone(std::span<std::byte> memory, std::uint64_t seed);

    std::span<std::byte> memory() const { return m_memory; }
    std::optional<Damage> findDamage() const;

private:
    std::span<std::byte> m_memory;
    std::vector<std::byte> m_pattern;
};

} // namespace clyde
