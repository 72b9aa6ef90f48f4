#include "made_up_program.h"
#include "plan/launch_rules.h"
#include "plan/launches.h"
#include "support/test.h"

#include <rapidcheck.h>

#include <set>

using namespace clyde;

namespace {

Sequence anySequence(int depth, std::size_t& steps)
{
    Sequence sequence;
    sequence.setsIteration = *rc::gen::arbitrary<bool>();
    sequence.repeat = sequence.setsIteration ? *rc::gen::inRange(0, 5) : 1;
    if (const std::size_t first = *rc::gen::inRange(0, 5); first < 3)
        sequence.swap = {first, (first + 1) % 3};
    for (int parts = depth > 0 ? *rc::gen::inRange(0, 4) : 0; parts > 0; --parts)
        sequence.group.push_back(anySequence(depth - 1, steps));
    if (sequence.group.empty())
        sequence.step = steps++;
    return sequence;
}

/// Walks a sequence the plain way, checking each launch against the computed answer.
struct PlainWalk {
    const Plan& plan;
    std::vector<std::size_t> names{0, 1, 2};
    std::uint64_t launches = 0;
    std::set<std::size_t> seen;

    void walk(const Sequence& sequence, std::uint64_t outerIteration)
    {
        for (std::uint64_t pass = 0; pass < sequence.repeat; ++pass) {
            const std::uint64_t iteration = sequence.setsIteration ? pass : outerIteration;
            if (sequence.step) {
                const LaunchPosition position = positionOf(plan, launches);
                RC_ASSERT(position.step == *sequence.step);
                RC_ASSERT(position.counters.iteration == iteration);
                RC_ASSERT(position.isFirstPass == seen.insert(position.step).second);
                RC_ASSERT(namesAfter(plan, launches) == names);
                ++launches;
            }
            for (const Sequence& part : sequence.group)
                walk(part, iteration);
            if (!sequence.swap.empty())
                std::swap(names[sequence.swap[0]], names[sequence.swap[1]]);
        }
    }
};

} // namespace

class LaunchesTest : public QObject {
    Q_OBJECT

private slots:
    void aKernelMayExceedTheGroupSizeThatRocmReports()
    {
        const DeviceInfo rocm{.maxWorkGroupSize = 256, .maxWorkItemSizes = {1024, 1024, 1024}};
        QVERIFY(!findBrokenRule({{64, 64}}, {.requiredLocalSize = {32, 32, 1}, .maxWorkGroupSize = 1024}, rocm));
        QVERIFY(!findBrokenRule({{2048}, {512}}, {.maxWorkGroupSize = 1024}, rocm));
        CLYDE_VERIFY_CONTAINS(findBrokenRule({{2048}, {512}}, {.maxWorkGroupSize = 256}, rocm).value().message,
                              "this kernel's limit of 256");
        CLYDE_VERIFY_CONTAINS(findBrokenRule({{64, 64}, {64, 32}}, {.maxWorkGroupSize = 2048}, rocm).value().message,
                              "the device's limit of 1024");
    }

    void positionsAndNamesAgreeWithAPlainWalk()
    {
        QVERIFY(rc::check([] {
            Plan plan;
            plan.buffers.resize(3);
            std::size_t steps = 0;
            plan.sequence = anySequence(2, steps);
            PlainWalk plain{plan};
            plain.walk(plan.sequence, 0);
            RC_ASSERT(launchCount(plan.sequence) == plain.launches);
            RC_ASSERT(namesAfter(plan, plain.launches) == plain.names);
        }));
    }

    void aTrillionPassesNeedNoWalk()
    {
        const Planning planning = test::planOf(R"(
            buffers = { a = { type = "int", shape = 1 }, b = { type = "int", shape = 1 } }
            [[steps]]
            repeat = 1_000_000_000_001
            swap = ["a", "b"]
            timed = false
            steps = [{ kernel = "nothing", global = 1 }, { kernel = "nothing", global = 1, repeat = 1 }])");
        const Plan& plan = planning.plan.value();
        QCOMPARE(launchCount(plan.sequence), 2'000'000'000'002U);
        QCOMPARE(positionOf(plan, 2'000'000'000'000).counters.iteration, 1'000'000'000'000U);
        QCOMPARE(positionOf(plan, 2'000'000'000'001).counters.iteration, 0U);
        QCOMPARE(namesAfter(plan, 2'000'000'000'002), (std::vector<std::size_t>{1, 0}));
        QVERIFY(!plan.steps[1].timed);
    }

    void suggestedSizesBreakNoRule()
    {
        QVERIFY(rc::check([] {
            const auto dimensions = *rc::gen::inRange<std::size_t>(1, 4);
            const auto anySizes = rc::gen::container<Sizes>(dimensions, rc::gen::inRange<std::uint64_t>(1, 2000));
            const LaunchSizes sizes{*anySizes, *anySizes};
            const std::vector<Sizes> suggestions = suggestLocalSizes(sizes, {}, test::madeUpDevice());
            RC_ASSERT(!suggestions.empty());
            for (const Sizes& local : suggestions)
                RC_ASSERT(!findBrokenRule({sizes.global, local}, {}, test::madeUpDevice()));
        }));
    }

    void describesGroups()
    {
        QCOMPARE(describeGroups({{512, 512}, {16, 16}}), "1,024 groups of 256");
        QCOMPARE(describeGroups({{1000}}), "1,000 work-items, grouped by the driver");
    }
};

CLYDE_TEST(LaunchesTest)
#include "launches_test.moc"
