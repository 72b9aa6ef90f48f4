#include "engine/simulator.h"

#include "engine/helper_process.h"

#include <QFileInfo>

namespace clyde {

Result<> requireSimulator()
{
    const QString plugin = helperPath("libclyde-oclgrind.so");
    if (QFileInfo::exists(QString::fromStdString(simulatorLibrary())) && QFileInfo::exists(plugin))
        return {};
    return tl::unexpected(Error{
        .message = "checking and tracing need the Oclgrind simulator, which is not installed for this build of Clyde",
        .help = "Install the package oclgrind. In a checkout, run scripts/run, which also installs liboclgrind-dev and "
                "the llvm-N-dev that Oclgrind was built with, and builds Clyde again."});
}

std::string simulatorLibrary()
{
    return CLYDE_OCLGRIND_DRIVER;
}

void addSimulatorSettings(QProcessEnvironment& environment)
{
    // One that the user set for Oclgrind itself, such as OCLGRIND_QUICK, could make a check miss faults.
    for (const QString& name : environment.keys())
        if (name.startsWith("OCLGRIND_") && name != "OCLGRIND_NUM_THREADS" && name != "OCLGRIND_PCH_DIR")
            environment.remove(name);
    environment.insert("CLYDE_SIMULATOR", "1");
    // Above any real device's, whose limits are the ones that count.
    environment.insert("OCLGRIND_MAX_WGSIZE", "8192");
    for (const char* name : {"OCLGRIND_GLOBAL_MEM_SIZE", "OCLGRIND_LOCAL_MEM_SIZE", "OCLGRIND_CONSTANT_MEM_SIZE"})
        environment.insert(name, "2147483647");
}

DeviceInfo withLimitsOf(const DeviceInfo& device, const DeviceInfo& simulator)
{
    DeviceInfo blend = device;
    blend.id = simulator.id;
    blend.driverLibrary = simulator.driverLibrary;
    blend.indexInDriver = simulator.indexInDriver;
    blend.name = simulator.name;
    blend.platform = simulator.platform;
    blend.vendor = simulator.vendor;
    blend.driverVersion = simulator.driverVersion;
    blend.extensions = simulator.extensions;
    blend.addressBits = simulator.addressBits;
    return blend;
}

} // namespace clyde
