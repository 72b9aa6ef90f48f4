#pragma once

#include "diagnostics/analyses.h"

namespace clyde {

// The catalogue's analyses for code that comes from another compiler, language or medium.

/// A character that looks like a plain one, or like nothing. Captures <character>.
bool findsOddCharacter(Suspect& suspect, ProgramFacts& facts);
/// <name> is in the table of built-ins. Captures <advice>.
bool namesBuiltin(Suspect& suspect, ProgramFacts& facts);
/// <name> has a vendor's prefix. Captures <vendor>.
bool namesVendorsFunction(Suspect& suspect, ProgramFacts& facts);
/// The parameter that a compiler's note marks is written as an array. Captures it as a <pointer>.
bool findsArrayParameter(Suspect& suspect, ProgramFacts& facts);
/// The types that were <passed> are half, and float or double.
bool mixesHalfWithWider(Suspect& suspect, ProgramFacts& facts);
/// A vector whose name is a scalar's in NumPy stands for a scalar. Captures <type>, <vector> and the <other> type.
bool findsNumPyType(Suspect& suspect, ProgramFacts& facts);

} // namespace clyde
