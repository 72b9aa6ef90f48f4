#pragma once

#include "protocol/simulator_driver.h"

namespace clyde::sim {

/// The observer that counts what a sample of a launch's work-groups would ask of a GPU.
std::unique_ptr<RunObserver> makeProfiler(const ObservedRun& run, const ProfileObservation& wanted);

} // namespace clyde::sim
