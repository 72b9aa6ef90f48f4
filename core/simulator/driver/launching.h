#pragma once

#include "simulator/compiler/program.h"
#include "simulator/driver/memory_objects.h"

namespace clyde::sim {

/// What clSetKernelArg was given for one parameter.
struct GivenArgument {
    std::vector<std::byte> value; ///< empty for memory
    std::uint64_t localSize = 0;
    const _cl_mem* memory = nullptr;
};

/// Runs a kernel, for the LaunchObserver if there is one. Returns when its code began to run, or nothing if it cannot.
std::optional<cl_ulong> launchKernel(Program& program, const llvm::Function& source,
                                     std::vector<GivenArgument>& arguments, TracedLaunch range);

} // namespace clyde::sim
