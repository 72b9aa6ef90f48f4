#pragma once

#include "base/result.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace clyde {

enum class DeviceType { Cpu, Gpu, Accelerator, Other };

/// One row of a device's property sheet.
struct DeviceProperty {
    std::string group; ///< "Memory"
    std::string label; ///< "Local memory"
    std::string query; ///< "CL_DEVICE_LOCAL_MEM_SIZE"
    std::string value; ///< with its unit
};

struct DeviceInfo {
    std::string id;            ///< stays the same from one day to the next, so it can be remembered
    std::string driverLibrary; ///< as its .icd file names it
    int indexInDriver = 0;
    int platformIndex = 0; ///< the P and D of `--device P:D`
    int deviceIndex = 0;

    std::string name;
    std::string platform;
    std::string vendor;
    std::string driverVersion;
    DeviceType type = DeviceType::Other;
    int version = 120;                   ///< OpenCL version: 120, 200, 300
    int languageVersion = 120;           ///< the newest OpenCL C version
    int defaultLanguageVersion = 120;    ///< that of a program with no -cl-std
    std::vector<std::string> extensions; ///< with OpenCL C 3.0 features, such as "__opencl_c_fp64"
    std::vector<std::string> builtinKernels;

    std::uint64_t computeUnits = 1;
    std::uint64_t maxWorkGroupSize = 1;
    std::vector<std::uint64_t> maxWorkItemSizes;
    std::uint64_t subGroupSize = 32; ///< what the simulator uses for it
    std::uint64_t globalMemSize = 0;
    std::uint64_t maxAllocSize = 0;
    std::uint64_t localMemSize = 0;
    std::uint64_t maxConstantBufferSize = 0;
    std::uint64_t baseAddressAlignment = 0; ///< bytes
    std::uint64_t timerResolutionNs = 0;
    std::uint64_t addressBits = 64;

    bool hasCompiler = true;
    bool hasLinker = true;
    bool hasImages = false;
    bool hasOutOfOrderQueues = false;
    bool hasSpirv = false;
    bool hasUnevenGroups = false;
    std::vector<std::uint64_t> maxImage2dSize; ///< width, height
    std::vector<std::uint64_t> maxImage3dSize; ///< width, height, depth
    std::uint64_t maxImageArraySize = 0;
    std::uint64_t maxImageBufferSize = 0; ///< pixels

    std::vector<DeviceProperty> properties;

    bool hasExtension(std::string_view extension) const
    {
        return std::ranges::find(extensions, extension) != extensions.end();
    }
};

struct DeviceList {
    std::vector<DeviceInfo> devices;
    /// Drivers that are broken, empty or not registered; with no device at all, why, and what to install.
    std::vector<Error> problems;
};

} // namespace clyde
