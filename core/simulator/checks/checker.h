#pragma once

#include "protocol/simulator_driver.h"

namespace clyde::sim {

/// The observer that looks for faults. For a request with no observation, a stray access ends the run.
std::unique_ptr<RunObserver> makeChecker(const ObservedRun& run, const CheckObservation& wanted);

} // namespace clyde::sim
