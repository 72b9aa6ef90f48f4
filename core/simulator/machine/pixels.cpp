#include "simulator/machine/pixels.h"

#include "plan/image_formats.h"

#include <CL/cl.h>
#include <CL/cl_half.h>

#include <cmath>
#include <cstring>

namespace clyde::sim {
namespace {

const ChannelType* channelTypeOf(const ImageFormat& format)
{
    const auto found = std::ranges::find(channelTypes(), format.channel, &ChannelType::code);
    return found == channelTypes().end() ? nullptr : &*found;
}

/// For each stored channel, the component that it is written from.
std::string_view componentsOf(const ImageFormat& format)
{
    switch (format.order) {
    case CL_R:
    case CL_INTENSITY:
    case CL_LUMINANCE:
    case CL_DEPTH:
        return "0";
    case CL_A:
        return "3";
    case CL_RG:
        return "01";
    case CL_RA:
        return "03";
    case CL_RGB:
        return "012";
    case CL_RGBA:
    case CL_sRGBA:
        return "0123";
    case CL_BGRA:
    case CL_sBGRA:
        return "2103";
    case CL_ARGB:
        return "3012";
    case CL_ABGR:
        return "3210";
    default:
        return "";
    }
}

bool isSrgb(const ImageFormat& format)
{
    return format.order == CL_sRGBA || format.order == CL_sBGRA;
}

bool isNormalised(const ChannelType& type)
{
    return type.name.find("norm") != std::string_view::npos;
}

/// The bits of red, green and blue, of which blue has the lowest.
std::array<int, 3> packedWidthsOf(const ChannelType& type)
{
    const int each = type.code == CL_UNORM_INT_101010 ? 10 : 5;
    return {each, type.code == CL_UNORM_SHORT_565 ? 6 : each, each};
}

double roundedWithin(double value, double least, double most)
{
    return std::isnan(value) ? 0 : std::clamp(std::nearbyint(value), least, most);
}

void encodeChannel(const ChannelType& type, double value, std::byte* to)
{
    if (type.scalar == Scalar::Float) {
        const auto single = float(value);
        std::memcpy(to, &single, sizeof single);
    } else if (type.scalar == Scalar::Half) {
        const cl_half half = cl_half_from_double(value, CL_HALF_RTE);
        std::memcpy(to, &half, sizeof half);
    } else {
        const auto [least, most] = integerLimits(type.scalar);
        const double scaled = isNormalised(type) ? float(value) * float(most) : value;
        const auto whole = std::int64_t(roundedWithin(scaled, double(least), double(most)));
        std::memcpy(to, &whole, sizeOf(type.scalar));
    }
}

} // namespace

std::uint64_t pixelSizeOf(const ImageFormat& format)
{
    const ChannelType* type = channelTypeOf(format);
    if (type == nullptr || type->isPacked() != (format.order == CL_RGB))
        return 0;
    return sizeOf(type->scalar) * (type->isPacked() ? 1 : componentsOf(format).size());
}

Scalar componentTypeOf(const ImageFormat& format)
{
    const std::string_view name = channelTypeOf(format)->name;
    return name.starts_with("signed") ? Scalar::Int : name.starts_with("unsigned") ? Scalar::UInt : Scalar::Float;
}

bool storesComponent(const ImageFormat& format, std::size_t component)
{
    return componentsOf(format).find(char('0' + component)) != std::string_view::npos;
}

Colour borderOf(const ImageFormat& format)
{
    const bool hasAlpha = storesComponent(format, 3) || format.order == CL_INTENSITY;
    return format.order == CL_DEPTH ? Colour{1, 0, 0, 1} : Colour{0, 0, 0, hasAlpha ? 0.0 : 1.0};
}

Colour decodePixel(const ImageFormat& format, const std::byte* pixel)
{
    const ChannelType& type = *channelTypeOf(format);
    Colour colour{0, 0, 0, 1};
    if (type.isPacked()) {
        auto bits = std::uint32_t(loadScalar(type.scalar, pixel).toDouble());
        for (int component = 2; component >= 0; bits >>= packedWidthsOf(type)[component--]) {
            const std::uint32_t most = (1U << packedWidthsOf(type)[component]) - 1;
            colour[component] = double(bits & most) / most;
        }
        return colour;
    }
    const double scale = isNormalised(type) ? double(integerLimits(type.scalar).second) : 0;
    for (const char component : componentsOf(format)) {
        double value = loadScalar(type.scalar, std::exchange(pixel, pixel + sizeOf(type.scalar))).toDouble();
        value = scale != 0 ? std::max(value / scale, -1.0) : value;
        if (isSrgb(format) && component != '3')
            value = value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
        colour[component - '0'] = value;
    }
    if (format.order == CL_INTENSITY || format.order == CL_LUMINANCE)
        colour = {colour[0], colour[0], colour[0], format.order == CL_INTENSITY ? colour[0] : 1};
    return colour;
}

void encodePixel(const ImageFormat& format, const Colour& colour, std::byte* pixel)
{
    const ChannelType& type = *channelTypeOf(format);
    if (type.isPacked()) {
        std::uint32_t bits = 0;
        for (int component = 0; component < 3; ++component) {
            const int width = packedWidthsOf(type)[component];
            const double most = (1 << width) - 1;
            bits = bits << width | std::uint32_t(roundedWithin(colour[component] * most, 0, most));
        }
        std::memcpy(pixel, &bits, sizeOf(type.scalar));
        return;
    }
    for (const char component : componentsOf(format)) {
        double value = colour[component - '0'];
        if (isSrgb(format) && component != '3')
            value = value <= 0.0031308 ? value * 12.92 : 1.055 * std::pow(value, 1 / 2.4) - 0.055;
        encodeChannel(type, value, std::exchange(pixel, pixel + sizeOf(type.scalar)));
    }
}

} // namespace clyde::sim
