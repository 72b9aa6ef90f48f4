#pragma once

#include "diagnostics/diagnostic.h"
#include "diagnostics/program_facts.h"

namespace clyde {

/// If `diagnostic` says that no overload fits a call, or that several do, adds what was passed and the nearest
/// overload to its message, and marks the compiler's candidates as noise.
void summariseOverloads(Diagnostic& diagnostic, ProgramFacts& facts);

} // namespace clyde
