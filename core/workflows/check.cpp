#include "workflows/check.h"

#include "base/text.h"
#include "base/units.h"
#include "engine/failure_report.h"
#include "plan/launches.h"
#include "workflows/drafting.h"
#include "workflows/findings.h"
#include "workflows/local_sizes.h"
#include "workflows/quick_check.h"
#include "workflows/run_plan.h"

#include <bit>

namespace clyde {
namespace {

/// Watching numbers would slow every check, so it is a second run, for results that have a NaN or an infinity.
std::size_t explainNumbers(Session& session, Report& report)
{
    if (std::ranges::none_of(report.run->buffers,
                             [](const BufferResult& buffer) { return buffer.firstNotFinite.has_value(); }))
        return 0;
    QuickCheck check = checkRun(session, report, budgetAfterRun);
    std::erase_if(check.found.faults, [](const Fault& fault) { return fault.kind != Fault::Kind::NotFinite; });
    const Diagnostics findings = describeFound(check.found, *report.plan, check.isComplete());
    report.diagnostics.insert(report.diagnostics.end(), findings.begin(), findings.end());
    return findings.size();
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
    const auto beforeRun = std::ssize(report.diagnostics);
    FoundFaults found;
    const bool finished =
        runPlan(session, request, preparation, CheckObservation{summary.groups}, [&found](const RunnerMessage& notice) {
            if (const auto* faults = std::get_if<FoundFaults>(&notice))
                found = *faults;
        }).has_value();
    const Plan& plan = *report.plan;
    summary.isComplete = finished && !summary.groups && report.run->launchesDone == launchCount(plan.sequence);

    const Diagnostics faults = describeFound(found, plan, summary.isComplete);
    summary.faults = std::ranges::count(faults, Severity::Error, &Diagnostic::severity);
    summary.hazards = std::ranges::count(faults, Severity::Warning, &Diagnostic::severity);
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
    CheckSummary summary = preparation.plan() && settleLocalSizes(session, request, preparation)
                               ? checkPlan(session, request, preparation, groups)
                               : CheckSummary{.groups = groups};
    if (preparation.report().status == Status::BuildFailed)
        blameSimulator(session, request, preparation.report());
    if (summary.isComplete)
        summary.hazards += explainNumbers(session, preparation.report());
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
