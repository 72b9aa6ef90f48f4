#pragma once

#include "diagnostics/diagnostic.h"
#include "diagnostics/program_facts.h"

namespace clyde {

/// Moves each diagnostic that follows from an earlier one into that one's children. Those that repeat their cause
/// add their edits to its fix.
Diagnostics foldFollowOns(Diagnostics diagnostics, ProgramFacts& facts);

} // namespace clyde
