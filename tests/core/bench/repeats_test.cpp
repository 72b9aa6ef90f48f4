#include "plan/launches.h"
#include "support/drivers.h"
#include "support/paths.h"
#include "support/test.h"
#include "workflows/run.h"

#include <QDirIterator>

using namespace clyde;
using namespace clyde::test;

namespace {

// `tally` adds into bins that it never clears. `note` prints, so its launches can be counted.
constexpr std::string_view tallySource = R"(
    kernel void tally(global const int* in, global int* bins) { atomic_inc(&bins[in[get_global_id(0)] & 3]); }
    kernel void note(global int* bins, int amount) { bins[0] += amount; printf("note %d\n", amount); }
    kernel void grow(global const int* bins, global int* next) { next[get_global_id(0)] = bins[get_global_id(0)] + 1; })";

std::vector<int> binsOf(const ExecuteAnswer& answer)
{
    const Array& array = *answer.run.buffers.at(1).after;
    std::vector<int> values;
    for (std::uint64_t index = 0; index < array.count(); ++index)
        values.push_back(static_cast<int>(array.valueAt(index, columnsOf(array.type).front()).toDouble()));
    return values;
}

QStringList generatedCode(const ScratchFolder& cache)
{
    QStringList names;
    for (QDirIterator files(cache.path().c_str(), {"*.so"}, QDir::Files, QDirIterator::Subdirectories);
         files.hasNext();)
        if (const QString path = files.next(); path.contains("goffs0"))
            names << path.section('/', -3, -2);
    names.sort();
    return names;
}

} // namespace

class RepeatsTest : public QObject {
    Q_OBJECT

    ScratchFolder m_folder;
    std::optional<Session> m_session;

    Request requestFor(std::string_view steps)
    {
        m_folder.write("k.cl", tallySource);
        return {.files = {m_folder.write("k.toml", fmt::format(R"(format = 1
            sources = ["k.cl"]
            buffers.in = {{ type = "int", shape = [64], formula = "i" }}
            buffers.bins = {{ type = "int", shape = [4] }}
            buffers.next = {{ type = "int", shape = [4] }}
            steps = [{}])",
                                                               steps))}};
    }

    Execution repeat(std::string_view steps, const RepeatRule& rule, bool wantsData = true)
    {
        const Report prepared = prepareExperiment(*m_session, requestFor(steps));
        if (!prepared.plan)
            qFatal("%s", prepared.diagnostics.front().message.c_str());
        return m_session->execute(*prepared.device, {.plan = *prepared.plan,
                                                     .wantedData = std::vector(3, wantsData),
                                                     .endLaunch = launchCount(prepared.plan->sequence),
                                                     .repeats = rule});
    }

private slots:
    void initTestCase()
    {
        qputenv("OCL_ICD_VENDORS", driverRegistry({"pocl"}).toUtf8());
        m_session.emplace();
    }

    void cleanupTestCase() { m_session.reset(); }

    void aKernelThatAssumesZerosGetsThemEveryTime()
    {
        const RepeatRule rule{.warmUpNs = 2'000'000, .leastRepeats = 5, .mostRepeats = 5};
        const ExecuteAnswer answer = repeat(R"({ kernel = "tally", global = [64] })", rule).answer.value();
        QCOMPARE(binsOf(answer), std::vector({16, 16, 16, 16}));
        QCOMPARE(answer.samples.totalNs.size(), 5U);
        QVERIFY(answer.samples.warmUps > 0);
        QCOMPARE(answer.run.steps.front().launches, 1U);
        // Memory that is not shared is used again, and must be filled again.
        for (int run = 0; run < 2; ++run)
            QCOMPARE(
                repeat(R"({ kernel = "tally", global = [64] })", rule, false).answer->run.buffers[1].statistics.max,
                Number(16));
    }

    void imagesAreRestoredToo()
    {
        m_folder.write("i.cl", "kernel void next(read_only image2d_t from, write_only image2d_t to) {\n"
                               "    int2 at = (int2)(get_global_id(0), get_global_id(1));\n"
                               "    write_imagef(to, at, read_imagef(from, at) + 1);\n}\n");
        const Report prepared = prepareExperiment(*m_session, {.files = {m_folder.write("i.toml", R"(
            sources = ["i.cl"]
            images.a = { order = "rgba", channel = "float", shape = [3, 5], fill = 10 }
            images.b = { order = "rgba", channel = "float", shape = [3, 5] }
            steps = [{ kernel = "next", global = [5, 3], args = ["a", "b"] },
                     { kernel = "next", global = [5, 3], args = ["b", "a"] }])")}});
        const Execution execution =
            m_session->execute(*prepared.device, {.plan = *prepared.plan,
                                                  .wantedData = {true, true},
                                                  .endLaunch = 2,
                                                  .repeats = RepeatRule{.leastRepeats = 3, .mostRepeats = 3}});
        QCOMPARE(execution.answer->run.buffers[0].statistics.min, Number(12.0));
        QCOMPARE(execution.answer->run.buffers[0].statistics.max, Number(12.0));
    }

    void untimedStepsAtEitherEndRunOnce()
    {
        const auto [answer, printed] = repeat(R"(
            { kernel = "note", global = [1], args = { amount = 100 }, timed = false },
            { kernel = "tally", global = [64] },
            { kernel = "note", global = [1], args = { amount = 1000 }, timed = false })",
                                              {.leastRepeats = 4, .mostRepeats = 4});
        QCOMPARE(printed.text, "note 100\nnote 1000\n");
        QCOMPARE(binsOf(*answer), std::vector({1116, 16, 16, 16}));
        QCOMPARE(answer->samples.stepNs[1], answer->samples.totalNs);
        QVERIFY(answer->samples.stepNs[0].empty());
    }

    void swappedBuffersAreRestored()
    {
        const auto steps = R"({ kernel = "grow", global = [4], repeat = 3, swap = ["bins", "next"] })";
        QCOMPARE(binsOf(*repeat(steps, {.leastRepeats = 3, .mostRepeats = 3}).answer), std::vector({3, 3, 3, 3}));
    }

    void theRuleEndsTheRepeats()
    {
        const auto samplesUnder = [this](const RepeatRule& rule) {
            return repeat(R"({ kernel = "tally", global = [64] })", rule).answer->samples;
        };
        const Samples hopeless = samplesUnder({.leastRepeats = 50, .mostRepeats = 50, .giveUpAboveNs = 0});
        QVERIFY(hopeless.end == Samples::End::GaveUp && hopeless.totalNs.size() == 1);
        QCOMPARE(samplesUnder({.leastRepeats = 3, .mostRepeats = 1000, .budgetNs = 0}).totalNs.size(), 3U);
        const Samples stable = samplesUnder({.leastRepeats = 7, .mostRepeats = 1000, .precision = 1e9});
        QVERIFY(stable.end == Samples::End::Stable && stable.totalNs.size() == 7);
    }

    void theBufferThatIsLookedAtComesFirst()
    {
        m_folder.write("early.cl", "kernel void mark(global int* large, global int* small) { *large = *small = 7; }");
        Request request{.files = {m_folder.write("early.toml", R"(format = 1
            sources = ["early.cl"]
            buffers = { large = { type = "int", shape = [9_000_000] }, small = { type = "int", shape = [1] } }
            steps = [{ kernel = "mark", global = [1] }])")},
                        .editing = Editing{.isTrusted = true, .lookedAt = "small"}};
        std::optional<EarlyResult> early;
        request.editing->showEarly = [&early](const auto& /*plan*/, const EarlyResult& result) { early = result; };
        const Report report = runExperiment(*m_session, request);
        QVERIFY(early && early->buffer == 1 && early->result.after);
        QCOMPARE(early->result.statistics.max, Number(7));
        QCOMPARE(std::ranges::find(report.run->commands, CommandTiming::Kind::Download, &CommandTiming::kind)->name,
                 "small");
    }

    void codeIsGeneratedAheadWithNoLaunchAndNoWaste()
    {
        const ScratchFolder cache;
        const QByteArray usualCache = qgetenv("POCL_CACHE_DIR");
        qputenv("POCL_CACHE_DIR", cache.path().c_str());
        m_folder.write("ahead.cl", R"(
            kernel void unused(global int* out) { *out = 1; }
            kernel void chosen(global int* out) { if (get_global_id(0) == 0) printf("launched\n"); }
            kernel void open(global int* out) { *out = 2; })");
        const Request request{.files = {m_folder.write("ahead.toml", R"(format = 1
            sources = ["ahead.cl"]
            buffers.out = { type = "int", shape = [1] }
            steps = [{ kernel = "chosen", global = [131072], local = [8] }, { kernel = "open", global = [256, 256] },
                     { kernel = "open", global = [1000] }])")}};
        Session session;
        generateCodeAhead(session, prepareExperiment(session, request));
        usualCache.isEmpty() ? qunsetenv("POCL_CACHE_DIR") : qputenv("POCL_CACHE_DIR", usualCache);
        QTRY_COMPARE_WITH_TIMEOUT(generatedCode(cache).size(), 3, 120'000);
        const QStringList ahead = generatedCode(cache);
        QCOMPARE(ahead.front(), "chosen/8-1-1-goffs0");
        QCOMPARE(runExperiment(session, request).output, "launched\n");
        QCOMPARE(generatedCode(cache), ahead);
    }
};

CLYDE_TEST(RepeatsTest)
#include "repeats_test.moc"
