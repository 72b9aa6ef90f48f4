#pragma once

#include "device/device_info.h"
#include "plan/program_plan.h"

namespace clyde {

/// Fails for a program that could run code on this machine just by being built for `device`.
Result<> checkSafeToOpen(const ProgramPlan& program, const DeviceInfo& device);

} // namespace clyde
