#include "data/tolerance.h"

#include "data/tally.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace clyde {
namespace {

constexpr double defaultShare = 1e-5;
/// No scale is larger unless values cancel, so that a ramp or a sentinel such as FLT_MAX hides no error.
constexpr double ordinaryScale = 0.1;
constexpr std::uint64_t roundingUlps = 4;
constexpr std::uint64_t sampledElements = 1024;

/// The sizes of one column's finite values in the sample, by sign.
struct SampledSizes {
    std::vector<double> positive;
    std::vector<double> negative;

    bool hasOneSign() const { return positive.empty() != negative.empty(); }
};

std::vector<SampledSizes> sampleSizes(const Array& array, std::span<const Column> columns)
{
    std::vector<SampledSizes> sizes(columns.size());
    std::vector<std::byte> scratch;
    std::ignore = array.stored.fetch(); // at once, as a comparison is about to read it all
    // Odd, so that it keeps to no column of a matrix whose width is a power of two.
    const std::uint64_t stride = array.count() / sampledElements | 1;
    for (std::uint64_t index = 0; index < array.count(); index += stride) {
        const std::byte* element = array.read(index, 1, scratch).data();
        for (std::size_t i = 0; i < columns.size(); ++i)
            if (const double value = loadScalar(columns[i].scalar, element + columns[i].offset).toDouble();
                value != 0 && std::isfinite(value))
                (value > 0 ? sizes[i].positive : sizes[i].negative).push_back(std::fabs(value));
    }
    return sizes;
}

double lowerMedian(std::vector<double> values)
{
    if (values.empty())
        return 0;
    const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
    std::ranges::nth_element(values, middle);
    return *middle;
}

double largestOf(const SampledSizes& sizes)
{
    double largest = 0;
    for (const auto* side : {&sizes.positive, &sizes.negative})
        for (const double size : *side)
            largest = std::max(largest, size);
    return largest;
}

double largestOf(const Array& array, std::size_t column)
{
    const Tally tally = tallyArray(array, ColumnRange{column, 1});
    return tally.hasFinite() ? static_cast<double>(std::max(-tally.min, tally.max)) : 0;
}

/// Values of one sign are judged by the typical one. Where signs differ, a value near zero may be what is left of
/// larger terms, and has their rounding errors.
Tolerance fitTolerance(const Array& expected, ColumnRange range, bool readsAll)
{
    const std::vector<Column> columns = columnsOf(expected.type);
    const std::vector<SampledSizes> sizes = sampleSizes(expected, std::span(columns).subspan(range.first, range.count));
    std::vector<double> scales(range.count);
    double widest = 0;
    for (std::size_t i = 0; i < range.count; ++i) {
        const double positive = lowerMedian(sizes[i].positive);
        const double negative = lowerMedian(sizes[i].negative);
        const double size = sizes[i].hasOneSign() ? positive + negative
                            : readsAll            ? largestOf(expected, range.first + i)
                                                  : largestOf(sizes[i]);
        scales[i] = std::max(std::min(positive, negative), std::min(size, ordinaryScale));
        if (isFloating(columns[range.first + i].scalar))
            widest = std::max(widest, scales[i]);
    }
    // Zeros have no scale of their own. A sample cannot tell that there is nothing else.
    const double scaleOfZeros = !readsAll ? 0 : widest > 0 ? std::min(widest, ordinaryScale) : ordinaryScale;
    Tolerance tolerance{.relative = defaultShare, .floatAbsolutes = std::vector<double>(columns.size())};
    for (std::size_t i = 0; i < range.count; ++i)
        tolerance.floatAbsolutes[range.first + i] = defaultShare * (scales[i] > 0 ? scales[i] : scaleOfZeros);
    return tolerance;
}

/// The changes to one column, measured against a tolerance.
class ChangeCensus {
public:
    ChangeCensus(Scalar scalar, double absolute) : m_scalar(scalar), m_absolute(absolute) {}

    void add(double before, double after)
    {
        const double change = std::fabs(after - before);
        if (change == 0 || !std::isfinite(change))
            return;
        const double share = change / std::max(std::fabs(after), change);
        const double bound = m_absolute + defaultShare * std::fabs(after);
        m_largestShare = std::max(m_largestShare, share);
        if (change > bound) {
            m_nearlyHidden += change < 100 * bound ? 1 : 0;
            return;
        }
        ++m_hidden;
        m_hiddenSum += change;
        m_smallest = std::min(m_smallest, change);
        m_smallestShare = std::min(m_smallestShare, share);
    }

    /// The default share is taken of the changes instead of the values, with room for rounding if they leave any.
    std::optional<Tolerance> tolerance() const
    {
        // Where changes are spread evenly about zero, about one is hidden for every hundred that nearly are.
        if (10 * m_hidden <= m_nearlyHidden)
            return std::nullopt;
        const double epsilon = m_scalar == Scalar::Double  ? std::numeric_limits<double>::epsilon()
                               : m_scalar == Scalar::Float ? std::numeric_limits<float>::epsilon()
                                                           : 0x1p-10;
        const double share = std::max(defaultShare * m_smallestShare, roundingUlps * epsilon);
        return Tolerance{std::min({m_absolute, m_smallest / 4, defaultShare * m_hiddenSum / double(m_hidden)}),
                         std::min({defaultShare, m_largestShare / 4, share})};
    }

private:
    Scalar m_scalar;
    double m_absolute;
    std::uint64_t m_hidden = 0;
    std::uint64_t m_nearlyHidden = 0;
    double m_hiddenSum = 0;
    double m_smallest = HUGE_VAL; ///< this and the next are among the hidden changes
    double m_smallestShare = 1;
    double m_largestShare = 0;
};

} // namespace

Tolerance defaultTolerance(const Array& expected, ColumnRange columns)
{
    return fitTolerance(expected, columns, true);
}

Tolerance sampledTolerance(const Array& expected, ColumnRange columns)
{
    return fitTolerance(expected, columns, false);
}

Tolerance defaultToleranceOfSum(const Number& expected, const Statistics& terms)
{
    const double size =
        std::max({std::fabs(expected.toDouble()), std::fabs(terms.min.toDouble()), std::fabs(terms.max.toDouble())});
    return {.relative = defaultShare, .floatAbsolutes = {defaultShare * std::min(size, ordinaryScale)}};
}

Tolerance untouchedTolerance()
{
    return {.ulps = roundingUlps};
}

Tolerance doubled(Tolerance tolerance)
{
    tolerance.absolute *= 2;
    tolerance.relative *= 2;
    tolerance.ulps = 2 * std::min(tolerance.ulps, UINT64_MAX / 2);
    for (double& absolute : tolerance.floatAbsolutes)
        absolute *= 2;
    return tolerance;
}

std::vector<std::optional<Tolerance>> tolerancesForChanges(const Array& before, const Array& after)
{
    const std::vector<Lane> lanes = lanesOf(after.type, {}, false);
    std::vector<std::optional<Tolerance>> tolerances(lanes.size());
    if (std::ranges::none_of(lanes, isFloating, &Lane::scalar))
        return tolerances;
    const Tolerance usual = defaultTolerance(after, {0, lanes.size()});
    std::vector<ChangeCensus> censuses;
    censuses.reserve(lanes.size());
    for (const Lane& lane : lanes)
        censuses.emplace_back(lane.scalar, usual.absoluteFor(lane.scalar, lane.columns.first));

    BlockReader earlier(before), later(after);
    std::vector<double> from, to;
    const std::uint64_t block = blockSizeOf(after.type);
    for (std::uint64_t at = 0; at < after.count(); at += block) {
        earlier.load(at, std::min(block, after.count() - at));
        later.load(at, std::min(block, after.count() - at));
        for (std::size_t column = 0; column < lanes.size(); ++column) {
            if (!isFloating(lanes[column].scalar))
                continue;
            toDoubles(earlier.scalars(lanes[column]), from);
            toDoubles(later.scalars(lanes[column]), to);
            for (std::size_t i = 0; i < to.size(); ++i)
                censuses[column].add(from[i], to[i]);
        }
    }
    std::ranges::transform(censuses, tolerances.begin(), &ChangeCensus::tolerance);
    return tolerances;
}

} // namespace clyde
