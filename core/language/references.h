#pragma once

#include "language/unit.h"
#include "protocol/language_messages.h"

#include <span>

namespace clyde {

/// For the word at `offset` of `file`, which `focus` reads. All units are parsed. In lines that the preprocessor
/// skips, the same word counts wherever the name would be in scope.
References referencesAt(std::span<const Unit> units, const Unit& focus, const SourceFile& file, std::size_t offset);

} // namespace clyde
