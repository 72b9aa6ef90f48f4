#pragma once

#include "simulator/compiler/value_map.h"

// The code for instructions that read or write memory.

namespace clyde::sim {

llvm::Value* translateLoad(Emitter& emit, ValueMap& values, const llvm::LoadInst& load);
void translateStore(Emitter& emit, ValueMap& values, const llvm::StoreInst& store);
/// For the copy or the fill of a struct or an array.
void translateBlockWrite(Emitter& emit, ValueMap& values, const llvm::MemIntrinsic& write);

} // namespace clyde::sim
