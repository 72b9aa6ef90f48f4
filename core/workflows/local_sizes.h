#pragma once

#include "workflows/preparation.h"

namespace clyde {

/// False only where the local size cannot change what a kernel computes.
bool dependsOnGroups(const ProgramSource& program, const std::string& kernel);

/// Where a kernel depends on its work-groups and a step leaves their size open, asks the device's driver what it
/// chooses. Puts that into the prepared plan, so that the device and the simulator use the same, and says so in a note.
Preparation::Step<> settleLocalSizes(Session& session, const Request& request, Preparation& preparation);

} // namespace clyde
