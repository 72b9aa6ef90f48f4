#pragma once

#include "protocol/simulator_plugin.h"
#include "tracing/oclgrind.h"

namespace clyde {

/// The user's file, line and character column of an instruction; empty if it has none. Reads the whole text of that
/// file, so keep the answer.
SourceLocation placeOf(const llvm::Instruction& instruction, const ObservedRun& run);

/// The user's file and line of a line that debug information gives within `scope`, which lies in `module`.
SourceLocation placeOf(const llvm::DILocalScope& scope, unsigned line, const llvm::Module& module,
                       const ObservedRun& run);

} // namespace clyde
