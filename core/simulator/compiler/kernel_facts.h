#pragma once

#include "simulator/compiler/emitter.h"

#include <llvm/Analysis/LoopInfo.h>

namespace clyde::sim {

/// The allocation that each pointer argument points to.
using ArgumentAllocations = llvm::DenseMap<const llvm::Value*, std::uint32_t>;

/// Works out, from a kernel with all its calls inlined, what it may do to each allocation, which of its atomics take
/// locks, and how its work-items may depend on each other.
void findKernelFacts(Emitter& emit, llvm::Function& entry, const llvm::LoopInfo& loops,
                     const ArgumentAllocations& arguments);

} // namespace clyde::sim
