#pragma once

#include "simulator/compiler/call_graph.h"
#include "simulator/compiler/value_map.h"

namespace clyde::sim {

/// Writes a nameless function for each that the kernel reaches, and returns the kernel's. Each takes the WorkItem and
/// its GroupShape before its own parameters. They refer to nothing outside, and reach memory only through requests.
llvm::Function* translateFunctions(Emitter& emit, const KernelReach& reach, const ProgramVariables& variables);

} // namespace clyde::sim
