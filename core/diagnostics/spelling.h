#pragma once

#include "diagnostics/program_facts.h"

namespace clyde {

/// The name that an undeclared one is most likely a misspelling of: one of the user's that is in scope, or else a
/// built-in. What is called is compared with functions, and the rest with other names. `token` is one of `file`'s.
std::optional<std::string> suggestName(const Token& token, const IndexedFile& file, ProgramFacts& facts);

} // namespace clyde
