#include "runtime/simulation.h"

#include "runtime/staged_headers.h"

#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>

namespace clyde {
namespace {

constexpr const char* pluginName = "libclyde-oclgrind.so";
/// Set while a context is made, it would start Oclgrind's own debugger.
constexpr const char* keepVariablesSwitch = "OCLGRIND_INTERACTIVE";

} // namespace

bool hostsSimulator()
{
    return std::getenv("CLYDE_SIMULATOR") != nullptr;
}

ObserveRun loadSimulatorPlugin()
{
    void* plugin =
        dlopen(std::filesystem::read_symlink("/proc/self/exe").replace_filename(pluginName).c_str(), RTLD_LAZY);
    void* entry = plugin != nullptr ? dlsym(plugin, "clydeObserveRun") : nullptr;
    if (entry == nullptr)
        throw std::runtime_error(dlerror());
    // Its bare name now finds it. A path could hold a colon, at which Oclgrind splits this list.
    setenv("OCLGRIND_PLUGINS", pluginName, 1);
    return *static_cast<const ObserveRun*>(entry);
}

std::unique_ptr<RunObserver> startObserver(const RunContext& run)
{
    if (!run.request.observation)
        return nullptr;
    const auto headerPath = [&folders = run.plan.program.source.includeFolders](const std::string& name) {
        return absolutePath(withRealPaths(name, folders));
    };
    return loadSimulatorPlugin()({run.request, run.notify, headerPath});
}

KeepVariables::KeepVariables()
{
    if (hostsSimulator())
        setenv(keepVariablesSwitch, "1", 1);
}

KeepVariables::~KeepVariables()
{
    if (hostsSimulator())
        unsetenv(keepVariablesSwitch);
}

} // namespace clyde
