#pragma once

#include "language/unit.h"
#include "protocol/language_messages.h"

namespace clyde {

/// Every name that may stand where the word at `offset` of `file` does, sorted. The unit need not be parsed.
Result<std::vector<Symbol>> completionsAt(Unit& unit, const SourceFile& file, std::size_t offset);

/// The forms of the innermost call that is open at `offset` of `file`. The unit need not be parsed.
Result<SignatureHelp> signaturesAt(Unit& unit, const SourceFile& file, std::size_t offset);

} // namespace clyde
