#pragma once

#include "simulator/compiler/emitter.h"

// The code for instructions that only compute. It gives a value for any operands, and never traps.

namespace clyde::sim {

/// `operands` stand for its own. It keeps the marks of signed arithmetic, for checkIndexOverflow().
llvm::Value* translateArithmetic(Emitter& emit, const llvm::Instruction& instruction,
                                 std::vector<llvm::Value*> operands);
/// For what clang makes of a `__builtin_` function.
llvm::Value* translateIntrinsic(Emitter& emit, const llvm::IntrinsicInst& call, std::vector<llvm::Value*> arguments);

/// Ends the work-item, which has got where the program says that none can.
void emitUnreachable(Emitter& emit);

} // namespace clyde::sim
