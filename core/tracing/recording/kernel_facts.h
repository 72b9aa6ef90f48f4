#pragma once

// What a kernel's code could do on any input. Where that is unclear, the answer is yes.

#include "tracing/oclgrind.h"

namespace clyde {

struct PointerUse {
    bool mayRead = false;
    bool mayWrite = false;
};

PointerUse findPointerUse(const llvm::Argument& parameter);

/// Whether the kernel, or a function that it calls, has an atomic or a volatile read of global memory.
bool groupsMayCommunicate(const llvm::Function& kernel);

} // namespace clyde
