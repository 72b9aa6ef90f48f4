#include "support/test.h"
#include "tune/search.h"

#include <rapidcheck.h>

#include <set>

using namespace clyde;

namespace {

/// Times as kernels have them: each axis has a best value, pairs of axes interact, some configurations fail, and no
/// two neighbours are quite alike.
class Landscape {
public:
    Landscape(Grid grid, std::uint64_t seed, double ruggedness)
        : m_grid(std::move(grid)), m_seed(seed), m_ruggedness(ruggedness)
    {
        std::mt19937_64 random(seed);
        const auto unit = [&random] { return double(random() >> 11) * 0x1p-53; };
        for (std::size_t axis = 0; axis < m_grid.axisCount(); ++axis)
            m_valleys.push_back({unit(), 0.5 + 3 * unit(), 2 * unit() - 1, unit() * 6});
    }

    std::optional<double> timeOf(ConfigIndex index) const
    {
        std::minstd_rand own((index + 1) * 0x9e3779b97f4a7c15 % 2'147'483'629 + m_seed);
        if (own() % 10 == 0)
            return std::nullopt;
        const auto offset = [&](std::size_t axis) {
            return double(m_grid.choice(index, axis)) / double(m_grid.extent(axis) - 1) - m_valleys[axis].centre;
        };
        double logTime = m_ruggedness * double(own() % 1000) / 1000;
        for (std::size_t axis = 0; axis < m_valleys.size(); ++axis) {
            const Valley& valley = m_valleys[axis];
            const double along = offset(axis) + valley.coupling * offset((axis + 1) % m_valleys.size());
            logTime += valley.steepness * along * along + m_ruggedness * std::sin(12 * offset(axis) + valley.phase);
        }
        return std::exp(logTime);
    }

private:
    struct Valley {
        double centre, steepness, coupling, phase;
    };

    Grid m_grid;
    std::uint64_t m_seed;
    double m_ruggedness;
    std::vector<Valley> m_valleys;
};

bool allowsAll(ConfigIndex)
{
    return true;
}

/// Asks for `atOnce` configurations before telling of any, as a pool does.
double bestOfSearch(Search search, const Landscape& landscape, std::size_t atOnce)
{
    double best = HUGE_VAL;
    for (;;) {
        std::vector<ConfigIndex> batch;
        for (std::optional<ConfigIndex> index; batch.size() < atOnce && (index = search.next());)
            batch.push_back(*index);
        if (batch.empty())
            return best;
        for (const ConfigIndex index : batch) {
            search.tell(index, landscape.timeOf(index));
            best = std::min(best, landscape.timeOf(index).value_or(HUGE_VAL));
        }
    }
}

double bestOfSample(const Grid& grid, const Landscape& landscape, std::uint64_t count, std::uint64_t seed)
{
    std::mt19937_64 random(seed);
    double best = HUGE_VAL;
    while (count-- > 0)
        best = std::min(best, landscape.timeOf(random() % grid.size()).value_or(HUGE_VAL));
    return best;
}

} // namespace

class SearchTest : public QObject {
    Q_OBJECT

private slots:
    void beatsRandomSampling_data()
    {
        QTest::addColumn<std::vector<std::uint64_t>>("extents");
        QTest::addColumn<double>("ruggedness");
        QTest::addColumn<int>("atOnce");
        const std::vector<std::uint64_t> few(5, 10), many{5, 5, 5, 5, 5, 4, 2, 2, 2};
        QTest::newRow("smooth") << few << 0.02 << 1;
        QTest::newRow("rugged") << few << 0.15 << 1;
        QTest::newRow("rugged, 16 at once") << few << 0.15 << 16;
        QTest::newRow("many short axes, 16 at once") << many << 0.1 << 16;
    }

    void beatsRandomSampling()
    {
        QFETCH(std::vector<std::uint64_t>, extents);
        QFETCH(double, ruggedness);
        QFETCH(int, atOnce);
        constexpr int landscapes = 20, budget = 200;
        const Grid grid(extents);
        QCOMPARE(grid.size(), 100'000U);
        const Candidates candidates(grid, allowsAll);
        int wins = 0;
        double logGain = 0, logGainOverFivefold = 0;
        for (int seed = 0; seed < landscapes; ++seed) {
            const Landscape landscape(grid, seed, ruggedness);
            const double guided = bestOfSearch(Search(candidates, budget, seed), landscape, atOnce);
            const double sampled = bestOfSample(grid, landscape, budget, seed + 100);
            wins += guided < sampled ? 1 : 0;
            logGain += std::log(sampled / guided) / landscapes;
            logGainOverFivefold +=
                std::log(bestOfSample(grid, landscape, 5 * budget, seed + 100) / guided) / landscapes;
        }
        qInfo("wins %d of %d; its best is %.3f times as fast, and %.3f against five times the budget", wins, landscapes,
              std::exp(logGain), std::exp(logGainOverFivefold));
        QVERIFY(wins >= 17);
        QVERIFY(logGainOverFivefold > 0);
    }

    void shardsGiveEachAllowedConfigurationOnce()
    {
        QVERIFY(rc::check([] {
            const Grid grid(*rc::gen::container<std::vector<std::uint64_t>>(3, rc::gen::inRange<std::uint64_t>(1, 7)));
            const auto count = *rc::gen::inRange<std::uint64_t>(1, 6), every = *rc::gen::inRange<std::uint64_t>(2, 5);
            const auto budget = *rc::gen::element(std::optional<std::uint64_t>(), std::optional<std::uint64_t>(20));
            const auto allows = [every](ConfigIndex index) { return index % every != 0; };
            const std::uint64_t allowed = grid.size() - (grid.size() + every - 1) / every;
            std::set<ConfigIndex> given;
            for (std::uint64_t number = 1; number <= count; ++number) {
                const Candidates candidates(grid, allows, {number, count});
                Search search(candidates, budget, number);
                std::uint64_t own = 0;
                for (; const auto index = search.next(); ++own) {
                    RC_ASSERT(*index < grid.size() && allows(*index) && given.insert(*index).second);
                    search.tell(*index, double(*index % 7));
                }
                RC_ASSERT(own == std::min(budget.value_or(allowed), (allowed + count - number) / count));
            }
            RC_ASSERT(budget || given.size() == allowed);
        }));
    }

    void samplesAGridThatIsTooLargeToList()
    {
        const Grid grid(std::vector<std::uint64_t>(15, 10));
        const auto allows = [&grid](ConfigIndex index) { return grid.choice(index, 0) + grid.choice(index, 14) == 3; };
        const Candidates first(grid, allows, {1, 2}), second(grid, allows, {2, 2});
        Search search(first, 100, 0);
        int count = 0;
        for (; const auto index = search.next(); ++count) {
            QVERIFY(allows(*index) && !second.contains(*index));
            search.tell(*index, double(grid.choice(*index, 3)));
        }
        QCOMPARE(count, 100);

        const Candidates none(grid, [](ConfigIndex) { return false; });
        QVERIFY(!Search(none, 100, 0).next());
    }

    void leavesOutWhatAnEarlierSearchTried()
    {
        const Candidates candidates(Grid({3}), allowsAll);
        Search search(candidates, {}, 0);
        search.tell(0, 1.0);
        search.tell(2, std::nullopt);
        QCOMPARE(search.next(), std::optional<ConfigIndex>(1));
        QVERIFY(!search.next());
    }
};

CLYDE_TEST(SearchTest)
#include "search_test.moc"
