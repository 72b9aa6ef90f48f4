#include "simulator/machine/group_pool.h"
#include "simulator/recording/group_recorder.h"
#include "simulator/recording/observers.h"

namespace clyde::sim {
namespace {

/// Records one group, after those that it may depend on.
class Tracer : public LaunchObserver {
public:
    Tracer(const ObservedRun& run, const TraceObservation& wanted) : LaunchObserver(run), m_wanted(wanted) {}

    Instrumentation instrumentation() const override { return Instrumentation::Steps; }

    void carryOut(KernelLaunch& launch) override
    {
        const GroupTrace wanted{launch.range, launch.range.groupOf(m_wanted.item)};
        const std::uint64_t group = positionIn(launch.range.groupCounts(), wanted.group);
        const std::uint64_t before = launch.kernel.groupsShareMemory() ? group : 0;
        const auto send = [&](GroupTrace& trace) {
            trace.groupsRunBefore = before;
            run().notify(std::move(trace));
        };
        runGroups(launch, {.count = before + 1,
                           .groupAt = [&](std::uint64_t index) { return group - before + index; },
                           .isInOrder = true,
                           .makeObserver =
                               [&](Worker& worker) {
                                   auto recorder = std::make_unique<GroupRecorder>(*this, worker, group,
                                                                                   *wanted.itemOf(m_wanted.item), send);
                                   recorder->followValues();
                                   return recorder;
                               },
                           .progressed = [this](double part) { reportProgress(part); }});
    }

private:
    const TraceObservation& m_wanted;
};

} // namespace

std::unique_ptr<RunObserver> makeTracer(const ObservedRun& run, const TraceObservation& wanted)
{
    return std::make_unique<Tracer>(run, wanted);
}

} // namespace clyde::sim
