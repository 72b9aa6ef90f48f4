#include "runtime/devices.h"

#include "base/text.h"
#include "device/quirks.h"
#include "runtime/device_query.h"

#include <sstream>

namespace clyde {
namespace {

/// 120 for "OpenCL C 1.2 PoCL".
int versionIn(const std::string& text)
{
    const std::size_t point = text.find('.');
    return point == text.npos || point == 0 ? 100 : (text[point - 1] - '0') * 100 + (text[point + 1] - '0') * 10;
}

/// A simulator claims every type at once.
DeviceType typeOf(cl_device_type type)
{
    switch (type & ~cl_device_type(CL_DEVICE_TYPE_DEFAULT)) {
    case CL_DEVICE_TYPE_CPU:
        return DeviceType::Cpu;
    case CL_DEVICE_TYPE_GPU:
        return DeviceType::Gpu;
    case CL_DEVICE_TYPE_ACCELERATOR:
        return DeviceType::Accelerator;
    default:
        return DeviceType::Other;
    }
}

DeviceInfo describeDevice(const cl::Device& device, const std::string& platform)
{
    const auto text = [&device](cl_device_info query) { return std::string(trimmed(queryText(device, query))); };
    const auto number = [&device](cl_device_info query) { return queryNumber(device, query); };
    const auto itemSizes = queryList<std::size_t>(device, CL_DEVICE_MAX_WORK_ITEM_SIZES);
    DeviceInfo info{
        .name = text(CL_DEVICE_NAME),
        .platform = platform,
        .vendor = text(CL_DEVICE_VENDOR),
        .driverVersion = text(CL_DRIVER_VERSION),
        .type = typeOf(number(CL_DEVICE_TYPE)),
        .version = versionIn(text(CL_DEVICE_VERSION)),
        .languageVersion = versionIn(text(CL_DEVICE_OPENCL_C_VERSION)),
        .extensions = splitList(text(CL_DEVICE_EXTENSIONS), ' '),
        .builtinKernels = splitList(text(CL_DEVICE_BUILT_IN_KERNELS), ';'),
        .computeUnits = number(CL_DEVICE_MAX_COMPUTE_UNITS),
        .maxWorkGroupSize = number(CL_DEVICE_MAX_WORK_GROUP_SIZE),
        .maxWorkItemSizes = {itemSizes.begin(), itemSizes.end()},
        .globalMemSize = number(CL_DEVICE_GLOBAL_MEM_SIZE),
        .maxAllocSize = number(CL_DEVICE_MAX_MEM_ALLOC_SIZE),
        .localMemSize = number(CL_DEVICE_LOCAL_MEM_SIZE),
        .maxConstantBufferSize = number(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
        .baseAddressAlignment = number(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8,
        .timerResolutionNs = number(CL_DEVICE_PROFILING_TIMER_RESOLUTION),
        .addressBits = number(CL_DEVICE_ADDRESS_BITS),
        .hasCompiler = number(CL_DEVICE_COMPILER_AVAILABLE) != 0,
        .hasLinker = number(CL_DEVICE_LINKER_AVAILABLE) != 0,
        .hasImages = number(CL_DEVICE_IMAGE_SUPPORT) != 0,
        .hasOutOfOrderQueues = (number(CL_DEVICE_QUEUE_PROPERTIES) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0,
        .hasSpirv = text(CL_DEVICE_IL_VERSION).find("SPIR-V") != std::string::npos,
        .maxImage2dSize = {number(CL_DEVICE_IMAGE2D_MAX_WIDTH), number(CL_DEVICE_IMAGE2D_MAX_HEIGHT)},
        .maxImage3dSize = {number(CL_DEVICE_IMAGE3D_MAX_WIDTH), number(CL_DEVICE_IMAGE3D_MAX_HEIGHT),
                           number(CL_DEVICE_IMAGE3D_MAX_DEPTH)},
        .maxImageArraySize = number(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE),
        .maxImageBufferSize = number(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE),
    };
    info.hasUnevenGroups =
        info.version >= 300 ? number(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT) != 0 : info.version >= 200;
    if (const std::uint64_t wavefront = number(CL_DEVICE_WAVEFRONT_WIDTH_AMD))
        info.subGroupSize = wavefront;
    if (info.version >= 300) {
        for (const cl_name_version& language : queryList<cl_name_version>(device, CL_DEVICE_OPENCL_C_ALL_VERSIONS))
            info.languageVersion = std::max<int>(info.languageVersion, int(CL_VERSION_MAJOR(language.version) * 100 +
                                                                           CL_VERSION_MINOR(language.version) * 10));
        for (const cl_name_version& feature : queryList<cl_name_version>(device, CL_DEVICE_OPENCL_C_FEATURES))
            info.extensions.emplace_back(feature.name);
    }
    info.defaultLanguageVersion = quirks::defaultLanguageVersion(info);
    info.properties = describeProperties(device, info);
    return info;
}

} // namespace

FoundDevices findDevices()
{
    FoundDevices found;
    cl_uint platformCount = 0;
    if (clGetPlatformIDs(0, nullptr, &platformCount) != CL_SUCCESS || platformCount == 0)
        return found;
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    for (const cl::Platform& platform : platforms) {
        const std::string name = platform.getInfo<CL_PLATFORM_NAME>();
        std::vector<cl::Device> devices;
        platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
        for (std::size_t index = 0; index < devices.size(); ++index) {
            DeviceInfo info =
                name == simulatorDevice().platform ? simulatorDevice() : describeDevice(devices[index], name);
            info.indexInDriver = static_cast<int>(found.devices.size());
            info.platformIndex = static_cast<int>(found.platforms.size());
            info.deviceIndex = static_cast<int>(index);
            found.devices.push_back({devices[index], std::move(info)});
        }
        found.platforms.push_back(name);
    }
    return found;
}

OpenDevice::OpenDevice(const FoundDevice& found)
    : handle(found.handle), info(found.info), context(handle), queue(context, handle, CL_QUEUE_PROFILING_ENABLE)
{
}

std::vector<std::string> splitList(const std::string& list, char separator)
{
    std::vector<std::string> parts;
    std::istringstream stream(list);
    for (std::string part; std::getline(stream, part, separator);)
        if (!trimmed(part).empty())
            parts.emplace_back(trimmed(part));
    return parts;
}

} // namespace clyde
