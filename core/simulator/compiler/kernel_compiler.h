#pragma once

#include "simulator/compiler/program_variables.h"

namespace clyde::sim {

using KernelOrError = tl::expected<std::unique_ptr<CompiledKernel>, CodeError>;

/// Makes machine code of one kernel, with the checks that `variant` asks for built in. A parameter that is a pointer,
/// an image or a struct gets an allocation, and its ArgumentSlot has to hold an Address.
KernelOrError compileKernel(const llvm::Function& source, const ProgramVariables& variables,
                            const KernelVariant& variant, std::uint32_t subGroupSize);

} // namespace clyde::sim
