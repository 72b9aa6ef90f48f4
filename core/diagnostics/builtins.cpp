#include "diagnostics/builtins.h"

#include "base/text.h"

#include <algorithm>

namespace clyde {
namespace {

constexpr std::string_view scalarsByRank[] = {"char", "uchar", "short", "ushort", "int",   "uint",
                                              "long", "ulong", "half",  "float",  "double"};
constexpr int vectorWidths[] = {1, 2, 3, 4, 8, 16};

constexpr std::string_view floats = "float double";
constexpr std::string_view integers = "int uint long ulong short ushort char uchar";
constexpr std::string_view numbers = "float int uint long ulong double short ushort char uchar";

/// In `overloads`, which ';' separates, T is one of `scalars` or a vector of it, S that scalar, and N the width.
struct Family {
    std::string_view names;
    std::string_view overloads;
    std::string_view scalars = "float";
    int maxWidth = 16;
};

constexpr Family families[] = {
    {"sqrt rsqrt cbrt sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh sinpi cospi tanpi asinpi acospi "
     "atanpi "
     "exp exp2 exp10 expm1 log log2 log10 log1p logb ilogb fabs floor ceil round rint trunc erf erfc tgamma lgamma "
     "degrees radians sign isnan isinf isfinite isnormal signbit",
     "T", floats},
    {"native_sqrt native_rsqrt native_recip native_sin native_cos native_tan native_exp native_exp2 native_exp10 "
     "native_log native_log2 native_log10 half_sqrt half_rsqrt half_recip half_sin half_cos half_tan half_exp "
     "half_exp2 "
     "half_exp10 half_log half_log2 half_log10",
     "T"},
    {"native_divide native_powr half_divide half_powr", "T,T"},
    {"pow powr atan2 atan2pi hypot fmod remainder copysign fdim maxmag minmag nextafter isequal isnotequal isgreater "
     "isgreaterequal isless islessequal islessgreater isordered isunordered",
     "T,T", floats},
    {"fmin fmax", "T,T;T,S", floats},
    {"fma mad", "T,T,T", floats},
    {"mix", "T,T,T;T,T,S", floats},
    {"step", "T,T;S,T", floats},
    {"smoothstep", "T,T,T;S,S,T", floats},
    {"pown rootn ldexp", "T,intN", floats},
    {"fract modf sincos", "T,T*", floats},
    {"frexp lgamma_r", "T,intN*", floats},
    {"remquo", "T,T,intN*", floats},
    {"min max", "T,T;T,S", numbers},
    {"clamp", "T,T,T;T,S,S", numbers},
    {"bitselect", "T,T,T", numbers},
    {"select", "T,T,intN;T,T,uintN", "float int uint"},
    {"abs clz ctz popcount", "T", integers},
    {"any all", "T", "int long short char"},
    {"abs_diff add_sat sub_sat hadd rhadd mul_hi rotate", "T,T", integers},
    {"mad_hi mad_sat", "T,T,T", integers},
    {"mul24", "T,T", "int uint"},
    {"mad24", "T,T,T", "int uint"},
    {"length normalize fast_length fast_normalize", "T", floats, 4},
    {"dot distance fast_distance", "T,T", floats, 4},
    {"cross", "S3,S3;S4,S4", floats, 1},
    {"atomic_inc atomic_dec", "global S*;local S*", "int uint", 1},
    {"atomic_add atomic_sub atomic_xchg atomic_min atomic_max atomic_and atomic_or atomic_xor",
     "global S*,S;local S*,S", "int uint", 1},
    {"atomic_cmpxchg", "global S*,S,S;local S*,S,S", "int uint", 1},
    {"read_imagef read_imagei read_imageui",
     "read_only image2d_t,sampler_t,int2;read_only image2d_t,sampler_t,float2;read_only image2d_t,int2;"
     "read_only image3d_t,sampler_t,int4;read_only image3d_t,sampler_t,float4;read_only image3d_t,int4;"
     "read_only image1d_t,sampler_t,int;read_only image1d_t,sampler_t,float;read_only image1d_t,int",
     "float", 1},
    {"write_imagef", "write_only image2d_t,int2,S4;write_only image3d_t,int4,S4;write_only image1d_t,int,S4", "float",
     1},
    {"write_imagei", "write_only image2d_t,int2,S4;write_only image3d_t,int4,S4;write_only image1d_t,int,S4", "int", 1},
    {"write_imageui", "write_only image2d_t,int2,S4;write_only image3d_t,int4,S4;write_only image1d_t,int,S4", "uint",
     1},
    {"get_global_id get_local_id get_group_id get_global_size get_local_size get_num_groups get_global_offset "
     "get_work_dim "
     "barrier mem_fence read_mem_fence write_mem_fence printf prefetch async_work_group_copy "
     "async_work_group_strided_copy "
     "wait_group_events shuffle shuffle2 upsample nan vec_step sizeof vload_half vstore_half get_image_width "
     "get_image_height "
     "get_image_depth get_image_dim get_image_array_size get_image_channel_order get_image_channel_data_type",
     ""},
};

constexpr std::string_view words =
    "void bool size_t ptrdiff_t intptr_t uintptr_t unsigned signed const volatile restrict static inline extern struct "
    "union enum typedef return break continue while switch else kernel global local constant private __kernel __global "
    "__local __constant __private read_only write_only __read_only __write_only image1d_t image2d_t image3d_t "
    "image1d_array_t image2d_array_t image1d_buffer_t sampler_t event_t true false NULL INFINITY NAN MAXFLOAT "
    "HUGE_VALF HUGE_VAL "
    "M_PI M_PI_F M_PI_2 M_PI_2_F M_PI_4 M_PI_4_F M_1_PI_F M_2_PI_F M_E M_E_F M_LN2 M_LN2_F M_LN10_F M_LOG2E_F M_SQRT2 "
    "M_SQRT2_F "
    "FLT_MAX FLT_MIN FLT_EPSILON DBL_MAX DBL_MIN DBL_EPSILON CHAR_BIT CHAR_MAX CHAR_MIN UCHAR_MAX SHRT_MAX SHRT_MIN "
    "USHRT_MAX "
    "INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN ULONG_MAX CLK_LOCAL_MEM_FENCE CLK_GLOBAL_MEM_FENCE "
    "CLK_NORMALIZED_COORDS_TRUE CLK_NORMALIZED_COORDS_FALSE CLK_ADDRESS_NONE CLK_ADDRESS_CLAMP "
    "CLK_ADDRESS_CLAMP_TO_EDGE "
    "CLK_ADDRESS_REPEAT CLK_ADDRESS_MIRRORED_REPEAT CLK_FILTER_NEAREST CLK_FILTER_LINEAR";

std::vector<std::string> piecesOf(std::string_view text, char separator)
{
    std::vector<std::string> pieces;
    for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
        end = std::min(text.find(separator, start), text.size());
        pieces.emplace_back(text.substr(start, end - start));
    }
    return pieces;
}

void addTypeNames(std::vector<std::string>& names, const std::string& prefix)
{
    for (const int width : vectorWidths)
        for (const std::string_view scalar : scalarsByRank)
            names.push_back(prefix + NumericType{scalar, width}.name());
}

} // namespace

const std::vector<std::string>& builtinFunctionNames()
{
    static const std::vector<std::string> names = [] {
        std::vector<std::string> all;
        for (const Family& family : families)
            std::ranges::move(piecesOf(family.names, ' '), std::back_inserter(all));
        for (const char* width : {"2", "3", "4", "8", "16"})
            for (const std::string stem : {"vload", "vstore", "vload_half", "vstore_half"})
                all.push_back(stem + width);
        addTypeNames(all, "convert_");
        addTypeNames(all, "as_");
        return all;
    }();
    return names;
}

const std::vector<std::string>& builtinWordNames()
{
    static const std::vector<std::string> names = [] {
        std::vector<std::string> all;
        addTypeNames(all, "");
        std::ranges::move(piecesOf(words, ' '), std::back_inserter(all));
        return all;
    }();
    return names;
}

bool isBuiltinName(std::string_view name)
{
    return std::ranges::count(builtinFunctionNames(), name) + std::ranges::count(builtinWordNames(), name) > 0;
}

std::vector<std::vector<std::string>> builtinOverloads(std::string_view name)
{
    const auto* family = std::ranges::find_if(families, [name](const Family& candidate) {
        return std::ranges::count(piecesOf(candidate.names, ' '), name) > 0;
    });
    if (family == std::end(families))
        return {};
    std::vector<std::vector<std::string>> overloads;
    for (const std::string& scalar : piecesOf(family->scalars, ' ')) {
        for (const int width : vectorWidths) {
            if (width > family->maxWidth)
                break;
            const std::string generic = replaceAll(replaceAll(family->overloads, "T", "SN"), "S", scalar);
            for (const std::string& overload : piecesOf(replaceAll(generic, "N", NumericType{"", width}.name()), ';'))
                overloads.push_back(piecesOf(overload, ','));
        }
    }
    return overloads;
}

std::optional<NumericType> NumericType::named(std::string_view name)
{
    if (name == "size_t")
        return NumericType{"ulong"};
    for (const std::string_view scalar : scalarsByRank)
        for (const int width : vectorWidths)
            if (name.starts_with(scalar) && name == NumericType{scalar, width}.name())
                return NumericType{scalar, width};
    return std::nullopt;
}

std::string NumericType::name() const
{
    return std::string(scalar) + (width == 1 ? "" : std::to_string(width));
}

bool NumericType::isFloating() const
{
    return rank() >= NumericType{"half"}.rank();
}

int NumericType::rank() const
{
    return static_cast<int>(std::ranges::find(scalarsByRank, scalar) - std::begin(scalarsByRank));
}

} // namespace clyde
