#include "arrays.h"
#include "data/tolerance.h"

#include <rapidcheck.h>

#include <cmath>
#include <random>

using namespace clyde;

namespace {

/// Values of either sign or of one, zeros among them, spread over many powers of two.
std::vector<Number> generateValues()
{
    const int least = *rc::gen::inRange(-100, 40);
    const int spread = *rc::gen::inRange(1, 40);
    const int lowestMantissa = *rc::gen::element(-8, 0);
    std::vector<Number> values(*rc::gen::element(2, 10, 300, 5000));
    std::mt19937 random(*rc::gen::arbitrary<unsigned>());
    for (Number& value : values)
        value = std::ldexp(std::uniform_int_distribution(lowestMantissa, 8)(random), least + int(random() % spread));
    return values;
}

bool failsAgainst(const Array& actual, const Array& expected, const Tolerance& tolerance, ColumnRange columns)
{
    return compareArrays(actual, expected, tolerance, columns).mismatchedElements > 0;
}

} // namespace

class ToleranceTest : public QObject {
    Q_OBJECT

private slots:
    void zerosNeverPassForOtherValuesInAnyLane()
    {
        QVERIFY(rc::check([] {
            const Array expected = test::arrayOf("float2", generateValues());
            const Tolerance tolerance = defaultTolerance(expected, {0, 2});
            const Array zeros{expected.type, expected.shape};
            for (const ColumnRange lane : {ColumnRange{0, 1}, ColumnRange{1, 1}})
                RC_ASSERT(failsAgainst(zeros, expected, tolerance, lane) == failsAgainst(zeros, expected, {}, lane));
        }));
    }

    void theSampledToleranceIsNoWider()
    {
        QVERIFY(rc::check([] {
            const Array expected = test::arrayOf("double2", generateValues());
            const Tolerance sampled = sampledTolerance(expected, {0, 2}), whole = defaultTolerance(expected, {0, 2});
            for (const std::size_t column : {0, 1})
                RC_ASSERT(sampled.floatAbsolutes[column] <= whole.floatAbsolutes[column]);
        }));
    }

    void someToleranceNoticesAnyChange()
    {
        QVERIFY(rc::check([] {
            std::vector<Number> values = generateValues();
            const Array before = test::arrayOf("float", values);
            const double share = std::ldexp(1, -*rc::gen::inRange(0, 23));
            for (std::size_t i = 0, step = *rc::gen::inRange<std::size_t>(1, 400); i < values.size(); i += step)
                values[i] = values[i] == Number(0.0) ? 1e-33 : values[i].toDouble() * (1 + share);
            const Array after = test::arrayOf("float", values);
            const Tolerance tolerance =
                tolerancesForChanges(before, after)[0].value_or(defaultTolerance(after, {0, 1}));
            RC_ASSERT(failsAgainst(before, after, tolerance, {0, 1}));
        }));
    }

    void eachLaneHasItsOwnBoundThroughoutALargeBuffer()
    {
        const Array zeros{test::typeNamed("float4"), {100'003}};
        Array actual = zeros;
        actual.fills = {ConstantFill{{0, 4}, {0.5, 1.5, 2.5, 3.5}}};
        actual.edits = {{100'002, 1, 2.5}};
        const Comparison found = compareArrays(actual, zeros, {.floatAbsolutes = {1, 2, 3, 4}});
        QCOMPARE(found.mismatchedElements, 1U);
        QCOMPARE(found.first.at(0).column, 1U);
    }
};

CLYDE_TEST(ToleranceTest)
#include "tolerance_test.moc"
