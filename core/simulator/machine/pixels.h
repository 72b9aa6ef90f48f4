#pragma once

#include "simulator/machine/launch.h"

// Between a pixel as stored and the four components that a kernel sees.

namespace clyde::sim {

/// Red, green, blue and alpha. A double holds any channel exactly.
using Colour = std::array<double, 4>;

/// The bytes of one pixel; 0 for a format that does not exist.
std::uint64_t pixelSizeOf(const ImageFormat& format);
/// What kernels must read and write it as: Float, Int or UInt.
Scalar componentTypeOf(const ImageFormat& format);
bool storesComponent(const ImageFormat& format, std::size_t component);

Colour decodePixel(const ImageFormat& format, const std::byte* pixel);
void encodePixel(const ImageFormat& format, const Colour& colour, std::byte* pixel);
/// What lies around the image for CLK_ADDRESS_CLAMP.
Colour borderOf(const ImageFormat& format);

} // namespace clyde::sim
