#pragma once

// Arrays as pictures.

#include "data/colour_map.h"
#include "data/compare.h"

#include <cstdint>
#include <optional>
#include <stop_token>
#include <vector>

namespace clyde {

/// How an array's elements lie in a stack of pictures.
struct Raster {
    std::uint64_t slices = 1;
    std::uint64_t height = 1;
    std::uint64_t width = 1;
    std::uint64_t elementsPerPixel = 1; ///< 3 or 4 where the last axis holds colour channels
    std::vector<Column> channels;       ///< with offsets from the start of a pixel

    /// The first element of a pixel. In the last row of a flat array, it may lie beyond the end.
    std::uint64_t elementAt(std::uint64_t slice, std::uint64_t y, std::uint64_t x) const
    {
        return ((slice * height + y) * width + x) * elementsPerPixel;
    }
};

/// A flat array is cut into rows of `flatWidth`, or into a square if that is 0.
Raster rasterOf(const Array& array, std::uint64_t flatWidth = 0);

/// Every `step`th pixel of a rectangle in one slice. It starts inside the raster, and so does its last step.
struct RasterWindow {
    std::uint64_t slice = 0;
    std::uint64_t left = 0;
    std::uint64_t top = 0;
    std::uint64_t step = 1;
    std::size_t columns = 0;
    std::size_t rows = 0;
};

struct Shading {
    std::vector<Column> channels; ///< one, which goes through `map`; or red, green and blue
    double low = 0;
    double high = 1;
    ColourMap map = ColourMap::Viridis;
};

/// 0xAARRGGBB, row by row.
using Pixels = std::vector<std::uint32_t>;

Pixels shadeWindow(const Array& array, const Raster& raster, const RasterWindow& window, const Shading& shading);

/// These read every element under the window, so that one pixel shows even where the steps pass over it.
void markNotFinite(const Array& array, const Raster& raster, const RasterWindow& window, const Shading& shading,
                   Pixels& pixels, const std::stop_token& stop);
void markMismatches(const Array& array, const Reference& reference, const Raster& raster, const RasterWindow& window,
                    Pixels& pixels, const std::stop_token& stop);

} // namespace clyde
