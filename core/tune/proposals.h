#pragma once

#include "diagnostics/diagnostic.h"
#include "source/program_source.h"
#include "tune/space.h"

namespace clyde {

/// A note for each whole-number define that sizes a local array, and that `space` does not vary.
Diagnostics proposeTileDefines(const ProgramSource& program, const Space& space);

} // namespace clyde
