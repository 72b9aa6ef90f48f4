#pragma once

// How an array is shown until someone chooses otherwise.

#include "data/pixel_layout.h"
#include "data/raster.h"
#include "data/tally.h"

namespace clyde {

/// Whether it has rows and columns of plain values.
bool looksLikePicture(const Array& array);

bool hasColourChannels(const ElementType& type, const Raster& raster);
/// Its red, green and blue, and the columns that hold the three.
std::vector<Column> colourChannelsOf(const Raster& raster, const PixelLayout& layout);
ColumnRange colourColumnsOf(const PixelLayout& layout);
ColourMap naturalColourMap(const Raster& raster);

/// Colour pictures keep the range that pictures have, where they fit it; heat maps use all of their colours.
std::pair<double, double> naturalRange(const Shading& shading, const Tally& tally);

} // namespace clyde
