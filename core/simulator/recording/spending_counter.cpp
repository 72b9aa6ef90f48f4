#include "simulator/machine/group_pool.h"
#include "simulator/recording/group_recorder.h"
#include "simulator/recording/observers.h"

namespace clyde::sim {
namespace {

/// Records every group of each launch that a budget covers, and keeps only who spent most.
class SpendingCounter : public LaunchObserver {
public:
    SpendingCounter(const ObservedRun& run, const SpendingObservation& wanted)
        : LaunchObserver(run), m_budgets(wanted.budgets), m_found{std::vector<Spender>(m_budgets.size())}
    {
    }

    Instrumentation instrumentation() const override
    {
        const bool isCovered =
            std::ranges::any_of(m_budgets, [this](const CountedBudget& budget) { return covers(budget); });
        return isCovered ? Instrumentation::Steps : Instrumentation::Addresses;
    }

    void carryOut(KernelLaunch& launch) override
    {
        GroupJob job{.isInOrder = true, .progressed = [this](double part) { reportProgress(part); }};
        if (instrumentation() == Instrumentation::Steps)
            job.makeObserver = [this](Worker& worker) {
                return std::make_unique<GroupRecorder>(*this, worker, 0, 0,
                                                       [this](GroupTrace& trace) { count(trace); });
            };
        runGroups(launch, job);
    }

    void finish() override { run().notify(m_found); }

private:
    bool covers(const CountedBudget& budget) const { return budget.coversStep[expected().position.step]; }

    void count(const GroupTrace& trace)
    {
        if (trace.isCut())
            refuse(Status::TimedOut, {fmt::format("a work-group of kernel '{}' does more than the tracer can count",
                                                  trace.launch.kernel)});
        for (std::size_t index = 0; index < m_budgets.size(); ++index)
            if (covers(m_budgets[index]))
                keepGreatestSpender(m_found.spenders[index], m_budgets[index], trace);
    }

    const std::vector<CountedBudget>& m_budgets;
    FoundSpenders m_found;
};

} // namespace

std::unique_ptr<RunObserver> makeSpendingCounter(const ObservedRun& run, const SpendingObservation& wanted)
{
    return std::make_unique<SpendingCounter>(run, wanted);
}

} // namespace clyde::sim
