#pragma once

#include "protocol/simulator_driver.h"

namespace clyde::sim {

std::unique_ptr<RunObserver> makeTracer(const ObservedRun& run, const TraceObservation& wanted);
std::unique_ptr<RunObserver> makeWriterSearch(const ObservedRun& run, const WriterObservation& wanted);
std::unique_ptr<RunObserver> makeSpendingCounter(const ObservedRun& run, const SpendingObservation& wanted);

} // namespace clyde::sim
