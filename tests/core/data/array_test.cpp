#include "arrays.h"
#include "data/cell_text.h"
#include "data/compare.h"
#include "data/histogram.h"
#include "data/layout_parts.h"
#include "data/plotting.h"
#include "data/random.h"
#include "data/raster.h"
#include "data/statistics.h"

#include <rapidcheck.h>

#include <cmath>
#include <numeric>

using namespace clyde;
using namespace clyde::test;

class ArrayTest : public QObject {
    Q_OBJECT

    static constexpr double nan = std::numeric_limits<double>::quiet_NaN();
    static constexpr double inf = std::numeric_limits<double>::infinity();

private slots:
    void knowsBuiltinTypes()
    {
        QCOMPARE(typeNamed("float3").size, 16U);
        QCOMPARE(typeNamed("unsigned long int").name, "ulong");
        QCOMPARE(typeNamed("unsigned").name, "uint");
        QCOMPARE(columnsOf(typeNamed("half16")).back().name, "sf");
        for (const char* name : {"float5", "bool2", "floaty", "", "int1"})
            QVERIFY2(!builtinType(name), name);
    }

    void findsFieldsAndPadding()
    {
        const ElementType body = typeNamed("Body");
        QCOMPARE(valueOf(findColumns(body, "pos")).count, 3U);
        QCOMPARE(valueOf(findColumns(body, "pos.z")).first, 3U);
        CLYDE_VERIFY_CONTAINS(findColumns(body, "flga").error().message, "did you mean 'flag'");
        std::string parts;
        for (const LayoutPart& part : layoutPartsOf(body))
            parts += fmt::format("{}@{}+{} ", part.name, part.offset, part.size);
        QCOMPARE(parts, "flag@0+1 @1+15 pos@16+12 @28+4 id@32+4 @36+12 ");
        QCOMPARE(paddingOf(body), 31U);
    }

    void readsTypedCells()
    {
        QCOMPARE(valueOf(readCell("0x3f800000", Scalar::Float, true)), Number(1.0));
        QCOMPARE(valueOf(readCell("0xff", Scalar::Char, true)), Number(-1));
        QCOMPARE(valueOf(readCell(" 1e2 ", Scalar::Int, false)), Number(100));
        CLYDE_VERIFY_CONTAINS(readCell("256", Scalar::UChar, false).error().message, "0 to 255");
        CLYDE_VERIFY_CONTAINS(readCell("1.5", Scalar::Int, false).error().message, "whole");
        CLYDE_VERIFY_CONTAINS(readCell("70000", Scalar::Half, false).error().message, "65504");
        CLYDE_VERIFY_CONTAINS(readCell("1,5", Scalar::Float, false).error().message, "use a point");
        QCOMPARE(valueOf(readIndex("[2, 3]", {4, 5})), 13U);
        QVERIFY(!readIndex("2, 5", {4, 5}) && !readIndex("20", {4, 5}) && !readIndex("", {4}));
    }

    void pastesRowsAndMatrices()
    {
        const auto pasted = [](const Array& array, std::string_view text, std::uint64_t index, std::size_t column) {
            const auto edits = readPastedCells(text, array, index, column, false);
            return edits ? textOf(withEdits(array, *edits)) : QString::fromStdString(edits.error().message);
        };
        QCOMPARE(pasted({typeNamed("int"), {4}}, "[1, 2, 3]", 1, 0), "[4] 0 1 2 3");
        QCOMPARE(pasted({typeNamed("int"), {2, 3}}, "1\t2\r\n3\t4\r\n", 1, 0), "[2, 3] 0 1 2 0 3 4");
        QCOMPARE(pasted({typeNamed("int2"), {2}}, "1\n2", 0, 1), "[2] 0 1 0 2");
        QVERIFY(pasted({typeNamed("int"), {2}}, "1 2 3", 0, 0).contains("past the last element"));
        QVERIFY(pasted({typeNamed("int"), {9}}, "1 2\n3 4", 0, 0).contains("room for 1"));
    }

    void everyHalfPrintsAndReadsBack()
    {
        for (std::uint16_t bits = 0; bits < 0x7c00; ++bits) {
            const std::string text = formatCell(Scalar::Half, reinterpret_cast<const std::byte*>(&bits), false);
            std::uint16_t back = 0;
            QVERIFY(storeScalar(Scalar::Half, valueOf(readCell(text, Scalar::Half, false)),
                                reinterpret_cast<std::byte*>(&back)));
            QCOMPARE(back, bits);
        }
    }

    void randomFillsAreTheSameEverywhere()
    {
        const std::uint64_t key = randomKey("x", 0);
        QVERIFY(key != randomKey("y", 0) && key != randomKey("x", 1));
        QCOMPARE(textOf(randomArray("float", {3}, -1, 1, key)) + textOf(randomArray("int", {3}, 1, 6, key)) +
                     textOf(randomArray("double", {1}, 0, 1, key)),
                 "[3] 0.017317891 0.43599844 0.31352663[3] 1 3 5[1] 0.08372759176253342");
    }

    void anyWindowEqualsThatPartOfTheWhole()
    {
        QVERIFY(rc::check([] {
            const char* type =
                *rc::gen::element("bool", "char3", "ushort", "long2", "half4", "float", "double3", "Body");
            Array array = randomArray(type, {*rc::gen::inRange<std::uint64_t>(1, 20000)}, 0, 1,
                                      *rc::gen::arbitrary<std::uint64_t>());
            array.edits = {{array.count() / 2, 0, 1}};
            std::vector<std::byte> whole(array.byteSize());
            array.writeTo(whole);
            const auto first = *rc::gen::inRange<std::uint64_t>(0, array.count());
            std::vector<std::byte> scratch;
            const auto part =
                array.read(first, *rc::gen::inRange<std::uint64_t>(0, array.count() - first + 1), scratch);
            RC_ASSERT(std::equal(part.begin(), part.end(), whole.data() + first * array.type.size));
            for (const LayoutPart& gap : layoutPartsOf(array.type))
                RC_ASSERT(!gap.isPadding() || whole[first * array.type.size + gap.offset] == std::byte());
        }));
    }

    void randomFillsAreUniformWithinTheirBounds()
    {
        for (const char* type : {"half", "float", "double"}) {
            const Statistics found = computeStatistics(randomArray(type, {200000}, 0.1, 0.7));
            QVERIFY2(found.min.toDouble() >= 0.1 && found.max.toDouble() < 0.7 && std::fabs(found.mean - 0.4) < 0.002,
                     type);
        }
        const auto counts = computeHistogram(randomArray("char", {600000}, -2, 3), {}, {-2.5, 3.5, 6});
        QVERIFY(std::ranges::all_of(counts, [](std::uint64_t count) { return count > 98500 && count < 101500; }));
        const Statistics longs = computeStatistics(randomArray("long", {1000}, INT64_MIN, INT64_MAX));
        QVERIFY(longs.min.toDouble() < -9e18 && longs.max.toDouble() > 9e18);
        QCOMPARE(computeStatistics(randomArray("float", {1000}, -3e38, 3e38)).infinityCount, 0U);
        QCOMPARE(textOf(randomArray("float", {2}, 2, 2)), "[2] 2 2");
    }

    void statisticsAgreeWithAPlainLoop()
    {
        QVERIFY(rc::check([] {
            std::vector<Number> values;
            double sum = 0;
            double least = inf;
            std::uint64_t nans = 0;
            for (const int whole : *rc::gen::container<std::vector<int>>(300, rc::gen::inRange(-1000, 1000))) {
                values.emplace_back(whole == 7 ? nan : whole / 4.0);
                nans += whole == 7 ? 1 : 0;
                sum += whole == 7 ? 0 : whole / 4.0;
                least = std::fmin(least, values.back().toDouble());
            }
            const Array array = arrayOf(*rc::gen::element("float", "half2", "double3", "float4"), values);
            const Statistics found = computeStatistics(array);
            RC_ASSERT(found.sum.toDouble() == sum && found.min.toDouble() == least && found.nanCount == nans);
            const auto counts = computeHistogram(array, {}, binsFor(tallyArray(array, {}), false, 7));
            RC_ASSERT(std::accumulate(counts.begin(), counts.end(), nans) == values.size());
        }));
    }

    void statisticsSurviveExtremes()
    {
        QCOMPARE(computeStatistics(arrayOf("ulong", {UINT64_MAX, UINT64_MAX})).sum.toString(), "36893488147419103230");
        QCOMPARE(computeStatistics({typeNamed("double"), {100}, {}, {ConstantFill{{0, 1}, {1e308}}}}).mean, 1e308);
        QCOMPARE(computeStatistics({typeNamed("float"), {20'000'000}, {}, {ConstantFill{{0, 1}, {1}}}}).sum,
                 Number(2e7));
        const Statistics odd = computeStatistics(arrayOf("float", {nan, 1, inf}));
        QVERIFY(odd.min == Number(1.0) && odd.max == Number(inf) && odd.mean == inf && odd.infinityCount == 1);
        QVERIFY(std::isnan(computeStatistics(arrayOf("float", {nan})).max.toDouble()));
        QCOMPARE(computeStatistics(arrayOf("Body", {1, 2, 3, 4, 5, 1, 2, 3, 4, 6}), ColumnRange{4, 1}).sum, Number(11));
    }

    void matchesWithinTolerance()
    {
        const Tolerance loose{1e300, 1e300};
        QVERIFY(matches(Scalar::Float, nan, nan, {}) && !matches(Scalar::Float, nan, 1.0, loose));
        QVERIFY(matches(Scalar::Float, inf, inf, {}) && !matches(Scalar::Float, 1.0, inf, loose));
        QVERIFY(!matches(Scalar::Long, INT64_MAX, INT64_MAX - 1, {0.5, 1e300, 100}) &&
                matches(Scalar::Long, INT64_MAX, INT64_MAX - 1, {.absolute = 1}));
        QVERIFY(matches(Scalar::Float, 1 + 0x1p-22, 1.0, {.ulps = 2}) &&
                !matches(Scalar::Float, 1 + 0x1p-22, 1.0, {.ulps = 1}));
        QVERIFY(matches(Scalar::Half, -0x1p-24, 0x1p-24, {.ulps = 2}) && matches(Scalar::Float, -0.0, 0.0, {}));
        QCOMPARE(
            compareArrays(arrayOf("float", {1, inf, nan}), arrayOf("float", {inf, 1, 1}), loose).mismatchedElements,
            3U);
        QCOMPARE(compareArrays(arrayOf("float3", {1, 2, 3}), arrayOf("int3", {1, 2, 3}), {}).mismatchedElements, 0U);
    }

    void findsEveryMismatchInOrder()
    {
        for (const char* type : {"float4", "Body"}) {
            const auto expected = std::make_shared<const Array>(randomArray(type, {300000}, 0, 1));
            const Array actual = withEdits(*expected, std::vector<CellEdit>{{5, 3, 9}, {5, 1, 9}, {299999, 2, 100}});
            const Comparison found = compareArrays(actual, *expected, {1e-6});
            QCOMPARE(found.mismatchedElements, 2U);
            QCOMPARE(found.first.size(), 3U);
            QCOMPARE(found.first[0].column, 1U);
            QVERIFY(found.largestError > 99);
            QCOMPARE(compareArrays(actual, *expected, {}, ColumnRange{2, 1}).mismatchedElements, 1U);
            QCOMPARE(nextMismatch(actual, {expected}, 6).value_or(Mismatch()).index, 299999U);
        }
    }

    void reductionsKeepOneOddValueInMillions()
    {
        const Array array{typeNamed("float"), {2000, 2000}, {}, {}, {{1'234'567, 0, 5}, {3'000'001, 0, nan}}};
        const auto envelope = computeEnvelope(array, 0, 0, array.count(), 100);
        QVERIFY(envelope[30].high == 5 && envelope[31].high == 0 && envelope[75].notFinite && !envelope[74].notFinite);

        const Raster raster = rasterOf(array);
        const RasterWindow window{.step = 100, .columns = 20, .rows = 20};
        const Shading shading{raster.channels, 0, 1, ColourMap::Grey};
        Pixels pixels = shadeWindow(array, raster, window, shading);
        QCOMPARE(std::ranges::count(pixels, 0xff000000), 400);
        markNotFinite(array, raster, window, shading, pixels, {});
        QCOMPARE(pixels[15 * 20], nanColour);
        markMismatches(array, {std::make_shared<const Array>(Array{array.type, array.shape})}, raster, window, pixels,
                       {});
        QCOMPARE(pixels[6 * 20 + 5], mismatchColour);
        QCOMPARE(std::ranges::count(pixels, mismatchColour), 2);
    }

    void marksPointsOnAGrid()
    {
        const auto grid = markPoints(arrayOf("float2", {0.5, 1.5, nan, 0, 9, 9}), {0, 0, 2, 2}, {1, 0, 2, 2});
        QCOMPARE(grid, (std::vector<std::uint8_t>{0, 0, 1, 0}));
    }
};

CLYDE_TEST(ArrayTest)
#include "array_test.moc"
