#include "data/compare.h"

#include "base/checked.h"
#include "data/native.h"
#include "data/scan.h"
#include "system/parallel.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace clyde {
namespace {

constexpr std::size_t mismatchesKept = 10;

/// The place of a value among those of its type, in order; both zeros have the same one.
Int128 rankOf(Scalar scalar, double value)
{
    const double size = std::fabs(value);
    const Int128 rank = scalar == Scalar::Half    ? halfFrom(size)
                        : scalar == Scalar::Float ? std::bit_cast<std::uint32_t>(static_cast<float>(size))
                                                  : std::bit_cast<std::uint64_t>(size);
    return value < 0 ? -rank : rank;
}

bool isClose(double actual, double expected, double absolute, double relative)
{
    const double bound = absolute + relative * std::fabs(expected);
    constexpr double largest = std::numeric_limits<double>::max();
    return std::fabs(actual - expected) <= (bound < largest ? bound : largest);
}

/// A quick first look, which leaves ulps, NaN and infinities to matches(). `absolutes` repeats along the values.
template <typename T>
CLYDE_VECTORISED bool allClose(const std::byte* actual, const std::byte* expected, std::size_t count,
                               std::span<const double> absolutes, double relative)
{
    std::int64_t far = 0;
    for (std::size_t at = 0; at < count; at += absolutes.size()) {
        const std::size_t size = std::min(absolutes.size(), count - at);
        for (std::size_t i = 0; i < size; ++i)
            far += isClose(loadAs<T>(actual, at + i), loadAs<T>(expected, at + i), absolutes[i], relative) ? 0 : 1;
    }
    return far == 0;
}

bool surelyMatch(const Scalars& actual, const Scalars& expected, std::span<const double> absolutes, double relative)
{
    return actual.scalar == expected.scalar && withNativeType(actual.scalar, [&]<typename T>(T) {
               if (std::memcmp(actual.data, expected.data, actual.count * sizeof(T)) == 0)
                   return true;
               if constexpr (std::is_floating_point_v<T> || sizeof(T) < sizeof(double))
                   return allClose<T>(actual.data, expected.data, actual.count, absolutes,
                                      std::is_floating_point_v<T> ? relative : 0);
               return false;
           });
}

Number numberAt(const Scalars& values, std::size_t index)
{
    return withNativeType(values.scalar, [&]<typename T>(T) { return Number(loadAs<T>(values.data, index)); });
}

double distanceBetween(const Number& a, const Number& b)
{
    // A double cannot hold every long.
    if (a.isInteger() || b.isInteger())
        if (const std::optional<Int128> wholeA = a.toWhole(), wholeB = b.toWhole(); wholeA && wholeB)
            return std::fabs(static_cast<double>(*wholeA - *wholeB));
    return std::fabs(a.toDouble() - b.toDouble());
}

void keepFirst(std::vector<Mismatch>& mismatches)
{
    std::ranges::sort(mismatches, {}, [](const Mismatch& m) { return std::pair(m.index, m.column); });
    mismatches.resize(std::min(mismatches.size(), mismatchesKept));
}

/// Compares two arrays a block at a time, on one thread.
class Comparer {
public:
    Comparer(const Array& actual, const Array& expected, const Tolerance& tolerance, std::optional<ColumnRange> columns)
        : m_actual(actual), m_expected(expected), m_tolerance(tolerance), m_block(blockSizeOf(actual.type))
    {
        const bool joined = lanesOf(actual.type, columns).size() == lanesOf(expected.type, columns).size();
        m_actualLanes = lanesOf(actual.type, columns, joined);
        m_expectedLanes = lanesOf(expected.type, columns, joined);
    }

    Comparison compare(std::uint64_t first, std::uint64_t count)
    {
        Comparison result;
        for (std::uint64_t at = first; at < first + count; at += m_block) {
            const std::uint64_t size = std::min(m_block, first + count - at);
            m_actual.load(at, size);
            m_expected.load(at, size);
            m_wrong.assign(size, false);
            for (std::size_t lane = 0; lane < m_actualLanes.size(); ++lane)
                compareLane(lane, at, result);
        }
        return result;
    }

    /// Of an element of the last block.
    bool wasWrong(std::size_t element) const { return m_wrong[element]; }

private:
    /// Those of a lane's columns, repeated to a length that is worth a vectorised loop.
    std::span<const double> absolutesOf(std::size_t lane)
    {
        const ColumnRange columns = m_actualLanes[lane].columns;
        m_absolutes.resize(m_actualLanes.size());
        std::vector<double>& absolutes = m_absolutes[lane];
        for (const std::size_t size = columns.count * std::min<std::uint64_t>(m_block, 256); absolutes.size() < size;)
            absolutes.push_back(
                m_tolerance.absoluteFor(m_actualLanes[lane].scalar, columns.first + absolutes.size() % columns.count));
        return absolutes;
    }

    void compareLane(std::size_t lane, std::uint64_t first, Comparison& result)
    {
        const Scalars actual = m_actual.scalars(m_actualLanes[lane]);
        const Scalars expected = m_expected.scalars(m_expectedLanes[lane]);
        const ColumnRange columns = m_actualLanes[lane].columns;
        if (surelyMatch(actual, expected, absolutesOf(lane), m_tolerance.relative))
            return;
        std::size_t kept = 0;
        for (std::size_t element = 0, i = 0; i < actual.count; ++element) {
            for (std::size_t column = 0; column < columns.count; ++column, ++i) {
                const Number got = numberAt(actual, i);
                const Number wanted = numberAt(expected, i);
                if (matches(actual.scalar, got, wanted, m_tolerance, columns.first + column))
                    continue;
                result.mismatchedElements += m_wrong[element] ? 0 : 1;
                m_wrong[element] = true;
                if (const double error = distanceBetween(got, wanted); std::isfinite(error))
                    result.largestError = std::max(result.largestError, error);
                if (kept++ < mismatchesKept)
                    result.first.push_back({first + element, columns.first + column, got, wanted});
            }
        }
        keepFirst(result.first);
    }

    BlockReader m_actual;
    BlockReader m_expected;
    Tolerance m_tolerance;
    std::uint64_t m_block;
    std::vector<Lane> m_actualLanes;
    std::vector<Lane> m_expectedLanes;
    std::vector<std::vector<double>> m_absolutes;
    std::vector<bool> m_wrong;
};

} // namespace

double Tolerance::absoluteFor(Scalar scalar, std::size_t column) const
{
    return isFloating(scalar) && !floatAbsolutes.empty() ? floatAbsolutes[column] : absolute;
}

bool matches(Scalar scalar, const Number& actual, const Number& expected, const Tolerance& tolerance,
             std::size_t column)
{
    if (!isFloating(scalar))
        return distanceBetween(actual, expected) <= tolerance.absolute;
    const double got = actual.toDouble();
    const double wanted = expected.toDouble();
    if (!std::isfinite(got) || !std::isfinite(wanted))
        return got == wanted || (std::isnan(got) && std::isnan(wanted));
    if (isClose(got, wanted, tolerance.absoluteFor(scalar, column), tolerance.relative))
        return true;
    const Int128 steps = rankOf(scalar, got) - rankOf(scalar, wanted);
    return (steps < 0 ? -steps : steps) <= tolerance.ulps;
}

Comparison compareArrays(const Array& actual, const Array& expected, const Tolerance& tolerance,
                         std::optional<ColumnRange> columns)
{
    const std::uint64_t task = taskSizeOf(actual.type);
    std::vector<Comparison> parts(divideUp(actual.count(), task));
    forEachChunk(actual.count(), task, [&](std::uint64_t first, std::uint64_t count) {
        parts[first / task] = Comparer(actual, expected, tolerance, columns).compare(first, count);
    });
    Comparison total;
    for (const Comparison& part : parts) {
        total.mismatchedElements += part.mismatchedElements;
        total.largestError = std::max(total.largestError, part.largestError);
        total.first.insert(total.first.end(), part.first.begin(), part.first.end());
    }
    keepFirst(total.first);
    return total;
}

std::optional<Mismatch> nextMismatch(const Array& actual, const Reference& reference, std::uint64_t from)
{
    Comparer comparer(actual, *reference.array, reference.tolerance, reference.columns);
    const std::uint64_t block = blockSizeOf(actual.type);
    for (std::uint64_t at = from; at < actual.count(); at += block)
        if (const Comparison part = comparer.compare(at, std::min(block, actual.count() - at)); !part.first.empty())
            return part.first.front();
    return std::nullopt;
}

void forEachMismatch(const Array& actual, const Reference& reference, std::uint64_t first, std::uint64_t count,
                     const std::function<void(std::uint64_t)>& visit)
{
    Comparer comparer(actual, *reference.array, reference.tolerance, reference.columns);
    const std::uint64_t block = blockSizeOf(actual.type);
    for (std::uint64_t at = first; at < first + count; at += block) {
        const std::uint64_t size = std::min(block, first + count - at);
        if (comparer.compare(at, size).mismatchedElements > 0)
            for (std::uint64_t i = 0; i < size; ++i)
                if (comparer.wasWrong(i))
                    visit(at + i);
    }
}

} // namespace clyde
