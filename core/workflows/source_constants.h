#pragma once

#include "engine/session.h"
#include "plan/planner.h"

namespace clyde {

/// The values of the names that `experiment` uses and leaves to the source, as far as they are constant numbers there.
/// Clang works them out, under the macros of the device's own compiler. With no such name, nobody is asked.
Outcome<Scope> findSourceConstants(Session& session, const Experiment& experiment, const BuiltProgram& program,
                                   Timeout timeout);

} // namespace clyde
