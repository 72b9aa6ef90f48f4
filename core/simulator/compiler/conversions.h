#pragma once

#include "simulator/compiler/emitter.h"
#include "simulator/machine/maths.h"

namespace clyde::sim {

/// Takes "_rte" or one of its kin off the start of `text`.
std::optional<Rounding> skipRounding(std::string_view& text);

/// `type` has the value's number of components.
llvm::Value* convertToFloating(Emitter& emit, llvm::Value* value, bool isSigned, llvm::Type* type,
                               Rounding rounding = Rounding::ToNearest);
/// Towards zero. A value out of range saturates and NaN gives 0, as on GPUs.
llvm::Value* convertToInteger(Emitter& emit, llvm::Value* real, llvm::Type* type, bool isSigned);
/// Between integers of any widths.
llvm::Value* saturate(Emitter& emit, llvm::Value* value, bool isSigned, llvm::Type* type, bool isTypeSigned);

} // namespace clyde::sim
