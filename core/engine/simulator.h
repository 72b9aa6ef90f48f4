#pragma once

#include "plan/device_info.h"

#include <QProcessEnvironment>

namespace clyde {

/// Says what to install unless both Oclgrind and Clyde's plugin for it are there.
Result<> requireSimulator();

std::string simulatorLibrary();

/// Replaces Oclgrind's settings with those that observing needs.
void addSimulatorSettings(QProcessEnvironment& environment);

/// The simulator with the limits of `device`, so that an experiment means the same on both.
DeviceInfo withLimitsOf(const DeviceInfo& device, const DeviceInfo& simulator);

} // namespace clyde
