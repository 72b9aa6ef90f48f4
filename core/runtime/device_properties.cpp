#include "base/units.h"
#include "device/device_choice.h"
#include "runtime/device_query.h"
#include "runtime/devices.h"

#include <fmt/ranges.h>

namespace clyde {
namespace {

enum class Unit { Text, Count, Flag, Bytes, Bits, Pixels, Megahertz, Nanoseconds, Sizes, FloatConfig, LocalMemoryType };

struct PropertyQuery {
    const char* group;
    const char* label;
    const char* name;
    cl_device_info query;
    Unit unit;
};

#define CLYDE_QUERY(query) #query, query
constexpr PropertyQuery propertyQueries[] = {
    {"General", "Name", CLYDE_QUERY(CL_DEVICE_NAME), Unit::Text},
    {"General", "Vendor", CLYDE_QUERY(CL_DEVICE_VENDOR), Unit::Text},
    {"General", "OpenCL version", CLYDE_QUERY(CL_DEVICE_VERSION), Unit::Text},
    {"General", "OpenCL C version", CLYDE_QUERY(CL_DEVICE_OPENCL_C_VERSION), Unit::Text},
    {"General", "Driver version", CLYDE_QUERY(CL_DRIVER_VERSION), Unit::Text},
    {"General", "Profile", CLYDE_QUERY(CL_DEVICE_PROFILE), Unit::Text},
    {"Execution", "Compute units", CLYDE_QUERY(CL_DEVICE_MAX_COMPUTE_UNITS), Unit::Count},
    {"Execution", "Clock frequency", CLYDE_QUERY(CL_DEVICE_MAX_CLOCK_FREQUENCY), Unit::Megahertz},
    {"Execution", "Work-items in a group", CLYDE_QUERY(CL_DEVICE_MAX_WORK_GROUP_SIZE), Unit::Count},
    {"Execution", "Largest local size", CLYDE_QUERY(CL_DEVICE_MAX_WORK_ITEM_SIZES), Unit::Sizes},
    {"Execution", "Size of all arguments", CLYDE_QUERY(CL_DEVICE_MAX_PARAMETER_SIZE), Unit::Bytes},
    {"Execution", "Timer resolution", CLYDE_QUERY(CL_DEVICE_PROFILING_TIMER_RESOLUTION), Unit::Nanoseconds},
    {"Execution", "printf buffer", CLYDE_QUERY(CL_DEVICE_PRINTF_BUFFER_SIZE), Unit::Bytes},
    {"Memory", "Global memory", CLYDE_QUERY(CL_DEVICE_GLOBAL_MEM_SIZE), Unit::Bytes},
    {"Memory", "Largest buffer", CLYDE_QUERY(CL_DEVICE_MAX_MEM_ALLOC_SIZE), Unit::Bytes},
    {"Memory", "Global memory cache", CLYDE_QUERY(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE), Unit::Bytes},
    {"Memory", "Cache line", CLYDE_QUERY(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE), Unit::Bytes},
    {"Memory", "Local memory", CLYDE_QUERY(CL_DEVICE_LOCAL_MEM_SIZE), Unit::Bytes},
    {"Memory", "Local memory type", CLYDE_QUERY(CL_DEVICE_LOCAL_MEM_TYPE), Unit::LocalMemoryType},
    {"Memory", "Largest constant buffer", CLYDE_QUERY(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE), Unit::Bytes},
    {"Memory", "Constant arguments", CLYDE_QUERY(CL_DEVICE_MAX_CONSTANT_ARGS), Unit::Count},
    {"Memory", "Address width", CLYDE_QUERY(CL_DEVICE_ADDRESS_BITS), Unit::Bits},
    {"Memory", "Buffer alignment", CLYDE_QUERY(CL_DEVICE_MEM_BASE_ADDR_ALIGN), Unit::Bits},
    {"Memory", "Shares memory with the host", CLYDE_QUERY(CL_DEVICE_HOST_UNIFIED_MEMORY), Unit::Flag},
    {"Memory", "Error correction", CLYDE_QUERY(CL_DEVICE_ERROR_CORRECTION_SUPPORT), Unit::Flag},
    {"Memory", "Little-endian", CLYDE_QUERY(CL_DEVICE_ENDIAN_LITTLE), Unit::Flag},
    {"Arithmetic", "half", CLYDE_QUERY(CL_DEVICE_HALF_FP_CONFIG), Unit::FloatConfig},
    {"Arithmetic", "float", CLYDE_QUERY(CL_DEVICE_SINGLE_FP_CONFIG), Unit::FloatConfig},
    {"Arithmetic", "double", CLYDE_QUERY(CL_DEVICE_DOUBLE_FP_CONFIG), Unit::FloatConfig},
    {"Arithmetic", "Preferred int vector width", CLYDE_QUERY(CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT), Unit::Count},
    {"Arithmetic", "Preferred float vector width", CLYDE_QUERY(CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT), Unit::Count},
    {"Images", "Images", CLYDE_QUERY(CL_DEVICE_IMAGE_SUPPORT), Unit::Flag},
    {"Images", "2D width", CLYDE_QUERY(CL_DEVICE_IMAGE2D_MAX_WIDTH), Unit::Pixels},
    {"Images", "2D height", CLYDE_QUERY(CL_DEVICE_IMAGE2D_MAX_HEIGHT), Unit::Pixels},
    {"Images", "3D width", CLYDE_QUERY(CL_DEVICE_IMAGE3D_MAX_WIDTH), Unit::Pixels},
    {"Images", "3D height", CLYDE_QUERY(CL_DEVICE_IMAGE3D_MAX_HEIGHT), Unit::Pixels},
    {"Images", "3D depth", CLYDE_QUERY(CL_DEVICE_IMAGE3D_MAX_DEPTH), Unit::Pixels},
    {"Images", "Images in an array", CLYDE_QUERY(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE), Unit::Count},
    {"Images", "Images read by a kernel", CLYDE_QUERY(CL_DEVICE_MAX_READ_IMAGE_ARGS), Unit::Count},
    {"Images", "Images written by a kernel", CLYDE_QUERY(CL_DEVICE_MAX_WRITE_IMAGE_ARGS), Unit::Count},
    {"Images", "Samplers in a kernel", CLYDE_QUERY(CL_DEVICE_MAX_SAMPLERS), Unit::Count},
    {"Programs", "Compiler", CLYDE_QUERY(CL_DEVICE_COMPILER_AVAILABLE), Unit::Flag},
    {"Programs", "Linker", CLYDE_QUERY(CL_DEVICE_LINKER_AVAILABLE), Unit::Flag},
    {"Programs", "Intermediate languages", CLYDE_QUERY(CL_DEVICE_IL_VERSION), Unit::Text},
    {"Programs", "Built-in kernels", CLYDE_QUERY(CL_DEVICE_BUILT_IN_KERNELS), Unit::Text},
};
#undef CLYDE_QUERY

std::string describeFloatConfig(std::uint64_t config)
{
    std::string text = config == 0 ? "no" : "yes";
    for (const auto& [bit, feature] : {std::pair{CL_FP_DENORM, ", denormals"}, {CL_FP_FMA, ", fused multiply-add"}})
        if ((config & bit) != 0)
            text += feature;
    return text;
}

std::string describeValue(const cl::Device& device, const PropertyQuery& property)
{
    const auto number = [&] { return queryNumber(device, property.query); };
    switch (property.unit) {
    case Unit::Count:
        return formatCount(number());
    case Unit::Flag:
        return number() != 0 ? "yes" : "no";
    case Unit::Bytes:
        return formatBytes(number());
    case Unit::Bits:
        return formatCount(number(), "bit");
    case Unit::Pixels:
        return formatCount(number(), "pixel");
    case Unit::Megahertz:
        return formatCount(number()) + " MHz";
    case Unit::Nanoseconds:
        return formatDuration(static_cast<double>(number()));
    case Unit::Sizes:
        return fmt::format("{}", fmt::join(queryList<std::size_t>(device, property.query), " x "));
    case Unit::FloatConfig:
        return describeFloatConfig(number());
    case Unit::LocalMemoryType:
        return number() == CL_LOCAL ? "dedicated" : "part of global memory";
    case Unit::Text:
        break;
    }
    const std::string text = queryText(device, property.query);
    return text.empty() ? "none" : text;
}

} // namespace

std::vector<DeviceProperty> describeProperties(const cl::Device& device, const DeviceInfo& info)
{
    std::vector<DeviceProperty> properties{
        {"General", "Platform", "CL_PLATFORM_NAME", info.platform},
        {"General", "Type", "CL_DEVICE_TYPE", std::string(nameOf(info.type))},
    };
    for (const PropertyQuery& property : propertyQueries)
        properties.push_back({property.group, property.label, property.name, describeValue(device, property)});
    properties.push_back(
        {"Programs", "Out-of-order queues", "CL_DEVICE_QUEUE_PROPERTIES", info.hasOutOfOrderQueues ? "yes" : "no"});
    for (const std::string& extension : info.extensions)
        properties.push_back({"Extensions", extension,
                              extension.starts_with("__") ? "CL_DEVICE_OPENCL_C_FEATURES" : "CL_DEVICE_EXTENSIONS",
                              "yes"});
    return properties;
}

} // namespace clyde
