#pragma once

#include "simulator/compiler/value_map.h"

namespace clyde::sim {

/// Has the machine told when `source` makes a NaN or an infinity of operands that are none. Gives what stands for its
/// `result`, in which each new NaN is marked with its site.
llvm::Value* markNotFinite(Emitter& emit, ValueMap& values, const llvm::Instruction& source, llvm::Value* result);

} // namespace clyde::sim
