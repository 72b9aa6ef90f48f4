#include "teaching/advice.h"

#include "base/units.h"

namespace clyde {
namespace {

/// A few elements can fall into any pattern by chance.
constexpr std::uint64_t fewestForPattern = 4;

/// Whether `actual` holds the elements of `expected`, a matrix of `rows`, column by column.
bool isTransposed(const Array& actual, const Array& expected, std::uint64_t rows, const Tolerance& tolerance)
{
    const Column from = columnsOf(expected.type).front();
    const Column to = columnsOf(actual.type).front();
    const std::uint64_t columns = actual.count() / rows;
    for (std::uint64_t index = 0; index < actual.count(); ++index)
        if (!matches(to.scalar, actual.valueAt(index % columns * rows + index / columns, to),
                     expected.valueAt(index, from), tolerance))
            return false;
    return true;
}

} // namespace

std::string describePattern(const BufferPlan& buffer, const BufferResult& result, const CheckResult& check)
{
    const Array& actual = *result.after;
    if (!result.changed && !buffer.uninitialized)
        return fmt::format("'{}' still holds what it held before the run.", buffer.name);
    if (actual.count() < fewestForPattern || !check.expected)
        return {};
    if (result.statistics.min == result.statistics.max && result.statistics.nanCount == 0)
        return fmt::format("Every element of '{}' has the same value.", buffer.name);

    const Shape& shape = actual.shape;
    if (shape.size() == 2 && std::ranges::min(shape) > 1 && columnsOf(actual.type).size() == 1 &&
        std::ranges::any_of(shape,
                            [&](auto rows) { return isTransposed(actual, *check.expected, rows, check.tolerance); }))
        return fmt::format(
            "'{}' has the right values, but transposed: rows and columns have changed places in an index.",
            buffer.name);

    const std::uint64_t firstWrong = check.comparison.first.front().index;
    if (firstWrong > 0 && firstWrong + check.comparison.mismatchedElements == actual.count())
        return fmt::format("Every element before number {} is right, and all the rest are wrong.",
                           formatCount(firstWrong));
    return {};
}

} // namespace clyde
