#pragma once

// Every way in which Clyde treats one driver differently from another.

#include "plan/device_info.h"

namespace clyde::quirks {

inline bool isPocl(const DeviceInfo& device)
{
    return device.platform == "Portable Computing Language";
}

/// Intel's CPU runtime runs functions marked `constructor` during the build. Among CPU drivers, PoCL does not.
inline bool mayRunConstructorsAtBuild(const DeviceInfo& device)
{
    return device.type == DeviceType::Cpu && !isPocl(device) && device.platform != "Oclgrind";
}

/// Its cache ignores comments and blank lines, and then replays warnings at their old places.
inline bool cacheReplaysOldLog(const DeviceInfo& device)
{
    return isPocl(device);
}

/// It loads the files of its cache unchecked, and then crashes or finds no kernels.
inline bool trustsItsCache(const DeviceInfo& device)
{
    return isPocl(device);
}

/// A build that its cache answers has an empty log.
inline bool cacheDropsLog(const DeviceInfo& device)
{
    return device.platform == "NVIDIA CUDA";
}

/// Argument info survives linking only if the linker is asked for it too, which other drivers refuse.
inline bool linkerNeedsArgumentInfoOption(const DeviceInfo& device)
{
    return isPocl(device);
}

/// Asking for a program's binary generates code for every kernel, which takes longer than the build.
inline bool binaryIsCostly(const DeviceInfo& device)
{
    return isPocl(device);
}

/// It gives 256 work-items as every kernel's limit. Larger groups run, or the launch says that registers are short.
inline bool understatesGroupLimit(const DeviceInfo& device)
{
    return device.platform == "NVIDIA CUDA";
}

/// A program loaded from its binary lacks the line information that findings need.
inline bool binaryIsLossy(const DeviceInfo& device)
{
    return device.platform == "Oclgrind";
}

/// PoCL renames built-in functions with macros, which also catch a parameter called `step` or `length`.
inline std::string nameAsWritten(const std::string& reported)
{
    return reported.starts_with("_cl_") ? reported.substr(4) : reported;
}

/// Kernels work directly on host memory that is handed over with CL_MEM_USE_HOST_PTR.
inline bool worksInPlace(const DeviceInfo& device)
{
    return device.type == DeviceType::Cpu || device.platform == "Oclgrind";
}

/// Transfers are several times faster from pinned memory than from ordinary memory.
inline bool gainsFromPinning(const DeviceInfo& device)
{
    return device.type == DeviceType::Gpu;
}

/// It generates machine code at a kernel's first launch with each local size, and keeps that on disk.
inline bool generatesCodeAtLaunch(const DeviceInfo& device)
{
    return isPocl(device) && device.type == DeviceType::Cpu;
}

} // namespace clyde::quirks
