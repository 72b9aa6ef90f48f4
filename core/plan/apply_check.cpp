#include "plan/apply_check.h"

namespace clyde {
namespace {

Comparison compareSum(const Array& array, ColumnRange columns, const Number& expected, const Tolerance& tolerance)
{
    const Statistics statistics = computeStatistics(array, columns);
    const Number sum = statistics.nanCount > 0 ? Number(std::nan("")) : statistics.sum;
    const Scalar precision =
        columnsOf(array.type)[columns.first].scalar == Scalar::Float ? Scalar::Float : Scalar::Double;
    if (sum.isInteger() ? sum.toWhole() == expected.toWhole() : matches(precision, sum, expected, tolerance))
        return {};
    return {1, {{.actual = sum, .expected = expected}}, std::abs(sum.toDouble() - expected.toDouble())};
}

} // namespace

CheckResult applyCheck(const CheckPlan& check, const std::vector<Array>& contents,
                       const std::optional<Array>& fromFormula)
{
    const Array& actual = contents[check.buffer];
    const ColumnRange columns = *findColumns(actual.type, check.field);
    CheckResult result;
    if (const auto* sum = std::get_if<ExpectedSum>(&check.expected)) {
        result.comparison = compareSum(actual, columns, sum->sum, check.tolerance);
    } else {
        const auto* other = std::get_if<EqualsBuffer>(&check.expected);
        result.expected = fromFormula        ? *fromFormula
                          : other != nullptr ? contents[other->buffer]
                                             : std::get<Array>(check.expected);
        result.comparison = compareArrays(actual, *result.expected, check.tolerance, columns);
    }
    result.passed = result.comparison.mismatchedElements == 0;
    return result;
}

} // namespace clyde
