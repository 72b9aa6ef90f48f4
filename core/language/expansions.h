#pragma once

#include "diagnostics/compiler.h"
#include "language/unit.h"

#include <span>

namespace clyde {

/// What the program's own macros become at those of `places` that lie in a use of one. That takes a second parse.
std::vector<MacroFacts> expandMacrosAt(const Unit& unit, std::span<const SourceLocation> places);

} // namespace clyde
