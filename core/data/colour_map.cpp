#include "data/colour_map.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace clyde {
namespace {

std::vector<std::uint32_t> stopsOf(ColourMap map)
{
    switch (map) {
    case ColourMap::Viridis:
        return {0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725};
    case ColourMap::Heat:
        return {0x000000, 0x7a0f00, 0xe04a00, 0xffb000, 0xffffd8};
    case ColourMap::Diverging:
        return {0x1f4e9e, 0x7fa8d9, 0xf5f5f5, 0xe8937a, 0xa81c24};
    case ColourMap::Grey:
        break;
    }
    return {0x000000, 0xffffff};
}

} // namespace

std::array<std::uint32_t, 256> coloursOf(ColourMap map)
{
    const std::vector<std::uint32_t> stops = stopsOf(map);
    std::array<std::uint32_t, 256> colours{};
    for (std::size_t i = 0; i < colours.size(); ++i) {
        const double place = static_cast<double>(i * (stops.size() - 1)) / 255;
        const std::size_t below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
        colours[i] = 0xff000000;
        for (const int shift : {0, 8, 16}) {
            const double level = std::lerp((stops[below] >> shift) & 255, (stops[below + 1] >> shift) & 255,
                                           place - static_cast<double>(below));
            colours[i] |= static_cast<std::uint32_t>(std::lround(level)) << shift;
        }
    }
    return colours;
}

} // namespace clyde
