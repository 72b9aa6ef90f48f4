#pragma once

#include "simulator/compiler/emitter.h"

namespace clyde::sim {

/// Has each index of a buffer that is made of products of ints worked out in 64 bits too, and compared.
void checkIndexOverflow(Emitter& emit, llvm::Function& entry);

} // namespace clyde::sim
