#pragma once

#include "tracing/observer.h"

namespace clyde {

/// The observer that looks for every kind of Fault.
std::unique_ptr<Observer> makeChecker(oclgrind::Context& context, const ObservedRun& run,
                                      const CheckObservation& check);

} // namespace clyde
