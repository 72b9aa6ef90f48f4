#include "profile/counting.h"

#include "plan/buffer_use.h"
#include "plan/launches.h"
#include "workflows/imitation.h"
#include <fmt/ranges.h>

namespace clyde {
namespace {

constexpr std::size_t mostCountedSteps = 12;
constexpr std::uint64_t mostLaunchesOfStep = 5;
constexpr std::uint64_t eventsInAll = 4'000'000;

/// Steps that launch one kernel over one range are taken to do the same.
struct AlikeSteps {
    std::size_t first = 0;
    std::uint64_t launches = 0;
    std::uint64_t timeNs = 0;
};

/// The slowest first.
std::vector<AlikeSteps> timedStepsOf(const Plan& plan, const RunResult& run)
{
    std::map<std::string, AlikeSteps> alike;
    for (std::size_t step = 0; step < plan.steps.size(); ++step) {
        const Result<Launch> launch = evaluateFirstLaunch(plan, step);
        if (!launch || !plan.steps[step].timed || run.steps[step].launches == 0)
            continue;
        std::string likeness = fmt::format("{} {} {} {}", plan.steps[step].kernel, launch->global, launch->local,
                                           variesWithCounters(plan.steps[step]) ? step + 1 : 0);
        for (const Argument& argument : launch->arguments)
            if (const auto* value = std::get_if<ValueArgument>(&argument);
                value != nullptr && plan.steps.size() <= mostCountedSteps)
                likeness += fmt::format("{}", value->bytes);
        AlikeSteps& steps = alike.try_emplace(likeness, AlikeSteps{step}).first->second;
        steps.launches += run.steps[step].launches;
        steps.timeNs += run.steps[step].totalNs;
    }
    std::vector<AlikeSteps> sorted;
    std::ranges::transform(alike, std::back_inserter(sorted), [](const auto& entry) { return entry.second; });
    std::ranges::stable_sort(sorted, std::greater(), &AlikeSteps::timeNs);
    return sorted;
}

/// The numbers of the launches to count, with their weights.
std::map<std::uint64_t, double> chooseLaunches(const Report& report, std::span<const AlikeSteps> all)
{
    const Plan& plan = *report.plan;
    const std::map<std::size_t, LaunchExtent> extents = findLaunchExtents(plan);
    std::map<std::uint64_t, double> chosen;
    for (const AlikeSteps& steps : all) {
        const LaunchExtent& extent = extents.at(steps.first);
        const std::uint64_t span = std::min(extent.last + 1, report.run->launchesDone) - extent.first;
        const bool varies = variesWithCounters(plan.steps[steps.first]) && !plan.hasVariables;
        const std::uint64_t count = varies ? std::min(steps.launches, mostLaunchesOfStep) : 1;
        for (std::uint64_t part = 0; part < count; ++part) {
            std::uint64_t number = extent.first + (varies ? (2 * part + 1) * span / (2 * count) : 0);
            while (positionOf(plan, number).step != steps.first)
                --number;
            chosen[number] += double(steps.launches) / double(count);
        }
    }
    return chosen;
}

} // namespace

double RunCounts::flops() const
{
    double total = 0;
    for (const CountedLaunch& launch : launches)
        for (const CountedWork& work : launch.counts.work)
            total += launch.weight * work.flops;
    return total;
}

double RunCounts::bytes() const
{
    double total = 0;
    for (const CountedLaunch& launch : launches)
        for (const CountedAccess& access : launch.counts.accesses)
            total += access.space == AddressSpace::Global ? launch.weight * access.bytes : 0;
    return total;
}

Outcome<RunCounts> countRun(Session& session, const Report& report, Timeout timeout)
{
    const std::vector<AlikeSteps> steps = timedStepsOf(*report.plan, *report.run);
    const std::map<std::uint64_t, double> chosen =
        chooseLaunches(report, std::span(steps).first(std::min(steps.size(), mostCountedSteps)));
    Imitation imitation = CLYDE_TRY(Imitation::of(session, report, timeout));
    RunCounts run{.isPartial = steps.size() > mostCountedSteps};
    for (const auto& entry : chosen) {
        CountedLaunch& counted = run.launches.emplace_back(CountedLaunch{.weight = entry.second});
        ExecuteRequest request = CLYDE_TRY(imitation.requestFor(entry.first, entry.first + 1, timeout));
        CLYDE_TRY(imitation.run(std::move(request), ProfileObservation{eventsInAll / chosen.size()}, timeout,
                                [&counted](const RunnerMessage& notice) {
                                    if (const auto* counts = std::get_if<LaunchCounts>(&notice))
                                        counted.counts = *counts;
                                }));
        run.isPartial |= counted.counts.isCut;
    }
    return run;
}

} // namespace clyde
