#pragma once

#include "diagnostics/missing_defines.h"
#include "engine/session.h"
#include "protocol/clang_program.h"

namespace clyde {

/// Where `diagnostics` come of missing defines, replaces those with one error that lists them all, and gives that list.
/// One missing name hides others, so clang reads the program again with stand-ins.
std::vector<MissingDefine> gatherMissingDefines(Session& session, Diagnostics& diagnostics, ProgramPlan program,
                                                const DeviceInfo& device);

} // namespace clyde
