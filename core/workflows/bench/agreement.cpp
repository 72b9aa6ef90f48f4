#include "workflows/bench/agreement.h"

#include "base/units.h"

#include <cmath>

namespace clyde {
namespace {

struct Criterion {
    Tolerance tolerance;
    std::string field;
};

/// From the buffer's checks. Each side may be as far from the truth as a check allows, in opposite directions.
std::vector<Criterion> criteriaOf(const Plan& plan, std::size_t buffer)
{
    std::vector<Criterion> criteria;
    for (const CheckPlan& check : plan.checks)
        if (const Tolerance& allowed = check.tolerance;
            check.buffer == buffer && !std::holds_alternative<ExpectedSum>(check.expected))
            criteria.push_back({{2 * allowed.absolute, 2 * allowed.relative, 2 * allowed.ulps}, check.field});
    return criteria;
}

/// Summing in another order moves a result by a share of its terms, which may be far larger than it is.
Criterion criterionWithoutCheck(const Statistics& values)
{
    const double largest = std::max(std::fabs(values.min.toDouble()), std::fabs(values.max.toDouble()));
    return {{.absolute = std::isfinite(largest) ? 1e-5 * largest : 0, .relative = 1e-5}};
}

std::string describeDisagreement(const std::string& name, const Array& own, const Comparison& comparison,
                                 const std::string& other)
{
    const Mismatch& first = comparison.first.front();
    const Scalar scalar = columnsOf(own.type)[first.column].scalar;
    return fmt::format("'{}' differs from that of {} in {} of {}: {} is {}, against {}", name, other,
                       formatCount(comparison.mismatchedElements), formatCount(own.count(), "element"),
                       describeCell(name, own, first.index, first.column), formatScalar(scalar, first.actual),
                       formatScalar(scalar, first.expected));
}

} // namespace

void compareOutputs(Contender& contender, Contender& baseline)
{
    using Outputs = BenchEntry::Outputs;
    Report& report = contender.report();
    BenchEntry& entry = contender.entry();
    const Plan& plan = *report.plan;
    // Variants and devices share one list of buffers.
    for (std::size_t index = 0; index < plan.buffers.size(); ++index) {
        const Array& own = *report.run->buffers[index].after;
        const BufferResult& other = baseline.report().run->buffers[index];
        if (!contender.written()[index] || !baseline.written()[index] || own.count() != other.after->count() ||
            columnsOf(own.type).size() != columnsOf(other.after->type).size())
            continue;
        std::vector<Criterion> criteria = criteriaOf(plan, index);
        const bool mayBeScratch = criteria.empty() && !plan.checks.empty();
        if (criteria.empty())
            criteria.push_back(criterionWithoutCheck(other.statistics));
        for (const Criterion& criterion : criteria) {
            const Comparison comparison =
                compareArrays(own, *other.after, criterion.tolerance, *findColumns(own.type, criterion.field));
            if (comparison.mismatchedElements == 0) {
                entry.outputs = std::max(entry.outputs, Outputs::Agree);
                continue;
            }
            report.diagnostics.push_back(toDiagnostic(
                {describeDisagreement(plan.buffers[index].name, own, comparison, baseline.entry().label),
                 plan.buffers[index].location,
                 mayBeScratch ? "No check compares its elements, so it may be scratch space."
                              : "If that is only rounding, give the buffer a check with a wider 'abs' or 'rel'."},
                Origin::Check));
            if (mayBeScratch) {
                report.diagnostics.back().severity = Severity::Warning;
                continue;
            }
            entry.outputs = Outputs::Differ;
            report.status = entry.status = entry.status == Status::Ok ? Status::CheckFailed : entry.status;
        }
    }
}

} // namespace clyde
