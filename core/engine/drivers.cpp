#include "engine/drivers.h"

#include "base/files.h"
#include "base/text.h"

#include <QDir>
#include <QFileInfo>
#include <QSysInfo>

#include <algorithm>
#include <array>

namespace clyde {
namespace {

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

QStringList pathList(const char* variable)
{
    return qEnvironmentVariable(variable).split(':', Qt::SkipEmptyParts);
}

QString findLibrary(const QString& file)
{
    const QString architecture = QSysInfo::buildCpuArchitecture().replace("arm64", "aarch64");
    const QStringList folders = pathList("LD_LIBRARY_PATH") << "/usr/lib/" + architecture + "-linux-gnu"
                                                            << "/usr/lib64"
                                                            << "/usr/lib"
                                                            << "/usr/local/nvidia/lib64"
                                                            << "/opt/rocm/lib";
    for (const QString& folder : folders)
        if (const QFileInfo library(QDir(folder), file); library.exists())
            return library.absoluteFilePath();
    return {};
}

/// The same for every name of one library, where it can be found.
QString identityOf(const std::string& library)
{
    const QString name = QString::fromStdString(library);
    const QString path = findLibrary(name);
    return path.isEmpty() ? name : QFileInfo(path).canonicalFilePath();
}

/// OCL_ICD_VENDORS may name a folder of .icd files, one such file, or a library.
std::vector<std::string> registeredLibraries(const QString& registry, const QDir& systemRegistry)
{
    QFileInfoList files;
    std::vector<std::string> libraries;
    if (registry.endsWith(".icd"))
        files << (QFileInfo::exists(registry) ? QFileInfo(registry) : QFileInfo(systemRegistry, registry));
    else if (registry.contains(".so") && !QFileInfo(registry).isDir())
        libraries.push_back(registry.toStdString());
    else
        files = QDir(registry).entryInfoList({"*.icd"}, QDir::Files, QDir::Name);
    for (const QFileInfo& file : files)
        if (const auto text = readFile(file.filePath().toStdString()))
            libraries.emplace_back(trimmed(LineIndex(*text).line(1)));
    for (const QString& library : pathList("OCL_ICD_FILENAMES"))
        libraries.push_back(library.toStdString());
    return libraries;
}

} // namespace

InstalledDrivers findDrivers()
{
    const QString systemRegistry = qEnvironmentVariable("OPENCL_VENDOR_PATH", "/etc/OpenCL/vendors");
    const bool chosenByUser = !qEnvironmentVariableIsEmpty("OCL_ICD_VENDORS");
    const QString registry = chosenByUser ? qEnvironmentVariable("OCL_ICD_VENDORS") : systemRegistry;

    InstalledDrivers drivers{.registry = registry.toStdString()};
    for (std::string& library : registeredLibraries(registry, systemRegistry))
        if (!library.empty() && std::ranges::count(drivers.libraries, identityOf(library), identityOf) == 0)
            drivers.libraries.push_back(std::move(library));

    for (const VendorLibrary& known : vendorLibraries) {
        const auto isThis = [&known](const std::string& library) { return library.find(known.stem) != library.npos; };
        const std::string path = findLibrary(known.file).toStdString();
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

} // namespace clyde
