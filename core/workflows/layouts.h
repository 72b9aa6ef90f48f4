#pragma once

#include "engine/session.h"
#include "plan/planner.h"

namespace clyde {

/// How the device lays out the program's own types: read with libclang, and confirmed by building a probe with
/// the device's compiler. Launches nothing. Answers are remembered, and an empty list costs nothing.
Result<TypeTable> findLayouts(Session& session, const BuiltProgram& program, const std::vector<std::string>& names,
                              Timeout timeout = {});

/// As findLayouts(), leaving out each type that it would refuse.
TypeTable findUsableLayouts(Session& session, const BuiltProgram& program, const std::vector<std::string>& names,
                            Timeout timeout = {});

} // namespace clyde
