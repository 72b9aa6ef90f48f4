#include "workflows/findings.h"

#include "base/text.h"
#include "base/units.h"
#include "engine/failure_report.h"
#include "plan/launches.h"

namespace clyde {
namespace {

Diagnostic describeOverrun(const Plan& plan, const Overrun& overrun)
{
    const BufferPlan& buffer = plan.buffers[overrun.buffer];
    const std::string elements = overrun.first == overrun.last
                                     ? fmt::format("element {}", overrun.first)
                                     : fmt::format("elements {}..{}", overrun.first, overrun.last);
    const bool isBefore = overrun.last < 0;
    const std::string message = fmt::format(
        "{} wrote {} of '{}': {}{}, but '{}' has {}", overrun.step ? describeStep(plan, *overrun.step) : "a kernel",
        isBefore ? "before the start" : "past the end", buffer.name, elements,
        overrun.fillsZone ? " and perhaps beyond" : "", buffer.name, formatCount(buffer.contents.count(), "element"));
    const char* help = isBefore ? "An index went below zero. A stencil that looks at i - 1 needs a test for the edge."
                                : "If the global size is rounded up, the kernel needs a guard such as "
                                  "'if (i < count)'. Otherwise check the index, and the buffer's shape.";
    return toDiagnostic({message, overrun.step ? plan.steps[*overrun.step].location : buffer.location, help},
                        Origin::Run);
}

Error describeSpoiledInput(const Plan& plan, const CheckPlan& check, const std::string& subject,
                           const SpoiledInput& input)
{
    const std::string& name = plan.buffers[input.buffer].name;
    return {
        fmt::format("check of '{}' proves nothing: {} changed '{}' before {}", subject, describeStep(plan, input.step),
                    name,
                    input.reader ? fmt::format("the reference, {}, read it", describeStep(plan, *input.reader))
                                 : "the check compared with it"),
        check.location,
        fmt::format(
            "Keep the kernel from writing '{0}', or {1}. If that is meant, add may_change = [\"{0}\"] to the check.",
            name, input.reader ? "put the reference step first, or give it a copy" : "compare with a copy")};
}

Error describeColumnOfNan(const CheckPlan& check, const std::string& subject, const std::string& column)
{
    const std::string part = column.empty() || column == check.field ? "" : fmt::format(" of '{}'", column);
    if (!check.otherRun.empty())
        return {
            fmt::format("comparing '{}' proves nothing: every value{} from {} is NaN", subject, part, check.otherRun),
            check.location, "Give the kernel inputs for which it has an answer."};
    return {fmt::format("check of '{}' proves nothing: every expected value{} is NaN", subject, part), check.location,
            "Give the formula or the reference inputs for which it has an answer. If NaN is the right result, write it "
            "in 'values' or a 'file'."};
}

/// A sentence on a tolerance that the user did not choose, where it may be the reason for a failure.
std::string adviseOnTolerance(const BufferPlan& buffer, const CheckPlan& check, const CheckResult& result)
{
    const Mismatch& first = result.comparison.first.front();
    const Scalar scalar = columnsOf(buffer.contents.type)[first.column].scalar;
    if (!check.otherRun.empty())
        return fmt::format("If that is only rounding, give '{}' a check with a wider 'abs' or 'rel'. If it is scratch "
                           "space, or is meant to differ, give it compare = false.",
                           buffer.name);
    if (result.wasUntouched)
        return fmt::format("'{}' still holds what it held before the run.", buffer.name);
    constexpr double largestRounding = 1e-3;
    if (check.tolerance || !isFloating(scalar) || result.comparison.largestError == 0 ||
        result.comparison.largestError > largestRounding)
        return {};
    return fmt::format(
        "For such values the default is abs = {:.2g} and rel = {:g}; if this is only rounding, give wider ones.",
        result.tolerance.absoluteFor(scalar, first.column), result.tolerance.relative);
}

Error describeMismatches(const BufferPlan& buffer, const CheckPlan& check, const std::string& subject,
                         const CheckResult& result)
{
    const Comparison& comparison = result.comparison;
    const std::vector<Column> columns = columnsOf(buffer.contents.type);
    const auto describe = [&](const Mismatch& mismatch) {
        const Scalar scalar = columns[mismatch.column].scalar;
        return fmt::format("{} is {}, {} {}",
                           describeCell(buffer.name, buffer.contents, mismatch.index, mismatch.column),
                           formatScalar(scalar, mismatch.actual), check.otherRun.empty() ? "expected" : "against",
                           isFloating(scalar) ? formatScalar(scalar, mismatch.expected) : mismatch.expected.toString());
    };
    Error error{fmt::format("{} {} of {}: {}",
                            check.otherRun.empty()
                                ? fmt::format("check of '{}' failed for", subject)
                                : fmt::format("'{}' differs from that of {} in", subject, check.otherRun),
                            formatCount(comparison.mismatchedElements), formatCount(buffer.contents.count(), "element"),
                            describe(comparison.first.front())),
                check.location};
    constexpr std::size_t mostListed = 4;
    for (std::size_t i = 1; i < std::min(comparison.first.size(), mostListed); ++i)
        error.help += (i == 1 ? "Also: " : "; ") + describe(comparison.first[i]);
    if (!error.help.empty())
        error.help += ". ";
    if (comparison.largestError > 0)
        error.help += fmt::format("The largest difference is {:.6g}. ", comparison.largestError);
    error.help = std::string(trimmed(error.help + adviseOnTolerance(buffer, check, result)));
    return error;
}

Error describeBrokenProperty(const BufferPlan& buffer, const Formula& formula, const Comparison& comparison)
{
    const Mismatch& first = comparison.first.front();
    Error error{fmt::format("check of '{}' failed for {} of {}: '{}' is false at i = {}, where {} is {}", buffer.name,
                            formatCount(comparison.mismatchedElements), formatCount(buffer.contents.count(), "element"),
                            formula.text, first.index, describeCell(buffer.name, buffer.contents, first.index, 0),
                            formatScalar(columnsOf(buffer.contents.type).front().scalar, first.actual)),
                formula.location};
    for (const Mismatch& other : std::span(comparison.first).subspan(1))
        error.help += fmt::format("{}{}", error.help.empty() ? "Also at i = " : ", ", other.index);
    error.help += error.help.empty() ? "" : ".";
    return error;
}

Error explainFailedCheck(const Plan& plan, const CheckPlan& check, const CheckResult& result)
{
    const BufferPlan& buffer = plan.buffers[check.buffer];
    const std::string subject = check.field.empty() ? buffer.name : buffer.name + '.' + check.field;
    if (result.spoiled)
        return describeSpoiledInput(plan, check, subject, *result.spoiled);
    if (result.columnOfNan)
        return describeColumnOfNan(check, subject, columnsOf(buffer.contents.type)[*result.columnOfNan].name);
    if (const auto* property = std::get_if<Property>(&check.expected))
        return describeBrokenProperty(buffer, property->formula, result.comparison);
    if (check.comparesElements())
        return describeMismatches(buffer, check, subject, result);
    const Mismatch& sum = result.comparison.first.front();
    return {fmt::format("check of '{}' failed: its sum is {}, expected {}", subject, sum.actual.toString(),
                        sum.expected.toString()),
            check.location};
}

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
    diagnostic.severity = fault.severity();
    if (fault.place.line == 0)
        diagnostic.location = plan.steps[fault.step].location;
    if (fault.otherPlace.file == fault.place.file && fault.otherPlace.line != fault.place.line &&
        fault.kind == Fault::Kind::Race)
        diagnostic.message += fmt::format("; see line {}", fault.otherPlace.line);
    if (fault.count > 1)
        diagnostic.message += fmt::format(" ({}{} times{}{})", isComplete ? "" : "at least ", formatCount(fault.count),
                                          fault.extent.empty() ? "" : ", from ", fault.extent);
    if (launchCount(plan.sequence) > 1)
        diagnostic.help += fmt::format(
            " Seen in {}{}.", describeStep(plan, fault.step),
            fault.counters.iteration > 0 || !fault.counters.named.empty() ? ", " + fault.counters.describe() : "");
    if (fault.otherPlace.line != 0 && fault.otherPlace != fault.place)
        diagnostic.children.push_back(toDiagnostic({fault.otherMessage, fault.otherPlace}, Origin::Run));
    return diagnostic;
}

} // namespace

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

Diagnostics describeFaults(const Plan& plan, const ExecuteAnswer& answer)
{
    Diagnostics faults;
    for (const Overrun& overrun : answer.overruns)
        faults.push_back(describeOverrun(plan, overrun));
    for (std::size_t index = 0; index < plan.buffers.size(); ++index) {
        const BufferPlan& buffer = plan.buffers[index];
        if (buffer.access == Access::ReadOnly && answer.run.buffers[index].changed && !buffer.uninitialized)
            faults.push_back(toDiagnostic(
                {fmt::format("'{}' is declared read-only, but the run changed it", buffer.name), buffer.location},
                Origin::Run));
    }
    return faults;
}

Diagnostics describeUsedUpLoops(const Sequence& sequence)
{
    Diagnostics warnings;
    if (sequence.timesUsedUp > 0)
        warnings.push_back(
            {Severity::Warning, Origin::Run, sequence.until->location,
             fmt::format("'{}' never held: the loop used up its {}{}", sequence.until->text,
                         sequence.varyingRepeat ? "passes" : fmt::format("{} passes", formatCount(sequence.repeat)),
                         sequence.passesRun.size() > 1
                             ? fmt::format(" in {} of its {} starts", formatCount(sequence.timesUsedUp),
                                           formatCount(sequence.passesRun.size()))
                             : ""),
             "Raise 'repeat', or look at the values that 'until' reads."});
    for (const Sequence& inner : sequence.group)
        std::ranges::move(describeUsedUpLoops(inner), std::back_inserter(warnings));
    return warnings;
}

Diagnostic describeFailedCheck(const Plan& plan, const CheckPlan& check, const CheckResult& result)
{
    return toDiagnostic(explainFailedCheck(plan, check, result), Origin::Check);
}

Diagnostics describeFailedChecks(const Plan& plan, const RunResult& run)
{
    Diagnostics failures;
    for (std::size_t index = 0; index < run.checks.size(); ++index)
        if (!run.checks[index].passed)
            failures.push_back(describeFailedCheck(plan, plan.checks[index], run.checks[index]));
    return failures;
}

} // namespace clyde
