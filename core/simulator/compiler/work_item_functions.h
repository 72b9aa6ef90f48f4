#pragma once

#include "simulator/compiler/emitter.h"

// The running work-item's place in its group, as 32-bit integers.

namespace clyde::sim {

llvm::Value* localLinearId(Emitter& emit);
llvm::Value* subGroupLocalId(Emitter& emit);
llvm::Value* subGroupSize(Emitter& emit);
llvm::Value* maxSubGroupSize(Emitter& emit);
/// This one has 64.
llvm::Value* localSizeAlong(Emitter& emit, unsigned axis);

} // namespace clyde::sim
