#include "tracing/checks/checker.h"

namespace clyde {
namespace {

class Checker : public Observer {
public:
    using Observer::Observer;

    void finish() override {}
};

} // namespace

std::unique_ptr<Observer> makeChecker(oclgrind::Context& context, const ObservedRun& run,
                                      const CheckObservation& /*check*/)
{
    return std::make_unique<Checker>(context, run);
}

} // namespace clyde
