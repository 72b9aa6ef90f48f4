#pragma once

#include "simulator/compiler/emitter.h"

namespace clyde::sim {

/// For a kernel with all its calls inlined, fills in CompiledKernel::blocks and CompiledKernel::arraysInMemory, and
/// gives each block its probe. It leaves out the work that a GPU's compiler would fold or hoist.
void findCosts(Emitter& emit, llvm::Function& entry);

} // namespace clyde::sim
