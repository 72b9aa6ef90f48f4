#include "workflows/check.h"

#include "base/text.h"
#include "base/units.h"
#include "engine/failure_report.h"
#include "plan/launches.h"
#include "workflows/drafting.h"
#include "workflows/local_sizes.h"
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
    if (fault.isHazard())
        diagnostic.severity = Severity::Warning;
    if (fault.place.line == 0)
        diagnostic.location = plan.steps[fault.step].location;
    if (fault.otherPlace.file == fault.place.file && fault.otherPlace.line != fault.place.line &&
        fault.kind == Fault::Kind::Race)
        diagnostic.message += fmt::format("; see line {}", fault.otherPlace.line);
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

void addWarning(Report& report, std::string message, std::string help, SourceLocation location = {})
{
    report.diagnostics.push_back(
        {Severity::Warning, Origin::Run, std::move(location), std::move(message), std::move(help)});
}

/// A program that the device builds is not at fault if the simulator cannot.
void blameSimulator(Session& session, const Request& request, Report& report)
{
    const Report onDevice = buildProgram(session, request);
    if (onDevice.status == Status::Invalid && onDevice.build)
        report = onDevice;
    if (onDevice.status != Status::Ok)
        return;
    report.status = Status::DriverError;
    for (Diagnostic& diagnostic : report.diagnostics) {
        if (diagnostic.severity != Severity::Error)
            continue;
        diagnostic.message = "the simulator cannot build this: " + diagnostic.message;
        diagnostic.help =
            fmt::format("It builds on {}, whose compiler accepts more than clang does.", onDevice.device->name);
        diagnostic.fixes.clear();
    }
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
    summary.faults = std::ranges::count(faults, Severity::Error, &Diagnostic::severity);
    summary.hazards = faults.size() - summary.faults;
    report.diagnostics.insert(report.diagnostics.begin() + beforeRun, faults.begin(), faults.end());
    if (finished && summary.faults > 0)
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
    if (isClean() && hazards > 0)
        return formatCount(hazards, "hazard") + " found, and no fault";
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
    const CheckSummary summary = preparation.plan() && settleLocalSizes(session, request, preparation)
                                     ? checkPlan(session, request, preparation, groups)
                                     : CheckSummary{.groups = groups};
    if (preparation.report().status == Status::BuildFailed)
        blameSimulator(session, request, preparation.report());
    addDraftDoubts(preparation.report());
    return {std::move(preparation.report()), summary};
}

std::optional<Define> suggestSmallerSize(const Plan& plan)
{
    const auto isFixed = [](const Array* array) { return array != nullptr && !array->stored.empty(); };
    if (std::ranges::any_of(plan.buffers, [&](const BufferPlan& buffer) { return isFixed(&buffer.contents); }) ||
        std::ranges::any_of(plan.checks,
                            [&](const CheckPlan& check) { return isFixed(std::get_if<Array>(&check.expected)); }))
        return std::nullopt;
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
