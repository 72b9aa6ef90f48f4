#include "device/drivers.h"

#include "base/text.h"
#include "device/driver_cache.h"
#include "device/runner_leftovers.h"
#include "system/files.h"
#include "system/process.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>
#include <sstream>

namespace clyde {
namespace {

namespace fs = std::filesystem;

struct VendorLibrary {
    const char* vendor;
    const char* stem; ///< in every name that an .icd file may give it
    const char* file;
};

constexpr std::array vendorLibraries{
    VendorLibrary{"NVIDIA", "nvidia-opencl", "libnvidia-opencl.so.1"},
    VendorLibrary{"AMD", "amdocl", "libamdocl64.so"},
    VendorLibrary{"Intel", "igdrcl", "intel-opencl/libigdrcl.so"},
    VendorLibrary{"Mesa", "Rusticl", "libRusticlOpenCL.so.1"},
};

std::string variableOr(const char* name, const std::string& fallback = {})
{
    const char* value = std::getenv(name);
    return value != nullptr && *value != '\0' ? value : fallback;
}

std::string userCacheFolder()
{
    return variableOr("XDG_CACHE_HOME", variableOr("HOME") + "/.cache");
}

std::vector<std::string> pathList(const char* variable)
{
    std::vector<std::string> paths;
    std::istringstream list(variableOr(variable));
    for (std::string path; std::getline(list, path, ':');)
        if (!path.empty())
            paths.push_back(path);
    return paths;
}

std::string findLibrary(const std::string& file)
{
    std::vector<std::string> folders = pathList("LD_LIBRARY_PATH");
    folders.insert(folders.end(), {fmt::format("/usr/lib/{}-linux-gnu", processorName()), "/usr/lib64", "/usr/lib",
                                   "/usr/local/nvidia/lib64", "/opt/rocm/lib"});
    std::error_code ignored;
    for (const std::string& folder : folders)
        if (std::string path = resolvePath(folder, file); fs::exists(path, ignored))
            return path;
    return {};
}

/// The same for every name of one library, where it can be found.
std::string identityOf(const std::string& library)
{
    std::error_code ignored;
    const std::string path = findLibrary(library);
    return path.empty() ? library : fs::canonical(path, ignored).string();
}

/// OCL_ICD_VENDORS may name a folder of .icd files, one such file, or a library.
std::vector<std::string> registeredLibraries(const std::string& registry, const std::string& systemRegistry)
{
    std::set<std::string> files;
    std::vector<std::string> libraries;
    std::error_code ignored;
    if (registry.ends_with(".icd")) {
        files.insert(fs::exists(registry, ignored) ? registry : resolvePath(systemRegistry, registry));
    } else if (registry.find(".so") != std::string::npos && !fs::is_directory(registry, ignored)) {
        libraries.push_back(registry);
    } else {
        for (const fs::directory_entry& file : fs::directory_iterator(registry, ignored))
            if (extensionOf(file.path().string()) == ".icd")
                files.insert(file.path());
    }
    for (const std::string& file : files)
        if (const auto text = readFile(file))
            libraries.emplace_back(trimmed(LineIndex(*text).line(1)));
    std::ranges::move(pathList("OCL_ICD_FILENAMES"), std::back_inserter(libraries));
    return libraries;
}

} // namespace

InstalledDrivers findDrivers()
{
    const std::string systemRegistry = variableOr("OPENCL_VENDOR_PATH", "/etc/OpenCL/vendors");
    const bool chosenByUser = !variableOr("OCL_ICD_VENDORS").empty();

    InstalledDrivers drivers{.registry = variableOr("OCL_ICD_VENDORS", systemRegistry)};
    for (std::string& library : registeredLibraries(drivers.registry, systemRegistry))
        if (!library.empty() && std::ranges::count(drivers.libraries, identityOf(library), identityOf) == 0)
            drivers.libraries.push_back(std::move(library));

    for (const VendorLibrary& known : vendorLibraries) {
        const auto isThis = [&known](const std::string& library) { return library.find(known.stem) != library.npos; };
        const std::string path = findLibrary(known.file);
        if (path.empty() || std::ranges::any_of(drivers.libraries, isThis))
            continue;
        drivers.unregistered.push_back(
            {.message = fmt::format("{}'s OpenCL driver is at {}, but no .icd file in {} names it", known.vendor, path,
                                    drivers.registry),
             .help = fmt::format("{} To register it, put that path in the file {}/{}.icd.",
                                 chosenByUser ? "OCL_ICD_VENDORS is set, so it is not used."
                                              : "Clyde tries it anyway; other programs will not find it.",
                                 drivers.registry, lowerCase(known.vendor))});
        if (!chosenByUser)
            drivers.libraries.push_back(path);
    }
    return drivers;
}

Error explainNoDevice(const InstalledDrivers& drivers)
{
    return {.message = drivers.libraries.empty()
                           ? fmt::format("no OpenCL device: no driver is registered in {}", drivers.registry)
                           : "no OpenCL device: none of the installed drivers offers one",
            .help = "Install PoCL to run on the CPU (sudo apt install pocl-opencl-icd), or your GPU's driver: "
                    "nvidia-opencl-icd, intel-opencl-icd or mesa-opencl-icd."};
}

std::string buildCacheFolder()
{
    return resolvePath(userCacheFolder(), "clyde/builds");
}

std::string poclCacheFolder()
{
    return absolutePath(variableOr("POCL_CACHE_DIR", resolvePath(userCacheFolder(), "pocl/kcache")));
}

/// A folder with a single .icd file is the one way to pick a driver that every ICD loader understands.
std::map<std::string, std::string> prepareRunnerFolder(const std::string& folder, const std::string& driverLibrary)
{
    const std::string temporary = resolvePath(folder, runnerTemporaryFolder);
    std::error_code ignored;
    const bool isReady = !folder.empty() && writeFile(resolvePath(folder, "driver.icd"), driverLibrary + '\n') &&
                         writeFile(resolvePath(folder, temporaryFileList), "") &&
                         fs::create_directory(temporary, ignored);
    return {{"CLYDE_RUNNER_FOLDER", isReady ? folder : ""},
            {"TMPDIR", temporary},
            {"OCL_ICD_VENDORS", folder + '/'},
            {"OCL_ICD_FILENAMES", ""},
            {"CLYDE_BUILD_CACHE", buildCacheFolder()},
            {"POCL_CACHE_DIR", poclCacheIsUsable() ? variableOr("POCL_CACHE_DIR") : resolvePath(folder, "pocl")}};
}

} // namespace clyde
