// What Oclgrind and the runner look up in this library.

#include "base/overloaded.h"
#include "tracing/checks/checker.h"
#include "tracing/internals.h"
#include "tracing/recording/observers.h"

namespace {

oclgrind::Context* theContext = nullptr; // the runner makes only one

std::unique_ptr<clyde::RunObserver> observeRun(const clyde::ObservedRun& run)
{
    using namespace clyde;
    using Made = std::unique_ptr<RunObserver>;
    const auto make = Overloaded{
        [&run](const CheckObservation& check) -> Made { return makeChecker(*theContext, run, check); },
        [&run](const TraceObservation& wanted) -> Made { return makeGroupRecorder(*theContext, run, wanted); },
        [&run](const WriterObservation& wanted) -> Made { return makeWriterSearch(*theContext, run, wanted); },
    };
    return std::visit(make, *run.request.observation);
}

} // namespace

#pragma GCC visibility push(default)
extern "C" {

void initializePlugins(oclgrind::Context* context)
{
    theContext = context;
    clyde::removeBuiltinPlugins(*context);
}

extern const clyde::ObserveRun clydeObserveRun = observeRun;
}
#pragma GCC visibility pop
