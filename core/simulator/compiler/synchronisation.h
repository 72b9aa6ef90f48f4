#pragma once

#include "simulator/compiler/emitter.h"

namespace clyde::sim {

/// The code for an instruction that clang's own atomic built-ins give. `operands` stand for its own.
llvm::Value* lowerAtomicInstruction(Emitter& emit, const llvm::Instruction& instruction,
                                    llvm::ArrayRef<llvm::Value*> operands);

void emitBarrier(Emitter& emit, Site& site, Meeting meeting, llvm::Value* fences);

} // namespace clyde::sim
