#include "workflows/findings.h"

#include "base/units.h"
#include "engine/failure_report.h"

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

Diagnostic describeFailedCheck(const Plan& plan, const CheckPlan& check, const Comparison& comparison)
{
    const BufferPlan& buffer = plan.buffers[check.buffer];
    const std::string subject = check.field.empty() ? buffer.name : buffer.name + '.' + check.field;
    if (std::holds_alternative<ExpectedSum>(check.expected)) {
        const Mismatch& sum = comparison.first.front();
        return toDiagnostic({fmt::format("check of '{}' failed: its sum is {}, expected {}", subject,
                                         sum.actual.toString(), sum.expected.toString()),
                             check.location},
                            Origin::Check);
    }

    const std::vector<Column> columns = columnsOf(buffer.contents.type);
    const auto describe = [&](const Mismatch& mismatch) {
        const Scalar scalar = columns[mismatch.column].scalar;
        return fmt::format("{} is {}, expected {}",
                           describeCell(buffer.name, buffer.contents, mismatch.index, mismatch.column),
                           formatScalar(scalar, mismatch.actual),
                           isFloating(scalar) ? formatScalar(scalar, mismatch.expected) : mismatch.expected.toString());
    };
    Error error{fmt::format("check of '{}' failed for {} of {}: {}", subject,
                            formatCount(comparison.mismatchedElements), formatCount(buffer.contents.count(), "element"),
                            describe(comparison.first.front())),
                check.location};
    constexpr std::size_t mostListed = 4;
    for (std::size_t i = 1; i < std::min(comparison.first.size(), mostListed); ++i)
        error.help += (i == 1 ? "Also: " : "; ") + describe(comparison.first[i]);
    if (comparison.largestError > 0)
        error.help +=
            fmt::format("{}The largest difference is {:.6g}.", error.help.empty() ? "" : ". ", comparison.largestError);
    return toDiagnostic(std::move(error), Origin::Check);
}

} // namespace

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

Diagnostics describeFailedChecks(const Plan& plan, const RunResult& run)
{
    Diagnostics failures;
    for (std::size_t index = 0; index < run.checks.size(); ++index)
        if (!run.checks[index].passed)
            failures.push_back(describeFailedCheck(plan, plan.checks[index], run.checks[index].comparison));
    return failures;
}

} // namespace clyde
