#pragma once

// Every way in which Clyde treats one driver differently from another, besides its own build options.

#include "device/simulator_device.h"
#include <array>

namespace clyde::quirks {

inline bool isPocl(const DeviceInfo& device)
{
    return device.platform == "Portable Computing Language";
}

/// The CPU device of a PoCL build on which the tests pass. Clyde stands in for parts of these, and of no other.
inline bool hasTestedInternals(const DeviceInfo& device)
{
    return isPocl(device) && device.type == DeviceType::Cpu &&
           (device.driverVersion == "3.1+debian" || device.driverVersion == "6.0+debian");
}

/// Intel's CPU runtime runs functions marked `constructor` during the build, and PoCL when it is asked for a binary.
inline bool mayRunConstructorsAtBuild(const DeviceInfo& device)
{
    return device.type == DeviceType::Cpu && !hasTestedInternals(device);
}

/// Why a platform offers no device.
inline std::string whyNoDevice(std::string_view platform)
{
    if (platform != "rusticl")
        return "Its hardware is absent, or this user may not open it.";
    return "rusticl hides every device whose Mesa driver is not named in the variable RUSTICL_ENABLE. Set that to "
           "radeonsi for an AMD GPU, iris for Intel's, nouveau for NVIDIA's or llvmpipe for the CPU. If it is set, "
           "that hardware is absent, or this user may not open it.";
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

/// Its log counts the lines of the text, which it calls "<kernel>", whatever #line says.
inline bool logIgnoresLineDirectives(const DeviceInfo& device)
{
    return device.platform == "NVIDIA CUDA";
}

/// Argument info survives linking only if the linker is asked for it too, which other drivers refuse.
inline bool linkerNeedsArgumentInfoOption(const DeviceInfo& device)
{
    return isPocl(device);
}

inline bool linkerRefusesMathsOptions(const DeviceInfo& device)
{
    return isPocl(device);
}

/// Only the last stage of a build decides whether denormals are flushed. So where the linker refuses that option, it
/// makes a library, which is then built.
inline bool needsBuildAfterLink(const std::vector<std::string>& options, const DeviceInfo& device)
{
    return linkerRefusesMathsOptions(device) && std::ranges::count(options, "-cl-denorms-are-zero") > 0;
}

/// It lacks program-scope variables, yet compiles them under -cl-std=CL2.0 into each kernel's machine code, which stays
/// loaded for any program with the same text and options.
inline bool keepsVariablesInKernelCode(const DeviceInfo& device)
{
    return isPocl(device) && !device.hasExtension("__opencl_c_program_scope_global_variables");
}

/// Debian 12's rusticl gives every command the same made-up times, and 0 as its timer's resolution.
inline bool lacksTimer(const DeviceInfo& device)
{
    return device.platform == "rusticl" && device.timerResolutionNs == 0;
}

/// Asking for a program's binary generates code for every kernel, which takes longer than the build.
inline bool binaryIsCostly(const DeviceInfo& device)
{
    return isPocl(device);
}

/// NVIDIA gives 256 work-items as every kernel's limit, and Debian 12's rusticl 32. Larger groups run, or the launch
/// says that registers are short.
inline bool understatesGroupLimit(const DeviceInfo& device)
{
    return device.platform == "NVIDIA CUDA" ||
           (device.platform == "rusticl" && device.driverVersion.starts_with("22."));
}

/// PoCL 6 keeps a kernel's local arrays on the stack, and gives their size as 0. PoCL 3.1 and 7.1 report them.
inline bool omitsLocalArrays(const DeviceInfo& device)
{
    return isPocl(device) && device.type == DeviceType::Cpu && device.driverVersion.starts_with("6.");
}

/// The simulator has none. A program that Oclgrind loads from one lacks its line information.
inline bool lacksBinaries(const DeviceInfo& device)
{
    return isSimulator(device) || device.platform == "Oclgrind";
}

/// The standard's default is the newest 1.x version of OpenCL C, but PoCL's is the newest of all.
inline int defaultLanguageVersion(const DeviceInfo& device)
{
    return isPocl(device) ? device.version : std::min(device.languageVersion, 120);
}

/// PoCL renames built-in functions with macros, which also catch a parameter called `step` or `length`.
inline std::string nameAsWritten(const std::string& reported)
{
    return reported.starts_with("_cl_") ? reported.substr(4) : reported;
}

/// ROCm gives 256 as the device's largest group, but 1,024 along each axis, and a kernel may ask for that many.
inline std::uint64_t largestGroup(const DeviceInfo& device)
{
    return std::max(device.maxWorkGroupSize, device.maxWorkItemSizes.empty() ? 0 : device.maxWorkItemSizes[0]);
}

/// Options that add line information or resource figures to a binary and leave its code alone, the richest first.
inline std::vector<std::vector<std::string>> revealingOptions(const DeviceInfo& device, bool isForAssembly)
{
    if (device.hasExtension("cl_nv_compiler_options"))
        return {{"-cl-nv-verbose", "-nv-line-info"}, {"-cl-nv-verbose"}};
    if (isPocl(device) && isForAssembly)
        return {{"-g"}};
    return {};
}

/// LLVM drops the line information in its IR as malformed.
inline bool irLosesLines(const DeviceInfo& device)
{
    return isPocl(device);
}

/// Its binary has code for any local size, and a launch compiles a version for its own.
inline bool compilesForEachLocalSize(const DeviceInfo& device)
{
    return isPocl(device);
}

/// The specification has built-in kernels ready as they are.
inline bool buildsBuiltInKernels(const DeviceInfo& device)
{
    return isPocl(device);
}

/// Its kernels compete with compilers, and with each other, for this machine's cores.
inline bool sharesHostCores(const DeviceInfo& device)
{
    return device.type != DeviceType::Gpu && device.type != DeviceType::Accelerator;
}

/// Kernels work directly on host memory that is handed over with CL_MEM_USE_HOST_PTR.
inline bool worksInPlace(const DeviceInfo& device)
{
    return device.type == DeviceType::Cpu || isSimulator(device);
}

/// No query tells. These GPUs compute in double at half their rate in float, and others at a sixteenth or less.
inline bool hasFastDoubles(const DeviceInfo& device)
{
    constexpr std::array names{"P100", "V100",   "A100",   "A30",    "H100",  "H200",
                               "B200", "gfx906", "gfx908", "gfx90a", "gfx94", "GPU Max"};
    return std::ranges::any_of(names,
                               [&device](const char* name) { return device.name.find(name) != std::string::npos; });
}

/// Transfers are several times faster from pinned memory than from ordinary memory.
inline bool gainsFromPinning(const DeviceInfo& device)
{
    return device.type == DeviceType::Gpu;
}

} // namespace clyde::quirks
