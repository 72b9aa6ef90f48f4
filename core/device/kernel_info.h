#pragma once

#include "data/element_type.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace clyde {

enum class AddressSpace { Private, Global, Constant, Local };

enum class ParameterKind { Value, Buffer, Image, Local, Sampler };

inline ParameterKind kindOfParameter(std::string_view type, AddressSpace space)
{
    if (type == "sampler_t")
        return ParameterKind::Sampler;
    if (type.starts_with("image") && type.ends_with("_t"))
        return ParameterKind::Image;
    return space == AddressSpace::Private ? ParameterKind::Value
           : space == AddressSpace::Local ? ParameterKind::Local
                                          : ParameterKind::Buffer;
}

struct ParameterInfo {
    std::string name;
    std::string type; ///< as the driver names it, without '*': "float4", "real", "struct Q", "image2d_t"
    AddressSpace space = AddressSpace::Private;
    ParameterKind kind = kindOfParameter(type, space);
    bool isReadOnly = false;  ///< a pointer to const or constant, or a read_only image
    bool isWriteOnly = false; ///< a write_only image

    bool isPointer() const { return kind == ParameterKind::Buffer || kind == ParameterKind::Local; }
};

/// A kernel as built for one device.
struct KernelInfo {
    std::string name;
    /// Where the driver keeps no argument info, as after loading a binary, names and types are empty.
    std::vector<ParameterInfo> parameters;
    std::vector<std::uint64_t> requiredLocalSize; ///< empty, or three sizes
    std::uint64_t maxWorkGroupSize = 0;
    std::uint64_t preferredGroupMultiple = 1;
    std::uint64_t localMemSize = 0; ///< bytes that it declares itself
    std::uint64_t privateMemSize = 0;
    bool allowsUnevenGroups = false;
};

/// Null if there is none.
inline const KernelInfo* findKernel(const std::vector<KernelInfo>& kernels, std::string_view name)
{
    const auto found = std::ranges::find(kernels, name, &KernelInfo::name);
    return found == kernels.end() ? nullptr : &*found;
}

/// The program's own typedefs and structs, by the name they were asked for.
using TypeTable = std::map<std::string, ElementType>;

} // namespace clyde
