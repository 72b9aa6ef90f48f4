#include "workflows/check.h"

#include "base/units.h"
#include "engine/failure_report.h"
#include "plan/launches.h"
#include "workflows/run_plan.h"

#include <bit>

namespace clyde {
namespace {

/// A read that races with a write often comes first on the simulator, and so finds nothing written yet.
bool followsFromRace(const Fault& fault, const std::vector<Fault>& all)
{
    const auto isHere = [&fault](const SourceLocation& place) {
        return place.file == fault.place.file && place.line == fault.place.line;
    };
    return fault.kind == Fault::Kind::Uninitialised && std::ranges::any_of(all, [&](const Fault& race) {
               return race.kind == Fault::Kind::Race && race.object == fault.object && isHere(race.place) &&
                      race.otherPlace != race.place;
           });
}

Diagnostic describeFault(const Fault& fault, const Plan& plan, bool isComplete)
{
    Diagnostic diagnostic = toDiagnostic({fault.message, fault.place, fault.help}, Origin::Run);
    if (fault.place.line == 0)
        diagnostic.location = plan.steps[fault.step].location;
    if (fault.count > 1)
        diagnostic.message += fmt::format(" ({}{} times{}{})", isComplete ? "" : "at least ", formatCount(fault.count),
                                          fault.extent.empty() ? "" : ", from ", fault.extent);
    if (launchCount(plan.sequence) > 1)
        diagnostic.help += fmt::format(" Seen in {}{}.", describeStep(plan, fault.step),
                                       fault.iteration > 0 ? fmt::format(", iteration {}", fault.iteration) : "");
    if (fault.otherPlace.line != 0 && fault.otherPlace != fault.place)
        diagnostic.children.push_back(toDiagnostic({fault.otherMessage, fault.otherPlace}, Origin::Run));
    return diagnostic;
}

Diagnostics describeFound(FoundFaults found, const Plan& plan, bool isComplete)
{
    // Within a step, the kinds stand in the order in which one tends to cause another.
    std::ranges::stable_sort(found.faults, {}, [](const Fault& fault) {
        return std::tie(fault.step, fault.kind, fault.place.file, fault.place.line);
    });
    Diagnostics diagnostics;
    for (const Fault& fault : found.faults)
        if (!followsFromRace(fault, found.faults))
            diagnostics.push_back(describeFault(fault, plan, isComplete));
    return diagnostics;
}

void addWarning(Report& report, std::string message, std::string help)
{
    report.diagnostics.push_back({Severity::Warning, Origin::Run, {}, std::move(message), std::move(help)});
}

} // namespace

CheckSummary checkPlan(Session& session, const Request& request, Preparation& preparation,
                       std::optional<std::uint64_t> groups)
{
    CheckSummary summary{.hasBegun = true, .groups = groups};
    Report& report = preparation.report();
    const Plan& plan = *report.plan;
    const auto beforeRun = std::ssize(report.diagnostics);
    FoundFaults found;
    const bool finished =
        runPlan(session, request, preparation, CheckObservation{summary.groups}, [&found](const RunnerMessage& notice) {
            if (const auto* faults = std::get_if<FoundFaults>(&notice))
                found = *faults;
        }).has_value();
    summary.isComplete = finished && !summary.groups && report.run->launchesDone == launchCount(plan.sequence);

    const Diagnostics faults = describeFound(found, plan, summary.isComplete);
    summary.faults = faults.size();
    report.diagnostics.insert(report.diagnostics.begin() + beforeRun, faults.begin(), faults.end());
    if (finished && !faults.empty())
        report.status = Status::FaultsFound;
    // The simulator shows the very access that planning could only foresee.
    if (std::ranges::count(found.faults, Fault::Kind::Bounds, &Fault::kind) > 0)
        std::erase_if(report.diagnostics, [](const Diagnostic& diagnostic) {
            return diagnostic.origin == Origin::Experiment && diagnostic.severity == Severity::Error;
        });

    if (found.hasMore)
        addWarning(report, "there are more faults than these", "Cure these, and check again.");
    if (finished && !summary.isComplete)
        addWarning(report, "this check ran only a part of the experiment",
                   summary.groups ? "Faults in other work-groups go unseen, as do reads of uninitialized buffers, and "
                                    "values are not checked."
                                  : "Faults in later launches go unseen.");
    return summary;
}

std::string CheckSummary::verdict() const
{
    if (isComplete)
        return faults == 0 ? "No faults found" : formatCount(faults, "fault") + " found";
    const std::string part = groups
                                 ? fmt::format("in a sample of {} of each launch", formatCount(*groups, "work-group"))
                                 : "before the check was cut short";
    return faults == 0 ? "Incomplete: nothing seen " + part
                       : fmt::format("Incomplete: {} found {}", formatCount(faults, "fault"), part);
}

CheckReport checkExperiment(Session& session, const Request& request, std::optional<std::uint64_t> groups)
{
    Preparation preparation(session, request, Preparation::Target::Simulator);
    const CheckSummary summary =
        preparation.plan() ? checkPlan(session, request, preparation, groups) : CheckSummary{.groups = groups};
    return {std::move(preparation.report()), summary};
}

std::optional<Define> suggestSmallerSize(const Plan& plan)
{
    std::optional<Define> smaller;
    double largest = 0;
    for (const KernelStep& step : plan.steps) {
        for (const Expression& size : step.global) {
            for (const std::string& name : size.names()) {
                const auto param = plan.params.find(name);
                if (param == plan.params.end() || param->second.toDouble() <= largest)
                    continue;
                largest = param->second.toDouble();
                // A power of two that is not too small still divides by most local sizes.
                const bool isLine = step.global.size() == 1;
                const auto value = std::bit_floor(std::uint64_t(std::min(largest, 1e18) / (isLine ? 16 : 4)));
                smaller =
                    value >= (isLine ? 256 : 32) ? std::optional(Define{name, std::to_string(value)}) : std::nullopt;
            }
        }
    }
    return smaller;
}

} // namespace clyde
