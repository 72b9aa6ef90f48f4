// What the ICD loader and the runner look up in this library.

#include "base/overloaded.h"
#include "simulator/checks/checker.h"
#include "simulator/compiler/body_reader.h"
#include "simulator/counting/profiler.h"
#include "simulator/driver/objects.h"
#include "simulator/driver/programs.h"
#include "simulator/recording/observers.h"

namespace clyde::sim {
namespace {

std::unique_ptr<RunObserver> observeRun(const ObservedRun& run)
{
    const auto make = Overloaded{
        [&run](const CheckObservation& wanted) { return makeChecker(run, wanted); },
        [&run](const TraceObservation& wanted) { return makeTracer(run, wanted); },
        [&run](const WriterObservation& wanted) { return makeWriterSearch(run, wanted); },
        [&run](const SpendingObservation& wanted) { return makeSpendingCounter(run, wanted); },
        [&run](const ProfileObservation& wanted) { return makeProfiler(run, wanted); },
    };
    return run.request.observation ? std::visit(make, *run.request.observation)
                                   : makeChecker(run, {.isThorough = false});
}

} // namespace

const cl_icd_dispatch& dispatchTable()
{
    static const cl_icd_dispatch table = [] {
        cl_icd_dispatch calls{};
        for (const auto add : {addPlatformCalls, addMemoryCalls, addProgramCalls, addKernelCalls})
            add(calls);
        return calls;
    }();
    return table;
}

} // namespace clyde::sim

extern "C" {

void* clGetExtensionFunctionAddress(const char* name) // NOLINT(readability-inconsistent-declaration-parameter-name)
{
    const cl_icd_dispatch& table = clyde::sim::dispatchTable();
    return std::string_view(name) == "clIcdGetPlatformIDsKHR" ? reinterpret_cast<void*>(table.clGetPlatformIDs)
           : std::string_view(name) == "clGetPlatformInfo"    ? reinterpret_cast<void*>(table.clGetPlatformInfo)
                                                              : nullptr;
}

extern const clyde::ObserveRun clydeObserveRun = clyde::sim::observeRun;
extern const clyde::ReadBodies clydeReadBodies = [](void* program, const std::vector<std::string>& kernels) {
    return clyde::sim::readBodies(*static_cast<cl_program>(program)->code, kernels);
};
}
