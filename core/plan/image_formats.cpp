#include "plan/image_formats.h"

#include "plan/plan.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

namespace clyde {

std::span<const ChannelOrder> channelOrders()
{
    static constexpr ChannelOrder orders[] = {
        {"rgba", CL_RGBA, "rgba"},
        {"r", CL_R, "y"},
        {"rg", CL_RG, "rg"},
        {"a", CL_A, "a"},
        {"ra", CL_RA, "ya"},
        {"rgb", CL_RGB, "rgb"},
        {"bgra", CL_BGRA, "bgra"},
        {"argb", CL_ARGB, "argb"},
        {"abgr", CL_ABGR, "abgr"},
        {"srgba", CL_sRGBA, "rgba"},
        {"sbgra", CL_sBGRA, "bgra"},
        {"intensity", CL_INTENSITY, "y"},
        {"luminance", CL_LUMINANCE, "y"},
        {"depth", CL_DEPTH, "y"},
    };
    return orders;
}

std::span<const ChannelType> channelTypes()
{
    static constexpr ChannelType types[] = {
        {"unorm_int8", CL_UNORM_INT8, Scalar::UChar, 255},
        {"unorm_int16", CL_UNORM_INT16, Scalar::UShort, 65535},
        {"snorm_int8", CL_SNORM_INT8, Scalar::Char, 127},
        {"snorm_int16", CL_SNORM_INT16, Scalar::Short, 32767},
        {"float", CL_FLOAT, Scalar::Float},
        {"half_float", CL_HALF_FLOAT, Scalar::Half},
        {"unsigned_int8", CL_UNSIGNED_INT8, Scalar::UChar},
        {"unsigned_int16", CL_UNSIGNED_INT16, Scalar::UShort},
        {"unsigned_int32", CL_UNSIGNED_INT32, Scalar::UInt},
        {"signed_int8", CL_SIGNED_INT8, Scalar::Char},
        {"signed_int16", CL_SIGNED_INT16, Scalar::Short},
        {"signed_int32", CL_SIGNED_INT32, Scalar::Int},
        {"unorm_short_565", CL_UNORM_SHORT_565, Scalar::UShort, 0, {5, 6, 5}},
        {"unorm_short_555", CL_UNORM_SHORT_555, Scalar::UShort, 0, {5, 5, 5}},
        {"unorm_int_101010", CL_UNORM_INT_101010, Scalar::UInt, 0, {10, 10, 10}},
    };
    return types;
}

ElementType pixelTypeOf(const ChannelOrder& order, const ChannelType& type)
{
    return vectorType(type.scalar, type.isPacked() ? 1 : int(order.channels.size()));
}

std::optional<PixelLayout> pixelLayoutOf(const BufferPlan& buffer)
{
    if (!buffer.image)
        return std::nullopt;
    const ChannelOrder& order = *std::ranges::find(channelOrders(), buffer.image->order, &ChannelOrder::code);
    const ChannelType& type = *std::ranges::find(channelTypes(), buffer.image->channel, &ChannelType::code);
    return PixelLayout{order.channels, type.white, type.packedBits};
}

std::span<const NamedConstant> addressingModes()
{
    static constexpr NamedConstant modes[] = {
        {"clamp_to_edge", CL_ADDRESS_CLAMP_TO_EDGE},     {"clamp", CL_ADDRESS_CLAMP}, {"repeat", CL_ADDRESS_REPEAT},
        {"mirrored_repeat", CL_ADDRESS_MIRRORED_REPEAT}, {"none", CL_ADDRESS_NONE},
    };
    return modes;
}

std::span<const NamedConstant> filterModes()
{
    static constexpr NamedConstant modes[] = {{"nearest", CL_FILTER_NEAREST}, {"linear", CL_FILTER_LINEAR}};
    return modes;
}

} // namespace clyde
