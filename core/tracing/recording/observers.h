#pragma once

#include "tracing/observer.h"

namespace clyde {

std::unique_ptr<Observer> makeGroupRecorder(oclgrind::Context& context, const ObservedRun& run,
                                            const TraceObservation& wanted);

std::unique_ptr<Observer> makeWriterSearch(oclgrind::Context& context, const ObservedRun& run,
                                           const WriterObservation& wanted);

} // namespace clyde
