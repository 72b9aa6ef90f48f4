#pragma once

#include "engine/session.h"

namespace clyde {

/// Adds the headers that clang finds `#include MACRO` to mean, and notes their names in `computedIncludes`. Clang is
/// not started for a program with no such include. If it fails, the driver is left to say what is missing.
Result<> resolveComputedIncludes(Session& session, ProgramPlan& program, const DeviceInfo& device,
                                 const TextOverlay& overlay);

} // namespace clyde
