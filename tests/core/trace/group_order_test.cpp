#include "support/test.h"
#include "trace/group_order.h"

#include <rapidcheck.h>

#include <set>

using namespace clyde;

namespace {

using ElementOfItem = std::function<std::uint64_t(const Id3&)>;

/// Whether the likely groups include the writer, where each work-item writes one element of a flat buffer.
bool guessesWriter(const TracedLaunch& launch, const ElementOfItem& elementOf, const Id3& writer)
{
    GroupOrder order(launch, {volumeOf(launch.global) * 4}, elementOf(writer));
    while (const std::optional<Id3> group = order.nextLikely()) {
        if (*group == launch.groupOf(writer))
            return true;
        const GroupTrace trace{launch, *group};
        std::uint64_t least = UINT64_MAX;
        for (std::uint32_t item = 0; item < volumeOf(launch.local); ++item)
            least = std::min(least, elementOf(trace.globalIdOf(item)));
        order.learn(*group, least);
    }
    return false;
}

} // namespace

class GroupOrderTest : public QObject {
    Q_OBJECT

private slots:
    void commonLayoutsAreGuessed()
    {
        const TracedLaunch line{.global = {64'000, 1, 1}, .local = {64, 1, 1}};
        const TracedLaunch plane{.dimensions = 2, .global = {800, 480, 1}, .local = {16, 8, 1}};
        const std::vector<std::pair<TracedLaunch, ElementOfItem>> layouts{
            {line, [](const Id3& id) { return 63'999 - id[0]; }},
            {line, [](const Id3& id) { return 3 * id[0] + 2; }},
            {line, [](const Id3& id) { return id[0] / 64; }},
            {plane, [](const Id3& id) { return id[0] * 480 + id[1]; }},
            {plane, [](const Id3& id) { return id[1] * 803 + id[0] + 1; }},
            {plane, [](const Id3& id) { return (479 - id[1]) * 800 + id[0]; }},
        };
        QVERIFY(rc::check([&] {
            const auto& layout = layouts[*rc::gen::inRange<std::size_t>(0, layouts.size())];
            const Id3& sizes = layout.first.global;
            const auto position = *rc::gen::resize(100, rc::gen::inRange<std::uint64_t>(0, volumeOf(sizes)));
            RC_ASSERT(guessesWriter(layout.first, layout.second, idAt(sizes, position)));
        }));
    }

    void everyGroupComesOnceWhateverTheyWrite()
    {
        QVERIFY(rc::check([] {
            const auto side = [] { return *rc::gen::inRange<std::uint64_t>(1, 6); };
            const Id3 counts{side(), side(), side()};
            const TracedLaunch launch{
                .dimensions = 3, .global = {counts[0] * 2, counts[1], counts[2]}, .local = {2, 1, 1}};
            GroupOrder order(launch, {10, 10, 10}, *rc::gen::inRange(0, 1000));
            std::multiset<std::uint64_t> seen;
            std::optional<Id3> group;
            while ((group = order.nextLikely()) || (group = order.nextOfRest())) {
                seen.insert(positionIn(counts, *group));
                order.learn(*group, *rc::gen::inRange(0, 1000));
            }
            RC_ASSERT(seen.size() == volumeOf(counts));
            for (std::uint64_t position = 0; position < seen.size(); ++position)
                RC_ASSERT(seen.count(position) == 1U);
        }));
    }
};

CLYDE_TEST(GroupOrderTest)
#include "group_order_test.moc"
