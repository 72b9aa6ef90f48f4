#pragma once

#include "protocol/simulator_plugin.h"
#include "runtime/run_context.h"

namespace clyde {

/// Whether this process was started as the simulator.
bool hostsSimulator();

/// Loads the plugin and tells Oclgrind of it. Call before the first context exists. Throws std::runtime_error.
ObserveRun loadSimulatorPlugin();

/// The observer that the request asks for, if any.
std::unique_ptr<RunObserver> startObserver(const RunContext& run);

/// While it exists, the simulator's builds keep the names and types of variables.
class KeepVariables {
public:
    KeepVariables();
    ~KeepVariables();
    KeepVariables(const KeepVariables&) = delete;
    KeepVariables& operator=(const KeepVariables&) = delete;
};

} // namespace clyde
