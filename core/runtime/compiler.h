#pragma once

#include "protocol/runner_messages.h"
#include "runtime/devices.h"

#include <map>

namespace clyde {

struct CompiledProgram {
    BuildAnswer answer;
    std::string options; ///< as the driver was given them
    cl::Program program; ///< these two are usable unless the answer is a failure
    std::map<std::string, cl::Kernel> kernels;
};

/// Has the driver build or load a program, with no cache of ours.
CompiledProgram compileProgram(const OpenDevice& device, const ProgramPlan& plan);

std::string binaryOf(const cl::Program& program, const DeviceInfo& device);

} // namespace clyde
