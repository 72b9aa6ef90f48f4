#include "plan/apply_check.h"

#include "data/tolerance.h"

#include <cmath>

namespace clyde {
namespace {

CheckResult compareSum(const CheckPlan& check, const Array& array, ColumnRange columns, const Number& expected)
{
    const Statistics statistics = computeStatistics(array, columns);
    const Number sum = statistics.nanCount > 0 ? Number(std::nan("")) : statistics.sum;
    const Scalar precision = sum.isInteger()                                                ? Scalar::Long
                             : columnsOf(array.type)[columns.first].scalar == Scalar::Float ? Scalar::Float
                                                                                            : Scalar::Double;
    CheckResult result{.tolerance = check.tolerance.value_or(defaultToleranceOfSum(expected, statistics))};
    if (!matches(precision, sum, expected, result.tolerance))
        result.comparison = {
            1, {{.actual = sum, .expected = expected}}, std::abs(sum.toDouble() - expected.toDouble())};
    return result;
}

CheckResult compareElements(const CheckPlan& check, const Array& actual, bool changed, const Array& expected,
                            ColumnRange columns)
{
    const bool wasUntouched = !check.tolerance && check.isOutput && !changed;
    const auto compareWithin = [&](const Tolerance& tolerance) {
        CheckResult result{.expected = expected,
                           .tolerance = check.otherRun.empty() ? tolerance : doubled(tolerance),
                           .wasUntouched = wasUntouched};
        result.comparison = compareArrays(actual, expected, result.tolerance, columns);
        return result;
    };
    if (check.tolerance)
        return compareWithin(*check.tolerance);
    if (wasUntouched)
        if (CheckResult result = compareWithin(untouchedTolerance()); result.comparison.mismatchedElements > 0)
            return result;
    // What passes the narrower tolerance passes the other, which takes another look at all the data.
    const Tolerance sampled = sampledTolerance(expected, columns);
    CheckResult result = compareWithin(sampled);
    if (result.comparison.mismatchedElements == 0)
        return result;
    const Tolerance whole = defaultTolerance(expected, columns);
    return whole == sampled ? result : compareWithin(whole);
}

std::optional<std::size_t> findColumnOfNan(const Array& array, ColumnRange range)
{
    const std::vector<Column> columns = columnsOf(array.type);
    for (std::size_t column = range.first; array.count() > 0 && column < range.first + range.count; ++column)
        if (std::isnan(array.valueAt(0, columns[column]).toDouble()) &&
            computeStatistics(array, ColumnRange{column, 1}).nanCount == array.count())
            return column;
    return std::nullopt;
}

} // namespace

CheckResult applyCheck(const CheckPlan& check, const Array& actual, bool changed, const Array* expected)
{
    const ColumnRange columns = *findColumns(actual.type, check.field);
    const auto* sum = std::get_if<ExpectedSum>(&check.expected);
    CheckResult result = sum ? compareSum(check, actual, columns, sum->sum)
                             : compareElements(check, actual, changed, *expected, columns);
    if (!sum && check.isComputed)
        result.columnOfNan = findColumnOfNan(*expected, columns);
    result.passed = result.comparison.mismatchedElements == 0 && !result.columnOfNan;
    return result;
}

CheckResult applyProperty(const Array& actual, std::span<const std::byte> truths)
{
    constexpr std::size_t mostListed = 10;
    CheckResult result;
    Comparison& comparison = result.comparison;
    comparison.mismatchedElements = std::ranges::count(truths, std::byte());
    const Column column = columnsOf(actual.type).front();
    for (auto at = truths.begin(); comparison.first.size() < std::min(comparison.mismatchedElements, mostListed);
         ++at) {
        at = std::find(at, truths.end(), std::byte());
        const std::uint64_t index = at - truths.begin();
        comparison.first.push_back({.index = index, .actual = actual.valueAt(index, column)});
    }
    result.passed = comparison.mismatchedElements == 0;
    return result;
}

} // namespace clyde
