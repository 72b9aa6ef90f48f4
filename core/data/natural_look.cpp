#include "data/natural_look.h"

#include <algorithm>

namespace clyde {

bool looksLikePicture(const Array& array)
{
    const Shape& shape = array.shape;
    return shape.size() > 1 && !array.type.isStruct() && shape[shape.size() - 2] > 1 && shape.back() > 1;
}

bool hasColourChannels(const ElementType& type, const Raster& raster)
{
    return !type.isStruct() && (raster.channels.size() == 3 || raster.channels.size() == 4);
}

std::vector<Column> colourChannelsOf(const Raster& raster, const PixelLayout& layout)
{
    const std::string_view order = layout.channels.size() == 4 ? layout.channels : "rgb";
    std::vector<Column> channels;
    for (const char colour : {'r', 'g', 'b'})
        channels.push_back(raster.channels[order.find(colour)]);
    return channels;
}

ColumnRange colourColumnsOf(const PixelLayout& layout)
{
    return {layout.channels.size() == 4 && layout.channels.starts_with('a') ? 1U : 0U, 3};
}

ColourMap naturalColourMap(const Raster& raster)
{
    return raster.channels[0].scalar == Scalar::UChar ? ColourMap::Grey : ColourMap::Viridis;
}

std::pair<double, double> naturalRange(const Shading& shading, const Tally& tally)
{
    const auto low = tally.hasFinite() ? static_cast<double>(tally.min) : 0;
    const auto high = tally.hasFinite() ? static_cast<double>(tally.max) : 1;
    const Scalar scalar = shading.channels[0].scalar;
    if (shading.channels.size() > 1) {
        if (scalar == Scalar::UChar)
            return {0, 255};
        if (isFloating(scalar) && low > -0.25 && high < 1.25)
            return {0, 1};
    } else if (shading.map == ColourMap::Diverging) {
        const double reach = std::max(-low, high);
        return reach > 0 ? std::pair(-reach, reach) : std::pair(-1.0, 1.0);
    }
    if (low < high)
        return {low, high};
    return low == 0 ? std::pair(0.0, 1.0) : std::pair(std::min(low, 0.0), std::max(high, 0.0));
}

} // namespace clyde
