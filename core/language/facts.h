#pragma once

#include "diagnostics/compiler.h"
#include "language/unit.h"

#include <span>

namespace clyde {

/// Reads the trees of parsed units, which are linked into one program.
CompilerFacts factsOf(std::span<const Unit> units, std::span<const SourceLocation> places);

} // namespace clyde
