#include "cli.h"
#include "support/test.h"
#include "system/files.h"

#include <QFileInfo>
#include <QRegularExpression>

using namespace clyde;

namespace {

constexpr auto twoGroups = R"(
buffers.in = { type = "int", shape = [64], fill = 3 }
buffers.out = { type = "int", shape = [64] }
steps = [{ kernel = "k", global = [64], local = [32] }]
)";

/// `body` starts on line 2.
std::string kernelWith(const QString& body)
{
    return "kernel void k(global int* in, global int* out) { int i = get_global_id(0), l = get_local_id(0);\n" +
           body.toStdString() + "\n}\n";
}

void writeExperiment(const test::ScratchFolder& folder, std::string_view source, std::string_view experiment)
{
    folder.write("k.cl", source);
    folder.write("k.toml", "sources = [\"k.cl\"]\n" + std::string(experiment));
}

test::CliResult check(std::string_view source, std::string_view experiment, const QStringList& arguments = {})
{
    const test::ScratchFolder folder;
    writeExperiment(folder, source, experiment);
    return test::runClyde(folder, QStringList{"check", "k.toml", "--json"} + arguments);
}

/// A line for each error: "file:line:column message | help".
QString errorsOf(const test::CliResult& result)
{
    QStringList lines;
    for (const auto& value : result.json["diagnostics"].toArray())
        if (const QJsonObject found = value.toObject(); found["severity"] == "error")
            lines << QString("%1:%2:%3 %4 | %5")
                         .arg(QFileInfo(found["file"].toString()).fileName())
                         .arg(found["line"].toInt())
                         .arg(found["column"].toInt())
                         .arg(found["message"].toString(), found["help"].toString());
    return lines.join('\n');
}

/// `expected` has a line for each error, with "…" for any text, also at both ends.
void verifyFaults(const test::CliResult& result, const QString& expected)
{
    CLYDE_VERIFY_STATUS(result, expected.isEmpty() ? "ok" : "faults-found");
    const QString pattern = QRegularExpression::escape("…" + QString(expected).replace("\n", "…\n…") + "…")
                                .replace(QRegularExpression::escape("…"), ".*");
    QVERIFY2(QRegularExpression(QRegularExpression::anchoredPattern(pattern)).match(errorsOf(result)).hasMatch(),
             qPrintable(errorsOf(result)));
    QCOMPARE(result.exitCode, expected.isEmpty() ? 0 : 1);
    QVERIFY(result.json["complete"].toBool());
}

constexpr auto faultThenHang = "out[64] = 1; while (in[0] == 3) {}";

} // namespace

class CheckTest : public QObject {
    Q_OBJECT

private slots:
    void findsPitfalls_data()
    {
        QTest::addColumn<QString>("experiment");
        QTest::addColumn<QString>("expected");
        QTest::newRow("missing_barrier")
            << R"(
buffers.in = { type = "int", shape = [64], formula = "i + 1" }
buffers.out = { type = "int", shape = [64] }
steps = [{ kernel = "%1", global = [64], local = [64] }]
checks = [{ buffer = "out", formula = "64 - i" }])"
            << ":12:29 data race: work-item 0 reads shelf[63] while work-item 63 writes it; see line 11 "
               "(64 times…barrier(CLK_LOCAL_MEM_FENCE) between the two accesses can cure\n"
               ":11:5 the other side of the race: work-item 63 writes shelf[63] here\n"
               "check of 'out' failed";
        QTest::newRow("overrun") << R"(
buffers.out = { type = "int", shape = [100] }
steps = [{ kernel = "%1", global = [128], local = [64], args = { count = 100 } }])"
                                 << ":10:5 work-item 100 writes out[100], but out has 100 elements (28 times, from "
                                    "out[100] to out[127])";
        QTest::newRow("vec3_stride")
            << R"(
buffers.points = { type = "float", shape = [12], formula = "i + 1" }
buffers.sums = { type = "float", shape = [4] }
steps = [{ kernel = "%1", global = [4] }])"
            << ":10:16 work-item 3 reads points[3], but points has 3 elements | A float3 takes "
               "16 bytes, so the 48 bytes…vload3";
    }

    void findsPitfalls()
    {
        QFETCH(QString, experiment);
        QFETCH(QString, expected);
        const std::string source =
            *readFile(test::sourcePath(fmt::format("tests/data/pitfalls/{}.cl", QTest::currentDataTag())));
        verifyFaults(check(source, experiment.arg("buggy").toStdString()), expected);
        verifyFaults(check(source, experiment.arg("fixed").toStdString()), "");
    }

    void findsEachKind_data()
    {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* name, const char* body, const char* expected) {
            QTest::newRow(name) << body << expected;
        };
        row("both edges", "out[i] = in[i - 1] +\nin[i + 1];",
            ":2:10 work-item 0 reads in[-1], but in has 64 elements | The index is below zero\n"
            ":3:1 work-item 63 reads in[64], but in has 64 elements |");
        row("a vector over the end", "if (i == 0) vstore4((int4)1, 0, out + 62);", "work-item 0 writes out[64], but");
        row("null", "global int* p = 0; p[i] = 1;", ":2:20 work-item 0 writes through a null pointer (64 times)");
        row("local", "local int t[16]; t[l] = 1;", ":2:18 work-item 16 writes t[16], but t has 16 elements (32 times");
        row("into the next row", "local int t[4][8]; if (i == 1) t[1][7 + i] = 1;",
            "work-item 1 writes t[1][8], but t has 4 x 8 elements");
        row("private", "{ int a[2]; a[0] = 1; }\nint a[4] = {1, 2, 3, 4}; out[i] = a[i == 7 ? 4 : 0];",
            ":3:35 work-item 7 reads a[4], but a has 4 elements");
        row("reading past a vector", "int4 v = 1; out[i] = v[i == 5 ? 4 : 0];",
            ":2:22 work-item 5 reads component 4 of a vector that has 4 components");
        row("writing far from a vector", "int4 v = 1; int far = i * -30000000; v[far] = 2; out[i] = v.x;",
            "work-item 1 writes component -30000000 of a vector that has 4 components (63 times)");
        row("reading far from a vector", "int4 v = 1; out[i] = v[i * 30000000];",
            "work-item 1 reads component 30000000");
        row("division by zero", "out[i] = 9 / (i - 3);\nin[i] = 9u % (uint)l;",
            ":2:12 work-item 3 divides an integer by zero\n:3:12 work-item 0 divides an integer by zero (2 times)");
        row("clean: guarded divisions",
            "int4 d = (int4)(l); out[i] = (l ? 9 / l : 0) + select((int4)0, 9 / d, d != 0)[l % 4] + (int)(0 * (1.0f / "
            "l) > 1);",
            "");
        row("misaligned", "if (i == 0) *(global int4*)(out + 1) = 0;",
            "writes 16 bytes at out[1], which is misaligned");
        row("one sum", "out[0] += i + 1;",
            ":2:1 data race: work-item … both write out[0]…a barrier cannot cure this. If they add…atomic_add can");
        row("in place", "int v = in[63 - i];\nin[i] = v;",
            ":2:9 data race: work-item 0 reads in[63] while work-item 63 writes it…different work-groups\n:3:1 the "
            "other");
        row("the wrong fence", "out[i] = i; barrier(CLK_LOCAL_MEM_FENCE);\nin[i] = out[i ^ 1];",
            ":3:9 data race…add CLK_GLOBAL_MEM_FENCE\n:2:1 the other side");
        row("no barrier before atomics", "local int n; if (l == 0) n = 0;\natomic_inc(&n);",
            ":3:1 data race: work-item 1 atomically updates n while work-item 0 writes it…can cure\n:2:28 the other");
        row("a skipped barrier", "if (l < 8)\nbarrier(CLK_LOCAL_MEM_FENCE);",
            ":3:1 divergent barrier: only 8 of the 32 work-items of work-group 0 reach it; work-item 8 ends without "
            "it");
        row("two barriers", "if (l < 8) barrier(CLK_LOCAL_MEM_FENCE);\nelse barrier(CLK_LOCAL_MEM_FENCE);",
            ":3:6 divergent barrier: work-item 8 waits here\n:2:12 the others wait here");
        row("a barrier on different passes",
            "for (int p = 0; p < 2; ++p)\nif (p == l % 2) barrier(CLK_LOCAL_MEM_FENCE);",
            ":3:17 divergent barrier: work-item 1 reaches it through another call, or on another pass of a loop, than "
            "work-item 0");
        row("a variable from the last pass",
            "for (int p = 0; p < 2; ++p) { int best; if (p == 0) best = 1;\nout[i] = best; }",
            ":3:10 work-item 0 reads best, which is uninitialised (64 times)");
        row("clean: uneven loops beside a barrier",
            "int p = 0; do { for (int q = 0; q < l; ++q) out[i] += q; if (l % 2) { out[i]++; }\n"
            "barrier(CLK_LOCAL_MEM_FENCE); if (l % 3) continue; out[i]++; } while (++p < 3);\n"
            "while (p-- > 0) { barrier(CLK_LOCAL_MEM_FENCE); if (l % 2) continue; out[i]++; }",
            "");
        row("an unset variable", "int sum;\nsum += in[i]; out[i] = sum;",
            ":3:5 work-item 0 reads sum, which is uninitialised (64 times)");
        row("an unset component", "int4 v; v.xyz = i; out[i] = v.w;", "reads a part of v, which is uninitialised");
        row("unset local memory",
            "local int t[32]; if (l < 31) t[l] = 1; barrier(CLK_LOCAL_MEM_FENCE);\nout[i] = t[l];",
            ":3:10 work-item 31 reads t[31], which is uninitialised (2 times)");
        row("an unset field", "struct S { int a, b; } s; s.a = 1; if (i < 32) ((global struct S*)out)[i] = s;",
            "copies a struct with an uninitialised field to out[0]");
        row("a long copy",
            "local int t[32];\nevent_t e = async_work_group_copy(t, in, 33, 0);\nwait_group_events(1, &e);",
            ":3:13 the async copy of work-group 0 writes t[32], but t has 32 elements");
        row("a copy each",
            "local int t[32];\nevent_t e = async_work_group_copy(t, in + l, 1, 0); wait_group_events(1, &e);",
            ":3:13 work-item 1 makes a different async copy");
        row("a copy that nobody waits for", "local int t[32];\nasync_work_group_copy(t, in, 32, 0);",
            ":3:1 work-group 0 ends without waiting");
        row("a read before the wait",
            "local int t[32];\nevent_t e = async_work_group_copy(t, in, 32, 0);\nout[i] = t[l]; wait_group_events(1, "
            "&e);",
            ":4:10 data race: work-item 0 reads t[0] while the async copy of work-group 0 writes it\n:3:13 the other");

        row("clean: flags, bytes and atomics",
            "out[0] = 1; ((global char*)(out + 8))[i] = i; atomic_inc(out + 1);\n"
            "volatile global int* p = out + 2; int old; do old = *p; while (atomic_cmpxchg(p, old, old + 1) != old);",
            "");
        row("clean: vectors set in parts",
            "float3 a; a.x = 1; a.yz = 2; float3 b = a * a; int4 c; c.xy = i; c.z = c.x; float whole;\n"
            "out[i] = dot(a, b) + c.z + c.xy.y + fract(1.5f, &whole) + whole; printf(\"%s\", \"\");",
            "");
        row("clean: padding",
            "struct S { char c; float3 v; } s, t; s.c = 1; s.v = 2; t = s; if (i < 8) ((global struct S*)out)[i] = t;",
            "");
        row("clean: copies",
            "local int t[32]; event_t e = async_work_group_strided_copy(t, in, 32, 2, 0); wait_group_events(1, &e);\n"
            "t[l] += 1; barrier(CLK_LOCAL_MEM_FENCE); e = async_work_group_copy(out + i - l, t, 32, 0);\n"
            "wait_group_events(1, &e); out[i] += 1;",
            "");
    }

    void findsEachKind()
    {
        QFETCH(QString, body);
        QFETCH(QString, expected);
        verifyFaults(check(kernelWith(body), twoGroups), expected);
    }

    void followsAPipeline()
    {
        const auto result = check("kernel void move(global int* from, global int* to, global int* fixed, int n) {\n"
                                  "int i = get_global_id(0); if (i < n) to[i] = from[i];\n"
                                  "if (i == 0 && n == 6) fixed[1] = 0; }\n"
                                  "kernel void peek(global int* log, local int* t) { t[2] = log[0]; }",
                                  R"(
buffers.a = { type = "int", shape = [8] }
buffers.b = { type = "int", shape = [8], uninitialized = true }
buffers.fixed = { type = "int", shape = [8], access = "read-only" }
buffers.log = { type = "int", shape = [8], access = "write-only" }
steps = [{ kernel = "move", global = [8], repeat = 2, swap = ["a", "b"], args = ["a", "b", "fixed", "6 + iteration"] },
         { kernel = "peek", global = [1], args = { t = { local = 2 } } }])");
        verifyFaults(result,
                     ":3:23 work-item 0 writes fixed[1], but fixed is read-only\n"
                     ":2:46 work-item 6 reads a[6], which is uninitialised…parameter 'from'…(step 1), iteration 1\n"
                     ":4:51 work-item 0 writes t[2], but t has 2 elements…kernel 'peek' (step 2)\n"
                     ":4:58 work-item 0 reads log[0], but log is write-only");
    }

    void namesPixelsAndWorkItemsInTwoDimensions()
    {
        verifyFaults(check("kernel void k(write_only image2d_t p) {\n"
                           "write_imagef(p, (int2)(get_global_id(0), get_global_id(1)), 1); }",
                           "images.p = { order = 'rgba', channel = 'float', shape = [6, 4] }\n"
                           "steps = [{ kernel = 'k', global = [4, 4], local = [2, 2], offset = [0, 3] }]"),
                     ":2:1 work-item (0, 6) writes pixel (0, 6) of p, but p has 4 x 6 pixels (4 times)");
    }

    void placesFaultsInHeadersAndSources_data()
    {
        QTest::addColumn<bool>("link");
        QTest::newRow("joined") << false;
        QTest::newRow("linked") << true;
    }

    void placesFaultsInHeadersAndSources()
    {
        QFETCH(bool, link);
        const test::ScratchFolder folder;
        folder.write("my headers/put.h", "\r\nvoid put(global int* p) { /* é */ p[65] = 1; }\r\n");
        folder.write("first.cl", "#include <put.h>\nvoid get(global int* p) {\n\tp[-1] = 0; put(p); }");
        folder.write("k.cl", "void get(global int* p); " + kernelWith("get(out); in[64] = 0;"));
        folder.write("k.toml", fmt::format("sources = ['first.cl', 'k.cl']\ninclude = ['my headers']\nlink = {}{}",
                                           link, twoGroups));
        const auto result = test::runClyde(folder, {"check", "k.toml", "--json"});
        for (const char* place : {"put.h:2:35 ", "first.cl:3:2 ", "k.cl:2:11 "})
            QVERIFY2(errorsOf(result).contains(place), result.out.c_str());
        QVERIFY(result.out.find("\"my headers/put.h\"") != std::string::npos);
    }

    void countsRepeatsInOneFinding()
    {
        verifyFaults(check(kernelWith("for (int j = 0; j < 1000; ++j) out[64 + j] = 1;"), twoGroups),
                     "(64,000 times, from out[64] to out[1063])");
    }

    void neverCallsASampleClean()
    {
        const test::ScratchFolder folder;
        writeExperiment(folder, kernelWith("if (i == 40) out[64] = 1;"), twoGroups);
        const auto sample = test::runClyde(folder, {"check", "k.toml", "--groups", "1"});
        QCOMPARE(sample.exitCode, 0);
        QVERIFY2(sample.out.ends_with("Incomplete: nothing seen in a sample of 1 work-group of each launch\n"),
                 sample.out.c_str());
        QVERIFY(sample.err.find("only a part") != std::string::npos);
        QVERIFY(test::runClyde(folder, {"check", "k.toml"}).out.ends_with("1 fault found\n"));

        const auto ends = check(kernelWith("out[i] = 1;"),
                                "params.n = 1048577\nbuffers.in = { type = 'int', shape = [1] }\n"
                                "buffers.out = { type = 'int', shape = ['n'] }\n"
                                "steps = [{ kernel = 'k', global = ['round_up(n, 64)'], local = [64] }]",
                                {"--groups", "2"});
        CLYDE_VERIFY_STATUS(ends, "faults-found");
        QCOMPARE(ends.json["complete"], false);
    }

    void keepsItsFindingsWhenTimeRunsOut()
    {
        // The limit also holds for the build, which a busy machine may need longer for.
        test::CliResult result;
        for (int seconds = 2; !errorsOf(result).contains("out[64]") && seconds < 99; seconds *= 2)
            result = check(kernelWith(faultThenHang),
                           "params.n = 65536\nbuffers.in = { type = 'int', shape = [1], fill = 3 }\n"
                           "buffers.out = { type = 'int', shape = [64] }\nsteps = [{ kernel = 'k', global = ['n'] }]",
                           {"--timeout", QString::number(seconds)});
        CLYDE_VERIFY_STATUS(result, "timed-out");
        QVERIFY(errorsOf(result).contains("writes out[64]"));
        QCOMPARE(result.json["complete"], false);
        QVERIFY2(result.messages().find("--set n=4096, or --groups 8") != std::string::npos, result.out.c_str());
    }

    void usesTheDevicesLimits()
    {
        const auto result =
            check("kernel void k(global int* out, local int* t) { t[get_local_id(0)] = 1; out[0] = 7; }",
                  "buffers.out = { type = 'int', shape = ['device.max_work_group_size'] }\n"
                  "options = '-cl-std=CL3.0'\nsteps = [{ kernel = 'k', global = [2048], local = [2048], "
                  "args = { t = { local = 16384 } } }]",
                  {"--print", "out"});
        verifyFaults(result, "");
        QCOMPARE(result.values("out").size(), 4096U); // PoCL's
        QCOMPARE(result.values("out").front(), 7);
    }

    void needsNoDriver()
    {
        const test::ScratchFolder folder;
        writeExperiment(folder, kernelWith("if (i == 20) out[64] = 1;"),
                        QString(twoGroups).replace("[32]", "[16]").toStdString());
        verifyFaults(test::runClyde(folder, {"check", "k.toml", "--json"}, test::withDrivers({})),
                     "work-item 20 writes out[64]");
    }

    void findsABarrierReachedThroughDifferentCalls()
    {
        const std::string helper = "void meet() { barrier(CLK_LOCAL_MEM_FENCE); } ";
        verifyFaults(check(helper + kernelWith("if (l < 8) meet(); else meet();"), twoGroups),
                     ":1:15 divergent barrier: work-item 8 reaches it through another call");
        verifyFaults(check(helper + kernelWith("meet(); for (int p = 0; p < 3; ++p) meet();"), twoGroups), "");
    }

    void saysWhatOnlyTheSimulatorCannotBuild()
    {
        const auto result = check(kernelWith("out[i] = POCL_DEVICE_ADDRESS_BITS;"), twoGroups);
        CLYDE_VERIFY_STATUS(result, "driver-error");
        CLYDE_VERIFY_CONTAINS(result.messages(), "the simulator cannot build this");
    }

    void saysWhatItCannotSimulate()
    {
        const auto result = check(kernelWith("if (i == 1)\n__asm__ volatile(\"\");"), twoGroups);
        CLYDE_VERIFY_STATUS(result, "driver-error");
        QVERIFY2(errorsOf(result).contains("k.cl:3:1 the simulator cannot run kernel 'k'"), result.out.c_str());
        QCOMPARE(result.json["complete"], false);
    }
};

CLYDE_TEST(CheckTest)
#include "check_test.moc"
