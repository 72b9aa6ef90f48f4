#pragma once

#include "diagnostics/builtins.h"
#include "diagnostics/compiler.h"

namespace clyde {

/// Sentences on whether the device meets `needs`, the option that it would take, and whether the simulator does.
std::string describeAvailability(const Needs& needs, const Compiler& compiler);

/// Why a compiler may not know a built-in, and what to do about it.
std::string explainMissingBuiltin(std::string_view name, const Builtin& builtin, const Compiler& compiler);

} // namespace clyde
