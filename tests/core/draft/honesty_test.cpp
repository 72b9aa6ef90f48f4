#include "support/paths.h"
#include "support/test.h"
#include "workflows/check.h"

using namespace clyde;

class HonestyTest : public QObject {
    Q_OBJECT

    Session m_session;
    test::ScratchFolder m_folder;

    Report check(const QString& source)
    {
        return checkExperiment(m_session,
                               {.files = {m_folder.write("k.cl", source.toStdString())}, .device = "simulator"})
            .report;
    }

    static std::string accountOf(const Report& report)
    {
        std::string text;
        for (const Diagnostic& found : report.diagnostics)
            text += fmt::format("{} on line {}: {}\n{}\n", nameOf(found.severity), found.location.line, found.message,
                                found.help);
        return text + report.experimentText;
    }

private slots:
    void aRightKernelChecksClean_data()
    {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QString>("part");
        QTest::newRow("steps in bytes") << R"(
            kernel void k(global const uchar* from, int from_step, int from_offset, global uchar* to, int to_step, int rows, int cols) {
                int x = get_global_id(0), y = get_global_id(1);
                if (x < cols && y < rows)
                    *(global short2*)(to + mad24(y, to_step, x * (int)sizeof(short2))) =
                        (short2)(*(global const float*)(from + mad24(y, from_step, mad24(x, (int)sizeof(float), from_offset))) > 0);
            })"
                                        << "to_step = \"4 * cols\"";
        QTest::newRow("strides with no telling names, and a group for each row") << R"(
            kernel void k(global char* t, ulong o, int e0, ulong b0, ulong b1, ulong b2) {
                global char* row = t + o + get_group_id(1) * b2 + get_group_id(0) * b1;
                for (int i = get_local_id(0); i < e0; i += get_local_size(0))
                    *(global float*)(row + i * b0) = i;
            })"
                                                                                 << "b1 = \"4 * e0\"";
        QTest::newRow("a radius that is called size") << R"(
            kernel void k(global const float* a, global float* b, int width, int height, int size) {
                int x = get_global_id(0), y = get_global_id(1);
                float sum = 0;
                for (int v = -size; v <= size; ++v)
                    for (int u = -size; u <= size; ++u)
                        sum += a[clamp(y + v, 0, height - 1) * width + clamp(x + u, 0, width - 1)];
                b[y * width + x] = sum;
            })"
                                                      << "size = 2";
        QTest::newRow("a branch that the preprocessor drops")
            << "kernel void k(global int* o) {\n#if 0\n o[get_global_id(0)] = 1;\n"
               "#else\n o[3 * get_global_id(0) + 2] = 1;\n#endif\n}"
            << "3 * n";
        QTest::newRow("a pointer to arrays") << "kernel void k(global const int (*m)[5], global int* o) "
                                                "{ o[get_global_id(0)] = m[get_global_id(0)][4]; }"
                                             << "5 * n";
        QTest::newRow("an index in a function of its own, from a struct") << R"(
            typedef struct { float gain; int side; } Grid;
            int at(Grid g, int2 p) { return p.y * g.side + p.x; }
            kernel void k(global float* o, Grid g) { o[at(g, (int2)(get_global_id(0), get_global_id(1)))] = g.gain; })"
                                                                          << "side = \"width\"";
        QTest::newRow("a scatter")
            << "kernel void k(global const int* to, global int* o) { o[to[get_global_id(0)]] = get_global_id(0); }"
            << "i % n";
        QTest::newRow("a tile of its own size") << R"(
            kernel void k(global float* a, int width) {
                local float tile[4][32];
                int x = get_local_id(0), y = get_local_id(1);
                tile[y][x] = a[get_global_id(1) * width + get_global_id(0)];
                barrier(CLK_LOCAL_MEM_FENCE);
                a[get_global_id(1) * width + get_global_id(0)] = tile[3 - y][31 - x];
            })"
                                                << "local = [32, 4]";
    }

    void aRightKernelChecksClean()
    {
        QFETCH(QString, source);
        QFETCH(QString, part);
        const Report report = check(source);
        QVERIFY2(report.status == Status::Ok && report.diagnostics.empty(), accountOf(report).c_str());
        CLYDE_VERIFY_CONTAINS(report.experimentText, part.toStdString());
    }

    void aMistakeIsMarkedOnItsLine_data()
    {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("mark");
        QTest::newRow("the next element")
            << "if (i < n) b[i] = a[i + 1] - a[i];"
            << "warning on line 3: a has n + 1 elements, since line 3 reads a[i + 1]; with n this is an overrun";
        QTest::newRow("a write to it") << "b[i + 1] = a[i];"
                                       << "warning on line 3: b has n + 1 elements, since line 3 writes b[i + 1]";
        QTest::newRow("the element before") << "if (i < n) b[i] = a[i - 1];"
                                            << "error on line 3: work-item 0 reads a[-1]";
        QTest::newRow("a loose guard") << "if (i <= n) b[i] = a[i];"
                                       << "error on line 3: work-item 1000 writes b[1000]";
        QTest::newRow("a loose early return") << "if (i > n) return; b[i] = a[i];"
                                              << "Look at that guard";
        QTest::newRow("a loop too long") << "float s = 0; for (int j = 0; j <= n; ++j) s += a[j]; b[i] = s;"
                                         << "a has n + 1 elements";
        QTest::newRow("a mirror") << "if (i < n) b[i] = a[n - i];"
                                  << "since line 3 reads a[n - i]";
        QTest::newRow("a race") << "b[i / 2] = a[i];"
                                << "The launch was drafted. If the kernel is right, look at";
    }

    void aMistakeIsMarkedOnItsLine()
    {
        QFETCH(QString, body);
        QFETCH(QString, mark);
        const Report report =
            check("kernel void k(global const float* a, global float* b, int n) {\nint i = get_global_id(0);\n" + body +
                  "\n}");
        CLYDE_VERIFY_CONTAINS(accountOf(report), mark.toStdString());
    }

    void aLooseGuardOnAFixedSizeIsMarked()
    {
        const Report report =
            check("kernel void k(global float* b) {\nint i = get_global_id(0);\nif (i <= 1024) b[i] = 1;\n}");
        CLYDE_VERIFY_CONTAINS(accountOf(report), "error on line 3: work-item 1024 writes b[1024]");
    }

    void swappedSizesShow()
    {
        const Report report = check(R"(kernel void k(global float* o, int width, int height) {
            int x = get_global_id(0), y = get_global_id(1);
            if (x < width && y < height) o[y * height + x] = x; })");
        CLYDE_VERIFY_CONTAINS(accountOf(report), "error on line 3: data race");
    }

    void anotherGroupShapeIsOwnedUpTo()
    {
        const Report report = check(R"(kernel void k(global float* o, local float* row, int width) {
            row[get_local_id(0)] = get_global_id(1);
            barrier(CLK_LOCAL_MEM_FENCE);
            o[get_global_id(1) * width + get_global_id(0)] = row[0]; })");
        QVERIFY2(report.status == Status::Ok, accountOf(report).c_str());
        CLYDE_VERIFY_CONTAINS(accountOf(report),
                              "warning on line 2: the draft has groups of 64 x 1, since with 16 x 16");
        CLYDE_VERIFY_CONTAINS(report.experimentText, "# Assumed: the draft has groups of 64 x 1");
    }
};

CLYDE_TEST(HonestyTest)
#include "honesty_test.moc"
