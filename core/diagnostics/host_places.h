#pragma once

#include "diagnostics/diagnostic.h"
#include "source/program_source.h"

namespace clyde {

/// Makes diagnostics about the text that a compiler read true of the files as written, where that text stands in a
/// host's strings. Fixes get the strings' escapes, or are dropped. A note tells of each string that was left out.
Diagnostics placeInHostFiles(Diagnostics diagnostics, const ProgramSource& program);

} // namespace clyde
