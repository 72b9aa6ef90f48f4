#pragma once

#include "diagnostics/diagnostic.h"
#include "diagnostics/program_facts.h"

namespace clyde {

/// Gives `diagnostic` the help and fixes of the first entry of the catalogue that fits it.
/// Entries that have to search the whole program are tried only if `searches`.
void recogniseMistake(Diagnostic& diagnostic, ProgramFacts& facts, bool searches);

} // namespace clyde
