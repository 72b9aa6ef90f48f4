#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace clyde {

/// How the elements of an image hold its colours.
struct PixelLayout {
    /// In their stored order: 'r', 'g', 'b', 'a', or 'y' for the one colour of an image that has no others.
    std::string_view channels = "rgba";
    std::uint32_t white = 0;                  ///< what kernels read as 1; 0 for floats, integers and packed channels
    std::array<std::uint8_t, 3> packedBits{}; ///< of red, green and blue, from high to low, if one scalar holds them

    bool isPacked() const { return packedBits[0] != 0; }
};

} // namespace clyde
