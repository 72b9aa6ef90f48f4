#pragma once

#include "engine/session.h"

namespace clyde {

/// Asks the compiler of `device` about the macros that the program's conditions test and do not get from the program
/// itself. Gives the ProgramPlan::simulatorOptions that make the simulator take the same branches.
Outcome<std::vector<std::string>> findDeviceMacros(Session& session, const DeviceInfo& device,
                                                   const ProgramSource& program, Timeout timeout);

} // namespace clyde
