#pragma once

#include "language/unit.h"
#include "protocol/language_messages.h"

namespace clyde {

/// What clang says of a parsed unit, with its notes and fix-its.
Diagnostics diagnosticsOf(const Unit& unit);

/// Each time that a parsed unit reads a header, in order.
std::vector<InclusionFacts> inclusionsOf(const Unit& unit);

/// The lines that the preprocessor skips every time that any of these parsed units reads their file.
std::vector<LineRange> inactiveLinesOf(std::span<const Unit> units);

} // namespace clyde
