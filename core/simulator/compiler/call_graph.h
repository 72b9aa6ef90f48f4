#pragma once

#include "simulator/compiler/compiled_kernel.h"

#include <llvm/ADT/SetVector.h>

namespace clyde::sim {

/// All that a kernel can reach.
struct KernelReach {
    llvm::SetVector<const llvm::Function*> functions; ///< the kernel first; with those that are only declared
    llvm::SetVector<const llvm::GlobalVariable*> variables;
    std::optional<CodeError> error; ///< recursion, or more code than the simulator takes
};

KernelReach findReach(const llvm::Function& kernel);

/// "fma" for a function whose symbol is "_Z3fmafff".
std::string plainNameOf(const llvm::Function& function);

} // namespace clyde::sim
