#pragma once

#include "diagnostics/diagnostic.h"
#include "diagnostics/program_facts.h"

namespace clyde {

/// Adds the include and macro steps that the compiler left out, and the text that the macro expands to.
void completeSteps(Diagnostic& diagnostic, ProgramFacts& facts);

} // namespace clyde
