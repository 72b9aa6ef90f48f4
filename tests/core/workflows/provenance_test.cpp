#include "support/test.h"
#include "trace/values.h"
#include "tracing_fixture.h"

#include <set>

using namespace clyde;
using namespace clyde::test;

namespace {

/// The answer, with any warnings after it.
std::string originOf(const TraceReport& traced)
{
    return describeProvenance(*traced.provenance, *traced.report.plan) +
           TracingFixture::messagesOf(traced, Severity::Warning);
}

constexpr std::string_view manyGroups = R"(
    buffers.y = { type = "int", shape = [4096], fill = 7 }
    steps = [{ kernel = "k", global = [4096], local = [16] }])";

} // namespace

class ProvenanceTest : public QObject {
    Q_OBJECT

    TracingFixture m_tracing;

private slots:
    void followsLocalMemoryAndEarlierSteps()
    {
        m_tracing.useFile("transpose.toml");
        TraceReport traced = m_tracing.element("again", 70 * 128 + 5);
        QCOMPARE(originOf(traced),
                 "again[70, 5] = 8965 was written by work-item (69, 6) of kernel 'tiled' (step 3) at transpose.cl:14");
        traced = m_tracing.follow(traced);
        QCOMPARE(originOf(traced),
                 "tile[5, 6] = 8965 was written by work-item (70, 5) of kernel 'tiled' (step 3) at transpose.cl:12");
        traced = m_tracing.follow(traced);
        QCOMPARE(originOf(traced),
                 "out[710] = 8965 was written by work-item (5, 70) of kernel 'naive' (step 2) at transpose.cl:4");
        traced = m_tracing.follow(traced);
        QCOMPARE(originOf(traced),
                 "in[70, 5] = 8965 was written by work-item 8965 of kernel 'count' (step 1) at transpose.cl:20");
        QVERIFY(traced.provenance->reads.empty());
        QCOMPARE(originOf(m_tracing.element("again", 3, 2)),
                 "again[0, 3] = 0 is as declared: no launch had written it");
    }

    void followsSwapsDownToTheDeclaredContents()
    {
        m_tracing.useText("kernel void k(global int* from, global int* to) { int i = get_global_id(0); to[i] = from[(i "
                          "+ 1) % 8] + 1; }",
                          R"(buffers.from = { type = "int", shape = [8], formula = "100 * i" }
                             buffers.to = { type = "int", shape = [8] }
                             steps = [{ kernel = "k", global = [8], local = [2], repeat = 35, swap = ["from", "to"] }])");
        TraceReport traced = m_tracing.element("from", 0);
        QCOMPARE(originOf(traced), "to[0] = 335 was written by work-item 0 of kernel 'k' (step 1, iteration 34) at "
                                   "k.cl:1; after a swap, that buffer is 'from'");
        QCOMPARE(originOf(m_tracing.follow(traced)), "to[1] = 334 was written by work-item 1 of kernel 'k' (step 1, "
                                                     "iteration 33) at k.cl:1; after a swap, that buffer is 'from'");
        traced = m_tracing.follow(m_tracing.follow(m_tracing.element("from", 0, 2)));
        QCOMPARE(originOf(traced), "from[2] = 200 is as declared: no launch had written it");
        QVERIFY(!traced.trace);
    }

    void listsOnlyTheReadsThatFedTheValue_data()
    {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("reads");
        QTest::addColumn<QString>("unset");
        QTest::newRow("not another's") << "y[1] = x[1]; int a = x[2], b = x[3]; y[2] = b; y[0] = a + x[4];"
                                       << "x[4] x[2] "
                                       << "";
        QTest::newRow("one pass of a loop") << "for (int k = 3; k >= 0; --k) y[k] = x[k + 1];"
                                            << "x[1] "
                                            << "";
        QTest::newRow("overwritten") << "int a = x[1]; a = x[2]; y[0] = a;"
                                     << "x[2] "
                                     << "";
        QTest::newRow("a call and an array") << "int t[2]; t[0] = x[1]; t[1] = x[2]; y[0] = second(t[0], t[1]);"
                                             << "x[2] "
                                             << "";
        QTest::newRow("a choice") << "y[0] = x[1] > 0 ? x[2] : x[3];"
                                  << "x[2] "
                                  << "";
        QTest::newRow("an index") << "y[0] = x[x[5]];"
                                  << "x[1] x[5] "
                                  << "";
        QTest::newRow("only a branch") << "if (x[6] > 0) y[0] = 4;"
                                       << "x[6] "
                                       << "";
        QTest::newRow("an unset variable") << "int sum; for (int k = 0; k < 2; ++k) sum += x[k]; y[0] = sum;"
                                           << "x[1] x[0] "
                                           << "sum";
        QTest::newRow("one that is not used") << "int unused, v = unused; v = x[1]; y[0] = v;"
                                              << "x[1] "
                                              << "";
        QTest::newRow("unset local memory") << "local int t[2]; t[0] = t[1]; y[0] = t[0];"
                                            << "t[0] "
                                            << "t";
        QTest::newRow("an unset buffer") << "y[0] += 3;"
                                         << "y[0] "
                                         << "y[0]";
    }

    void listsOnlyTheReadsThatFedTheValue()
    {
        QFETCH(QString, body);
        QFETCH(QString, reads);
        QFETCH(QString, unset);
        m_tracing.useText(
            "int second(int a, int b) { return b; }\nkernel void k(global const int* x, global int* y) {" +
                body.toStdString() + "}",
            "buffers.x = { type = 'int', shape = 8, fill = 1 }\nbuffers.y = { type = 'int', shape = 4, uninitialized = "
            "true }\n"
            "steps = [{ kernel = 'k', global = 1 }]");
        m_tracing.request.device = "simulator";
        const TraceReport traced = m_tracing.element("y", 0);
        std::string listed;
        for (const std::uint32_t read : traced.provenance->reads)
            listed += describeTarget(*traced.trace, traced.trace->accesses[read]) + ' ';
        QCOMPARE(listed, reads.toStdString());
        QCOMPARE(TracingFixture::messagesOf(traced, Severity::Warning),
                 unset.isEmpty()
                     ? ""
                     : "y[0] depends on " + unset.toStdString() + ", which is uninitialised where line 2 reads it\n");
    }

    void findsTheWriter_data()
    {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("origin");
        QTest::newRow("scattered") << "y[i * 1237 % 4096] = i;"
                                   << "y[1000] = 2120 was written by work-item 2120 ";
        QTest::newRow("same value") << "y[i * 1237 % 4096] = 7;"
                                    << "y[1000] = 7 was written by work-item 2120 ";
        QTest::newRow("rewritten") << "y[i * 1237 % 4096] *= 1;"
                                   << "y[1000] = 7 was written by work-item 2120 ";
        QTest::newRow("skipped") << "if (i != 1000) y[i] = 1;"
                                 << "y[1000] = 7 is as declared";
        QTest::newRow("skipped after a read") << "if (y[i] != 7) y[i] = 1;"
                                              << "y[1000] = 7 is as declared";
        QTest::newRow("twice") << "y[i] = 1;\ny[i] = 2;"
                               << "y[1000] = 2 was written by work-item 1000 of kernel 'k' (step 1) at k.cl:2";
        QTest::newRow("part of a vector") << "if (i < 1024) vstore4((int4)(i), i, y);"
                                          << "y[1000] = 250 was written by work-item 250 ";
        QTest::newRow("pointer in a struct") << "struct { global int* p; } s = {y}; s.p[i] = 7;"
                                             << "y[1000] = 7 was written by work-item 1000 ";
    }

    void findsTheWriter()
    {
        QFETCH(QString, body);
        QFETCH(QString, origin);
        m_tracing.useText("kernel void k(global int* y) { int i = get_global_id(0); " + body.toStdString() + " }",
                          manyGroups);
        const TraceReport traced = m_tracing.element("y", 1000);
        CLYDE_VERIFY_CONTAINS(originOf(traced), origin.toStdString());
        QCOMPARE(TracingFixture::messagesOf(traced), "");
    }

    void groupsWithAtomicsRunInOrder()
    {
        m_tracing.useText(
            "kernel void k(global int* y) { int ticket = atomic_add(y, 2); y[1 + get_global_id(0) % 16] = 0; }",
            manyGroups);
        const TraceReport item = m_tracing.item({1600});
        QCOMPARE(variablesWrittenAt(*item.trace, item.cursor).back().text, "3207");
        CLYDE_VERIFY_CONTAINS(TracingFixture::messagesOf(item), "so the 100 groups before this one ran first");

        const TraceReport last = m_tracing.element("y", 0);
        QCOMPARE(originOf(last),
                 "y[0] = 8199 was last updated atomically by work-item 4095 of kernel 'k' (step 1) at k.cl:1");
        CLYDE_VERIFY_CONTAINS(TracingFixture::messagesOf(last),
                              "the last of 4,096 writes to y[0], found by simulating 256 groups");
        QCOMPARE(originOf(traceRead(m_tracing.session, m_tracing.request, item.trace, 0)),
                 "y[0] = 3207 was last updated atomically by work-item 1599 of kernel 'k' (step 1) at k.cl:1");
    }

    void followsCopiesImagesAndUnwrittenMemory()
    {
        m_tracing.useText(R"(kernel void k(global const float* x, local float* near, write_only image2d_t picture) {
            local float unset[2];
            event_t copied = async_work_group_copy(near, x + 4 * get_group_id(0), 4, 0);
            wait_group_events(1, &copied);
            float grey = unset[1] > 1e30f ? 0 : 0;
            write_imagef(picture, (int2)(get_global_id(0), 0), (float4)(near[get_local_id(0)], grey, 0, 1));
        })",
                          R"(buffers.x = { type = "float", shape = [8], formula = "i" }
                images.picture = { order = "rgba", channel = "float", shape = [1, 8] }
                steps = [{ kernel = "k", global = [8], local = [4], args = { near = { local = 4 } } }])");
        const TraceReport pixel = m_tracing.element("picture", 6);
        QCOMPARE(originOf(pixel),
                 "picture[0, 6] = (6, 0, 0, 1) was written by work-item 6 of kernel 'k' (step 1) at k.cl:6"
                 "picture[0, 6] depends on unset, which is uninitialised where line 5 reads it\n");
        QCOMPARE(originOf(m_tracing.follow(pixel, 1)), "unset[1] is uninitialised: nothing had written it");
        const TraceReport copy = m_tracing.follow(pixel);
        QCOMPARE(originOf(copy),
                 "near[2] = 6 was written by an asynchronous copy in group 1 of kernel 'k' (step 1) at k.cl:4");
        QCOMPARE(originOf(m_tracing.follow(copy)), "x[6] = 6 is as declared: no launch had written it");
    }

    void aFilteredReadIsOfWholePixels()
    {
        m_tracing.useText(
            R"(kernel void k(read_only image2d_t picture, global float4* y) {
            const sampler_t linear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
            y[0] = read_imagef(picture, linear, (float2)(1, 0.5f));
        })",
            R"(images.picture = { order = "rgba", channel = "float", shape = [1, 2], values = [1, 2, 3, 4, 3, 4, 5, 6] }
                buffers.y = { type = "float4", shape = [1] }
                steps = [{ kernel = "k", global = [1] }])");
        const TraceReport mixed = m_tracing.element("y", 0);
        QCOMPARE(mixed.provenance->value, "(2, 3, 4, 5)");
        std::set<std::string> read;
        for (const std::uint32_t index : mixed.provenance->reads)
            QVERIFY(read.insert(describeValue(*mixed.trace, mixed.trace->accesses[index])).second);
        QCOMPARE(read, std::set<std::string>({"(1, 2, 3, 4)", "(3, 4, 5, 6)"}));
    }
};

CLYDE_TEST(ProvenanceTest)
#include "provenance_test.moc"
