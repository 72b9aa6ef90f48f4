#pragma once

#include <cstdint>

namespace clyde::sim {

/// A sampler_t. Its bits are those of the CLK_ constants in clang's header.
struct Sampler {
    enum class Addressing : std::uint8_t { None, ClampToEdge, Clamp, Repeat, MirroredRepeat };

    bool isNormalised = false;
    Addressing addressing = Addressing::None;
    bool isLinear = false;

    static Sampler of(std::uint64_t bits) { return {(bits & 1) != 0, Addressing(bits >> 1 & 7), (bits & 0x20) != 0}; }
    std::uint64_t bits() const { return std::uint64_t(isNormalised) | int(addressing) << 1 | (isLinear ? 0x20 : 0x10); }
    bool repeats() const { return addressing >= Addressing::Repeat; }
};

} // namespace clyde::sim
