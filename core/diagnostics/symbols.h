#pragma once

#include "diagnostics/diagnostic.h"
#include "diagnostics/program_facts.h"

namespace clyde {

/// The name that a compiler's message says is not declared, in any vendor's words; or "".
std::string undeclaredNameIn(std::string_view message);
/// The function that a linker's message says is not defined, as the user wrote its name; or "".
std::string undefinedSymbolIn(std::string_view message);

/// Marks a message from a linker or a back end, which has no line, at the function or array that it is about.
void locateBySymbol(Diagnostic& diagnostic, ProgramFacts& facts);

} // namespace clyde
