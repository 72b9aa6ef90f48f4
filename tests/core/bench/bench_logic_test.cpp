#include "base/hash.h"
#include "base/tables.h"
#include "base/text.h"
#include "bench/distribution.h"
#include "bench/history.h"
#include "bench/line_diff.h"
#include "support/paths.h"
#include "support/test.h"

#include <fmt/ranges.h>
#include <rapidcheck.h>

#include <numeric>
#include <random>

using namespace clyde;
using namespace clyde::test;

namespace {

std::vector<std::uint64_t> noisyTimes(std::mt19937_64& random, std::size_t count, double median)
{
    std::vector<std::uint64_t> times(count);
    std::ranges::generate(times, [&] { return std::uint64_t(median * std::lognormal_distribution(0.0, 0.2)(random)); });
    return times;
}

std::string sweepText(std::string_view text)
{
    const Result<std::vector<Number>> values = parseSweepValues(text);
    if (!values)
        return values.error().message;
    std::vector<std::string> words;
    std::ranges::transform(*values, std::back_inserter(words), &Number::toString);
    return fmt::format("{}", fmt::join(words, " "));
}

HistoryEntry benchOf(const std::string& path, const std::string& text)
{
    return {.kind = HistoryEntry::Kind::Bench, .time = {100, 99, 101, 50}, .files = {{path, text}}};
}

} // namespace

class BenchLogicTest : public QObject {
    Q_OBJECT

private slots:
    void theIntervalHoldsTheMedianNineteenTimesInTwenty()
    {
        std::mt19937_64 random(1);
        for (const std::size_t count : {6, 17, 100}) {
            int held = 0;
            for (int trial = 0; trial < 1000; ++trial) {
                const Estimate estimate = estimateMedian(noisyTimes(random, count, 1e6));
                held += estimate.low <= 1e6 && 1e6 <= estimate.high ? 1 : 0;
            }
            QVERIFY2(held >= 935 && held <= 985, std::to_string(held).c_str());
        }
        std::vector<std::uint64_t> ranks(100);
        std::iota(ranks.begin(), ranks.end(), 1);
        const Estimate estimate = estimateMedian(ranks);
        QCOMPARE(std::tie(estimate.low, estimate.median, estimate.high), std::tuple(40.0, 50.5, 61.0));
    }

    void noiseIsSeldomADifferenceAndAThirdAlwaysIs()
    {
        std::mt19937_64 random(2);
        const auto estimate = [&random](double median) { return estimateMedian(noisyTimes(random, 100, median)); };
        int falseAlarms = 0;
        for (int trial = 0; trial < 200; ++trial) {
            falseAlarms += compareEstimates(estimate(1e6), estimate(1e6)) == Difference::Unclear ? 0 : 1;
            QCOMPARE(compareEstimates(estimate(1e6), estimate(1.33e6)), Difference::Faster);
        }
        QVERIFY(falseAlarms <= 4);
        QCOMPARE(compareTimes({3000, 3000, 3000, 99}, {2000, 2000, 2000, 99}, 1000), Difference::Unclear);
        QCOMPARE(compareTimes({9000, 9000, 9000, 1}, {2000, 2000, 2000, 99}, 1), Difference::Unclear);
    }

    void aDistributionCountsEverySample()
    {
        QVERIFY(rc::check([] {
            const auto samples = *rc::gen::nonEmpty(
                rc::gen::container<std::vector<std::uint64_t>>(rc::gen::inRange<std::uint64_t>(0, 1'000'000'000'000)));
            const Distribution distribution = distributionOf(samples, 16);
            RC_ASSERT(distribution.counts.size() <= 16U && distribution.counts.front() > 0U);
            RC_ASSERT(std::reduce(distribution.counts.begin(), distribution.counts.end(), distribution.beyond) ==
                      samples.size());
        }));
    }

    void sweepsAreListsOrRanges()
    {
        QCOMPARE(sweepText("64, 100, 1 << 10"), "64 100 1024");
        QCOMPARE(sweepText("64..300"), "64 128 256");
        QCOMPARE(sweepText("1..1000:x10"), "1 10 100 1000");
        QCOMPARE(sweepText("-2..2:+2"), "-2 0 2");
        QCOMPARE(sweepText("0.1..0.3:+0.1"), "0.1 0.2 0.3");
        CLYDE_VERIFY_CONTAINS(sweepText("0..8"), "never grows");
        CLYDE_VERIFY_CONTAINS(sweepText("8..1"), "before its start");
        CLYDE_VERIFY_CONTAINS(sweepText("1..1e18:+1"), "at most 64");
        CLYDE_VERIFY_CONTAINS(sweepText("1,,2"), "not a number");
        CLYDE_VERIFY_CONTAINS(sweepText(""), "needs values");
    }

    void aDiffHoldsBothTexts()
    {
        QVERIFY(rc::check([] {
            const auto text = rc::gen::map(
                rc::gen::container<std::vector<std::string>>(rc::gen::element<std::string>("a\n", "b\n", "c\n", "\n")),
                [](const auto& lines) { return fmt::format("{}", fmt::join(lines, "")); });
            const std::string before = *text;
            const std::string after = *text;
            std::string old;
            std::string now;
            for (const DiffLine& line : diffLines(before, after)) {
                old += line.kind == DiffLine::Kind::Added ? "" : std::string(line.text) + '\n';
                now += line.kind == DiffLine::Kind::Removed ? "" : std::string(line.text) + '\n';
            }
            RC_ASSERT(old == before && now == after);
        }));
        QCOMPARE(unifiedDiff("1\n2\n3\n4\n5\n6\n", "1\n2\n3\n4\nfive\n6\n"),
                 "@@ -2,5 +2,5 @@\n 2\n 3\n 4\n-5\n+five\n 6\n");
    }

    void tablesKeepTextAsText()
    {
        QCOMPARE(csvCell("=A1"), "\"'=A1\"");
        QCOMPARE(csvCell("6\" x"), "\"6\"\" x\"");
        QCOMPARE(alignedTable({{"a", "empty", "b"}, {"1 µs", "", "2"}}), "a     b\n1 µs  2\n");
    }

    void theHistoryDropsItsOldestButNeverThePinned()
    {
        const ScratchFolder folder;
        const History history(folder.path("k.toml"));
        valueOf(history.add(benchOf("/k.cl", "caf\xe9")));
        QVERIFY(history.pin(1));
        for (std::size_t run = 0; run < History::capacity + 1; ++run)
            valueOf(history.add(benchOf("/k.cl", "")));
        const std::vector<HistoryEntry> entries = history.entries();
        QCOMPARE(entries.size(), History::capacity);
        QVERIFY(entries[0].isPinned && entries[1].number == 4);
        QCOMPARE(entries[0].files.front().text, "caf\xe9");
        QVERIFY(!history.pin(2));
    }

    void aDamagedRunIsLeftOutAndNeverRestored()
    {
        const ScratchFolder folder;
        const History history(folder.path("k.toml"));
        const std::string kernel = folder.write("k.cl", "now");
        for (const char* text : {"first", "second"})
            valueOf(history.add(benchOf(kernel, text)));
        const std::string stored = fmt::format("{}/clyde/history/{}/2.run", qgetenv("XDG_DATA_HOME").toStdString(),
                                               hashHex(folder.path("k.toml")));
        QVERIFY(writeFile(stored, replaceAll(valueOf(readFile(stored)), "second", "secant")));
        QCOMPARE(history.entries().size(), 1U);
        QVERIFY(!history.restore(2));
        QCOMPARE(folder.read("k.cl"), "now");
        QCOMPARE(valueOf(history.add(benchOf(kernel, "third"))), 3U);
    }

    void restoringLosesNoText()
    {
        const ScratchFolder folder;
        const History history(folder.path("k.toml"));
        valueOf(history.add(benchOf(folder.write("k.cl", "\xef\xbb\xbfnew\r\n"), "old\r\n")));
        QCOMPARE(valueOf(history.restore(1)).size(), 1U);
        QCOMPARE(folder.read("k.cl"), "\xef\xbb\xbfold\r\n");
        valueOf(history.restore(2));
        QCOMPARE(folder.read("k.cl"), "\xef\xbb\xbfnew\r\n");
    }
};

CLYDE_TEST(BenchLogicTest)
#include "bench_logic_test.moc"
