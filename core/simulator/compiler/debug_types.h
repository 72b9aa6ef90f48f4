#pragma once

#include "data/element_type.h"

#include <llvm/IR/DebugInfoMetadata.h>

namespace clyde::sim {

/// A type of the debug information as a nameless field. Nothing for void, images, samplers and events.
std::optional<Field> layoutOf(const llvm::DIType* type);

/// What a pointer type points at.
const llvm::DIType* pointeeOf(const llvm::DIType* type);

} // namespace clyde::sim
