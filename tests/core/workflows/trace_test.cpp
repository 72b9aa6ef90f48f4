#include "support/fuzz.h"
#include "support/test.h"
#include "trace/stepping.h"
#include "trace/traffic.h"
#include "trace/values.h"
#include "trace/watch.h"
#include "tracing_fixture.h"

using namespace clyde;
using namespace clyde::test;

namespace {

Cursor runToLine(const GroupTrace& trace, Cursor from, int line, const char* file = "shapes.cl")
{
    const std::array breakpoints{SourceLocation{sourcePath("tests/data/trace/" + std::string(file)), line}};
    return runToBreakpoint(trace, from, breakpoints, Direction::Forwards);
}

std::string shownValues(const std::vector<TracedValue>& values)
{
    std::string text;
    for (const TracedValue& value : values)
        text += fmt::format("{}{} = {}", text.empty() ? "" : "; ", value.name, value.text);
    return text;
}

/// A word for each work-item: its arm, or "-".
std::string armsTaken(const GroupTrace& trace, Cursor cursor)
{
    std::string text;
    for (const BranchTaken& branch : branchesAt(trace, cursor))
        for (const std::optional<std::uint32_t>& arm : branch.arms)
            text += (arm ? trace.conditions[branch.condition].arms[*arm] : "-") + '|';
    return text;
}

LineProfile profileOfLine(const GroupTrace& trace, int line)
{
    for (const LineProfile& profile : profileLines(trace))
        if (profile.location.line == line && profile.location.file.ends_with(".cl"))
            return profile;
    return {};
}

using Counts = std::vector<std::uint64_t>;

Counts countsOf(const Traffic& traffic)
{
    return {traffic.reads, traffic.writes, traffic.requests, traffic.transactions, traffic.leastTransactions};
}

} // namespace

class TraceTest : public QObject {
    Q_OBJECT

    TracingFixture m_tracing;

private slots:
    void showsTheVariablesInScope()
    {
        m_tracing.useFile("shapes.toml");
        const TraceReport traced = m_tracing.item({6});
        const GroupTrace& trace = *traced.trace;
        QCOMPARE(TracingFixture::messagesOf(traced), "");
        QCOMPARE(traced.cursor.item, 2);
        const std::string always =
            "in = &in[0]; out = &out[0]; points = &points[0]; i = 6; v = (6, 16, 26, 36); mine = &out[6]; ";

        const Cursor inLoop = runToLine(trace, runToLine(trace, traced.cursor, 20), 20);
        QCOMPARE(shownValues(variablesAt(trace, inLoop)),
                 always + "calls = 0; squares = {36, ?, ?}; k = 1; square = 49");
        QCOMPARE(shownValues(variablesWrittenAt(trace, inLoop)), "squares = {36, 49, ?}");
        QCOMPARE(shownValues(variablesAt(trace, runToLine(trace, inLoop, 24))),
                 always + "calls = 1; squares = {36, 49, ?}; p = {at = (6, 16), tags = {6, 6}}; far = 18");

        const Cursor inHeader = runToLine(trace, traced.cursor, 9, "shapes.h");
        QCOMPARE(shownValues(variablesAt(trace, inHeader)), "value = 6; doubled = 12");
        QCOMPARE(shownValues(variablesAt(trace, inHeader, 1)), "p = {at = (6, 16), tags = {6, 6}}; calls = &calls");
        std::string stack;
        for (const CallFrame& frame : callStackAt(trace, inHeader))
            stack += fmt::format("{}:{} ", frame.function, trace.locationAt(frame.cursor).line);
        QCOMPARE(stack, "twice:9 reach:8 shapes:23 ");
    }

    void stepsInBothDirections()
    {
        m_tracing.useFile("shapes.toml");
        const TraceReport traced = m_tracing.item({2});
        const GroupTrace& trace = *traced.trace;
        Cursor cursor = runToLine(trace, traced.cursor, 23);
        const auto lineAfter = [&](Stride stride, Direction direction = Direction::Forwards) {
            cursor = stepFrom(trace, cursor, stride, direction);
            return trace.locationAt(cursor).line;
        };
        QCOMPARE(lineAfter(Stride::Over), 24);
        QCOMPARE(lineAfter(Stride::Over, Direction::Backwards), 23);
        QCOMPARE(lineAfter(Stride::Into), 7);
        QCOMPARE(lineAfter(Stride::Over), 8);
        QCOMPARE(lineAfter(Stride::Into), 8);
        QCOMPARE(fileNameOf(trace.locationAt(cursor).file), "shapes.h");
        QCOMPARE(lineAfter(Stride::Out), 8);
        QCOMPARE(lineAfter(Stride::Into, Direction::Backwards), 9);
        QCOMPARE(lineAfter(Stride::Out, Direction::Backwards), 8);
        QCOMPARE(lineAfter(Stride::Out), 23);
        QCOMPARE(lineAfter(Stride::Out), 34);
        QCOMPARE(lineAfter(Stride::Into), 34);
        const std::array breakpoints{trace.locationAt(runToLine(trace, traced.cursor, 19))};
        cursor = runToBreakpoint(trace, cursor, breakpoints, Direction::Backwards);
        QCOMPARE(shownValues(variablesWrittenAt(trace, cursor)), "square = 9");
        // Work-item i tests the one-line loop's condition i + 1 times.
        QCOMPARE(profileOfLine(trace, 31).executions, 1 + 2 + 3 + 4);
    }

    void evaluatesWatches()
    {
        m_tracing.useText(R"(#define TWICE (2 * ONE)
#define ONE 1
typedef struct { int id; float2 at; } Body;
kernel void k(global const float* x, global Body* bodies, local int* tile)
{
    int i = get_global_id(0), unset, pair[2] = {7, -7};
    int* second = pair + 1;
    tile[get_local_id(0)] = 10 * i;
    bodies[i].at.y = 0.1f;
    barrier(CLK_LOCAL_MEM_FENCE);
    bodies[i].id = x[i] + *second;
})",
                          R"(buffers.x = { type = "float", shape = [8], formula = "i + 0.5f" }
                buffers.bodies = { type = "Body", shape = [8] }
                steps = [{ kernel = "k", global = [8], local = [4], args.tile.local = 4 }])");
        const TraceReport traced = m_tracing.item({5});
        const Cursor cursor = runToLine(*traced.trace, traced.cursor, 11);
        const PlainMacros macros = plainMacrosOf(traced.report.source->source);
        const std::pair<const char*, const char*> watches[] = {
            {"i / TWICE", "2"},
            {"-i / 2 * 2 + i % 2", "-3"},
            {"(float)i / 2", "2.5"},
            {"i >= 5 && pair[1] < 0 ? 1 << i : 0", "32"},
            {"(uchar)(i - 6)", "255"},
            {"x[i + 1] * 2", "13"},
            {"fmax(x[i], 1e1f)", "10"},
            {"tile[get_local_id(0) - 1]", "40"},
            {"*second + second[-1]", "0"},
            {"bodies[i].at.y == 0.1f", "1"},
            {"bodies[i].at", "(?, 0.1)"},
            {"x[0]", "not known: this work-group does not read x[0]"},
            {"x[i + 3]", "x[8] is out of bounds"},
            {"pair[2]", "pair[2] is out of bounds"},
            {"unset + 1", "unset is uninitialised"},
            {"j", "j is not in scope here"},
            {"i +", "expected a number or a name at the end"},
        };
        for (const auto& [expression, text] : watches) {
            const Result<TracedValue> value = evaluateWatch(*traced.trace, cursor, 0, expression, macros);
            QCOMPARE(value ? value->text : value.error().message, text);
        }
        std::vector<std::string> samples;
        samples.reserve(std::size(watches));
        for (const auto& [expression, text] : watches)
            samples.emplace_back(expression);
        fuzz(samples, 5000, [&](const std::string& expression) {
            const Result<TracedValue> value = evaluateWatch(*traced.trace, cursor, 0, expression, macros);
            QVERIFY2(value ? !value->text.empty() : namesACause(value.error().message), expression.c_str());
        });
        QVERIFY(!evaluateWatch(*traced.trace, cursor, 0, std::string(100'000, '(')));
        QVERIFY(!evaluateWatch(*traced.trace, cursor, 0, "A", {{"A", "A + A"}}));
        QCOMPARE(valueAcrossGroup(*traced.trace, cursor, "x[i] - i")[3]->text, "0.5");
    }

    void comparesTheWorkItemsOfAGroup()
    {
        m_tracing.useFile("shapes.toml");
        const TraceReport traced = m_tracing.item({3});
        const GroupTrace& trace = *traced.trace;
        const auto across = [&trace](Cursor cursor, std::string_view path) {
            std::string text;
            for (const std::optional<TracedValue>& value : valueAcrossGroup(trace, cursor, path))
                text += (value ? value->text : "-") + ' ';
            return text;
        };
        QCOMPARE(across(runToLine(trace, traced.cursor, 24), "p.at.y"), "10 11 12 13 ");
        QCOMPARE(across(runToLine(trace, traced.cursor, 24), "squares[1]"), "1 4 9 16 ");
        QCOMPARE(armsTaken(trace, runToLine(trace, traced.cursor, 24)), "false|false|true|false|");
        QCOMPARE(armsTaken(trace, runToLine(trace, traced.cursor, 26)), "default|case 1, 2|case 1, 2|default|");
        Cursor thirdPass = traced.cursor;
        for (int pass = 0; pass < 3; ++pass)
            thirdPass = runToLine(trace, thirdPass, 31);
        QCOMPARE(across(thirdPass, "far"), "- - -6 16 ");
        QCOMPARE(armsTaken(trace, thirdPass), "-|-|false|true|");
    }

    void oneGroupOfALargeLaunchAgreesWithTheDevice()
    {
        m_tracing.useText(R"(kernel void k(global const float* x, global float* y, global ulong4* sizes) {
            size_t i = get_global_id(0) - get_global_offset(0);
            y[i] = y[i] + sqrt(x[i]);
            if (get_local_id(0) == 0)
                sizes[get_group_id(0)] = (ulong4)(get_global_size(0), get_num_groups(0), get_group_id(0), get_global_id(0));
        })",
                          R"([buffers]
            x = { type = "float", shape = [1_000_000], random = [0, 9] }
            y = { type = "float", shape = [1_000_000], fill = 1 }
            sizes = { type = "ulong4", shape = [10_000] }
            [[steps]]
            kernel = "k"
            global = [1_000_000]
            local = [100]
            offset = [7]
            repeat = 3)");
        const TraceReport traced = m_tracing.item({765'407}, "k", 2);
        QCOMPARE(TracingFixture::messagesOf(traced), "");
        const GroupTrace& trace = *traced.trace;
        const Report native = runExperiment(m_tracing.session, m_tracing.request);
        int compared = 0;
        for (const MemoryAccess& access : trace.accesses) {
            if (access.writes() && trace.regions[access.region].name == "y") {
                const double expected = native.run->buffers[1].after->valueAt(access.offset / 4, {}).toDouble();
                QVERIFY(std::abs(loadScalar(Scalar::Float, bytesWritten(trace, access).data()).toDouble() - expected) <
                        1e-5);
                ++compared;
            } else if (access.writes()) {
                QCOMPARE(describeTarget(trace, access) + describeValue(trace, access),
                         "sizes[7654](1000000, 10000, 7654, 765407)");
            }
        }
        QCOMPARE(compared, 100);
    }

    // A group is 32 x 32, so each of its 32 rows is a warp, with x from 0 to 31. Rows of `in` and `out` are 512 bytes.
    //
    // Naive: a warp reads 32 neighbouring floats, 128 aligned bytes: 4 sectors. It writes 32 floats that lie a row
    // apart: 32 sectors, where 4 could hold them. In all, 32 * (4 + 32) = 1,152 sectors against 32 * 8 = 256.
    //
    // Tiled: both global accesses are of neighbours: 32 * 4 = 128 sectors each. tile[y][x] is word 32y + x, in bank x:
    // one pass. tile[x][y] is word 32x + y, in bank y for the whole warp: 32 passes, so 31 conflicts a warp and 992 in
    // all.
    //
    // Padded: tile[x][y] is word 33x + y, in bank (x + y) mod 32, which differs for each x: one pass.
    void transposesCostWhatTheModelSays()
    {
        m_tracing.useFile("transpose.toml");
        const LineProfile naive = profileOfLine(*m_tracing.item({40, 70}, "naive").trace, 4);
        QCOMPARE(naive.executions, 1024);
        QCOMPARE(countsOf(naive.global), Counts({1024, 1024, 64, 1152, 256}));

        const TracePointer tiled = m_tracing.item({40, 70}, "tiled").trace;
        QCOMPARE(countsOf(profileOfLine(*tiled, 12).global), Counts({1024, 0, 32, 128, 128}));
        QCOMPARE(countsOf(profileOfLine(*tiled, 14).global), Counts({0, 1024, 32, 128, 128}));
        QCOMPARE(countsOf(profileOfLine(*tiled, 12).local), Counts({0, 1024, 32, 32, 32}));
        QCOMPARE(countsOf(profileOfLine(*tiled, 14).local), Counts({1024, 0, 32, 1024, 32}));
        QCOMPARE(profileOfLine(*tiled, 14).local.excess(), 992);

        m_tracing.request.overrides.settings = {{"PAD", "1"}};
        QCOMPARE(countsOf(profileOfLine(*m_tracing.item({40, 70}, "tiled").trace, 14).local),
                 Counts({1024, 0, 32, 32, 32}));
    }

    void localMemoryIsAsItStoodThen()
    {
        m_tracing.useFile("transpose.toml");
        const TraceReport traced = m_tracing.item({3, 0}, "tiled");
        const GroupTrace& trace = *traced.trace;
        const auto tile =
            std::uint32_t(std::ranges::find(trace.regions, "tile", &Region::name) - trace.regions.begin());
        const auto written = [&](std::uint32_t time) {
            return 1024 - std::ranges::count(localMemoryAt(trace, tile, time).lastWrites, noIndex);
        };
        QCOMPARE(written(trace.stopAt(runToLine(trace, traced.cursor, 12, "transpose.cl")).time), 3);
        QCOMPARE(trace.intervalStarts.size(), 2);
        QCOMPARE(written(trace.intervalStarts[1]), 1024);
        QCOMPARE(localMemoryAt(trace, tile, trace.intervalStarts[1]).contents.valueAt(3, {}).toDouble(), 3 * 128);
        const Cursor last = runToLine(trace, traced.cursor, 14, "transpose.cl");
        QCOMPARE(findAccesses(trace, trace.locationAt(last), 0).size(), 0);
        QCOMPARE(findAccesses(trace, trace.locationAt(last), 1).size(), 2048);
        QCOMPARE(describeTarget(trace, trace.accesses[accessesAt(trace, last).front()]), "tile[3, 0]");
    }

    void anEndlessWorkItemIsHalted()
    {
        m_tracing.useText(
            "kernel void k(global int* y) {\n"
            "    for (int i = get_global_id(0); i != 7;)\n"
            "        y[i] += 1;\n"
            "    y[7] = 1;\n"
            "}",
            "buffers.y = { type = 'int', shape = [8] }\nsteps = [{ kernel = 'k', global = [8], local = [8] }]");
        const TraceReport traced = m_tracing.item({7});
        CLYDE_VERIFY_CONTAINS(TracingFixture::messagesOf(traced), "cut short at its limit: work-item 0 was halted");
        QVERIFY(!traced.trace->items[7].isCut);
        QCOMPARE(describeTarget(*traced.trace, traced.trace->accesses.back()), "y[7]");
        QVERIFY(traced.trace->accesses.size() < mostEventsOfGroup);
    }

    void saysWhereATraceMayMislead_data()
    {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("warning");
        QTest::newRow("overrun") << "y[i + 1] = 1;"
                                 << "work-item 7 writes y[8], which is out of bounds";
        QTest::newRow("before the start") << "y[i] = y[i - 5];"
                                          << "work-item 4 reads y[-1], which is out of bounds";
        QTest::newRow("skipped barrier") << "if (i != 6) barrier(CLK_LOCAL_MEM_FENCE);"
                                         << "work-item 4 waits here, but work-item 6 ends without it";
        QTest::newRow("two barriers") << "if (i < 7) barrier(CLK_LOCAL_MEM_FENCE); else barrier(CLK_LOCAL_MEM_FENCE);"
                                      << "work-item 4 waits here, but work-item 7 waits at another";
        QTest::newRow("other pass") << "for (int p = 0; p < 2; ++p) if (p == i % 2) barrier(CLK_LOCAL_MEM_FENCE);"
                                    << "but work-item 5 waits at another, or in another call or pass";
        QTest::newRow("other group") << "y[i] = y[7 - i] + 1;"
                                     << "work-item 4 reads y[3], which another group writes";
        QTest::newRow("other compiler") << "y[i] = sizeof(__FILE__) == sizeof(\"input.cl\") ? 2 : 1;"
                                        << "the trace gives y[7] = 2, but the device gave 1";
    }

    void saysWhereATraceMayMislead()
    {
        QFETCH(QString, body);
        QFETCH(QString, warning);
        m_tracing.useText(
            "kernel void k(global int* y) { int i = get_global_id(0); " + body.toStdString() + " }",
            "buffers.y = { type = 'int', shape = [8] }\nsteps = [{ kernel = 'k', global = [8], local = [4] }]");
        CLYDE_VERIFY_CONTAINS(TracingFixture::messagesOf(m_tracing.item({5}), Severity::Warning),
                              warning.toStdString());
    }

    void unevenWorkBesideABarrierIsNoDivergence()
    {
        m_tracing.useText(
            "int twice(int n) { barrier(CLK_LOCAL_MEM_FENCE); return 2 * n; }\n"
            "kernel void k(global int* y) { int i = get_global_id(0), n = 0; for (int p = 0; p < 3; ++p) {\n"
            "for (int q = 0; q < i; ++q) ++n; barrier(CLK_LOCAL_MEM_FENCE); if (i & 1) ++n; n = twice(n); } y[i] = n; "
            "}",
            "buffers.y = { type = 'int', shape = [8] }\nsteps = [{ kernel = 'k', global = [8], local = [4] }]");
        QCOMPARE(TracingFixture::messagesOf(m_tracing.item({5}), Severity::Warning), "");
    }
};

CLYDE_TEST(TraceTest)
#include "trace_test.moc"
