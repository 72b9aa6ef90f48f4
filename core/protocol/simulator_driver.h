#pragma once

// What passes between the runner and the simulator's driver, besides calls of OpenCL.

#include "plan/launches.h"
#include "protocol/runner_messages.h"

#include <functional>
#include <memory>

namespace clyde {

constexpr const char* simulatorLibraryName = "libclyde-simulator.so";

struct ObservedRun {
    const ExecuteRequest& request;
    /// Safe from any thread. A Refusal ends the run.
    std::function<void(const RunnerMessage&)> notify;
    /// The real path of a header that the compiler knew as `name`.
    std::function<std::string(const std::string& name)> headerPath;
};

struct ObservedLaunch {
    std::uint64_t number = 0;
    LaunchPosition position;
    Launch launch;                  ///< `local` is never empty
    std::vector<std::size_t> names; ///< as namesAfter() gives them
};

/// Watches the launches of one run, for as long as it exists.
class RunObserver {
public:
    virtual ~RunObserver() = default;

    /// The next kernel that the simulator runs is this one.
    virtual void expect(ObservedLaunch launch) = 0;
    /// Kernels that are none of the plan's may run while it is paused.
    virtual void setPaused(bool isPaused) = 0;
    /// Whether it wants no further launch.
    virtual bool isDone() const { return false; }
    /// After the last launch.
    virtual void finish() = 0;
};

/// The driver exports one of these as `clydeReadBodies`. `program` is a cl_program of its own that has built.
using ReadBodies = KernelBodies (*)(void* program, const std::vector<std::string>& kernels);

/// The driver exports one of these as `clydeObserveRun`.
using ObserveRun = std::unique_ptr<RunObserver> (*)(const ObservedRun& run);

} // namespace clyde
