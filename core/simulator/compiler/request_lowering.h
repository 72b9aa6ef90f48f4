#pragma once

#include "simulator/compiler/emitter.h"

#include <llvm/Analysis/LoopInfo.h>

namespace clyde::sim {

/// Replaces every marker with real code. This outdates `loops`.
void lowerRequests(Emitter& emit, llvm::Function& entry, const llvm::LoopInfo& loops);

} // namespace clyde::sim
