#pragma once

#include "simulator/compiler/compiled_kernel.h"

namespace clyde::sim {

/// Nothing for an instruction that is free on a GPU, or that is counted as an access.
std::optional<SourceWork> workOf(const llvm::Instruction& instruction);

} // namespace clyde::sim
