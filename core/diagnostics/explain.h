#pragma once

#include "diagnostics/compiler.h"

namespace clyde {

/// Gives a compiler's diagnostics help and fixes, sums up overload candidates, and folds follow-on errors under
/// their cause. They come in the compiler's order, located in `program`'s files, with notes as children.
Diagnostics explainDiagnostics(Diagnostics diagnostics, const ProgramSource& program, const Compiler& compiler);

/// Joins two explained lists about the same text. What both report appears once, in the driver's words, with
/// clang's range, notes and fixes. If the driver reports no error, clang's errors become warnings.
Diagnostics mergeDiagnostics(Diagnostics driver, Diagnostics clang);

} // namespace clyde
