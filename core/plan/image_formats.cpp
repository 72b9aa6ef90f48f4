#include "plan/image_formats.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

namespace clyde {

std::span<const ChannelOrder> channelOrders()
{
    static constexpr ChannelOrder orders[] = {
        {"rgba", CL_RGBA, 4},
        {"r", CL_R, 1},
        {"rg", CL_RG, 2},
        {"a", CL_A, 1},
        {"ra", CL_RA, 2},
        {"rgb", CL_RGB, 3},
        {"bgra", CL_BGRA, 4},
        {"argb", CL_ARGB, 4},
        {"abgr", CL_ABGR, 4},
        {"srgba", CL_sRGBA, 4},
        {"sbgra", CL_sBGRA, 4},
        {"intensity", CL_INTENSITY, 1},
        {"luminance", CL_LUMINANCE, 1},
        {"depth", CL_DEPTH, 1},
    };
    return orders;
}

std::span<const ChannelType> channelTypes()
{
    static constexpr ChannelType types[] = {
        {"unorm_int8", CL_UNORM_INT8, Scalar::UChar},
        {"unorm_int16", CL_UNORM_INT16, Scalar::UShort},
        {"snorm_int8", CL_SNORM_INT8, Scalar::Char},
        {"snorm_int16", CL_SNORM_INT16, Scalar::Short},
        {"float", CL_FLOAT, Scalar::Float},
        {"half_float", CL_HALF_FLOAT, Scalar::Half},
        {"unsigned_int8", CL_UNSIGNED_INT8, Scalar::UChar},
        {"unsigned_int16", CL_UNSIGNED_INT16, Scalar::UShort},
        {"unsigned_int32", CL_UNSIGNED_INT32, Scalar::UInt},
        {"signed_int8", CL_SIGNED_INT8, Scalar::Char},
        {"signed_int16", CL_SIGNED_INT16, Scalar::Short},
        {"signed_int32", CL_SIGNED_INT32, Scalar::Int},
        {"unorm_short_565", CL_UNORM_SHORT_565, Scalar::UShort, true},
        {"unorm_short_555", CL_UNORM_SHORT_555, Scalar::UShort, true},
        {"unorm_int_101010", CL_UNORM_INT_101010, Scalar::UInt, true},
    };
    return types;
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
