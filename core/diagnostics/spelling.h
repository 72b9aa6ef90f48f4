#pragma once

#include "diagnostics/program_facts.h"

namespace clyde {

/// The name that an undeclared one is most likely a misspelling of: one of the user's that is in scope, or else a
/// built-in. What is called is compared with functions, and the rest with other names. `name` starts where it was
/// written, and `use` the token of `file` whose scope counts; they differ if a macro holds the name.
std::optional<std::string> suggestName(Tokens name, const Token& use, const IndexedFile& file, ProgramFacts& facts);

/// The same where the source is not at hand.
std::optional<std::string> suggestBuiltinFunction(std::string_view name);

} // namespace clyde
