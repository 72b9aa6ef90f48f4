#include "runtime/simulation.h"

#include "device/simulator_device.h"
#include "runtime/staged_headers.h"
#include "system/process.h"

namespace clyde {

std::unique_ptr<RunObserver> startObserver(const RunContext& run)
{
    if (!isSimulator(run.device.info))
        return nullptr;
    static const auto* const observe =
        static_cast<const ObserveRun*>(findLoadedSymbol(simulatorLibraryName, "clydeObserveRun"));
    const auto headerPath = [&folders = run.plan.program.source.includeFolders](const std::string& name) {
        return absolutePath(withRealPaths(name, folders));
    };
    return (*observe)({run.request, run.notify, headerPath});
}

KernelBodies readBodies(const cl::Program& program, const std::vector<std::string>& kernels)
{
    return (*static_cast<const ReadBodies*>(findLoadedSymbol(simulatorLibraryName, "clydeReadBodies")))(program(),
                                                                                                        kernels);
}

} // namespace clyde
