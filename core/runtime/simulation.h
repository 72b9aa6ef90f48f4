#pragma once

#include "protocol/simulator_driver.h"
#include "runtime/run_context.h"

namespace clyde {

/// What watches the launches of a run on the simulator. Null on any other device.
std::unique_ptr<RunObserver> startObserver(const RunContext& run);

/// Of a program that the simulator has built.
KernelBodies readBodies(const cl::Program& program, const std::vector<std::string>& kernels);

} // namespace clyde
