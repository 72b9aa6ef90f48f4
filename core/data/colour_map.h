#pragma once

#include <array>
#include <cstdint>

namespace clyde {

enum class ColourMap { Viridis, Grey, Heat, Diverging };

/// Colours are 0xAARRGGBB. No map holds the first two.
constexpr std::uint32_t nanColour = 0xffff00ff;
constexpr std::uint32_t infinityColour = 0xff00ffff;
constexpr std::uint32_t mismatchColour = 0xffff2020;

/// From the low end of a range to the high.
std::array<std::uint32_t, 256> coloursOf(ColourMap map);

} // namespace clyde
