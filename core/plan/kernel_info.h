#pragma once

#include "data/element_type.h"

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace clyde {

enum class AddressSpace { Private, Global, Constant, Local };

struct ParameterInfo {
    std::string name;
    std::string type; ///< as the driver names it, without '*': "float4", "real", "struct Q", "image2d_t"
    AddressSpace space = AddressSpace::Private;
    bool isPointer = false;
    bool isReadOnly = false;  ///< a pointer to const or constant, or a read_only image
    bool isWriteOnly = false; ///< a write_only image

    bool isImage() const { return !isPointer && type.starts_with("image") && type.ends_with("_t"); }
    bool isSampler() const { return type == "sampler_t"; }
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

/// The program's own typedefs and structs, by the name they were asked for.
using TypeTable = std::map<std::string, ElementType>;

} // namespace clyde
