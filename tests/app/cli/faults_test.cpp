#include "app/cli/cli.h"
#include "support/processes.h"
#include "support/test.h"
#include "system/files.h"

#include <QProcess>

#include <filesystem>

using namespace clyde;
using namespace clyde::test;

namespace {

const std::string endlessKernel = "kernel void k(volatile global int* out) { while (out[0] == 0) {} }";

std::string launchOf(int count, int global, std::string_view type = "int")
{
    return fmt::format("[buffers.out]\ntype = \"{}\"\nshape = [{}]\n[[steps]]\nkernel = \"k\"\nglobal = [{}]\n", type,
                       count, global);
}

} // namespace

class FaultsTest : public QObject {
    Q_OBJECT

private slots:
    void namesTheElementsOfAnOverrun()
    {
        const ScratchFolder folder;
        const auto run = [&](const std::string& kernel, const QString& device = "cpu") {
            return runKernel(folder, valueOf(readFile(sourcePath("tests/data/pitfalls/overrun.cl"))),
                             "[buffers.out]\ntype = \"int\"\nshape = [100]\n[[steps]]\nkernel = \"" + kernel +
                                 "\"\nglobal = [128]\nlocal = [64]\nargs = { count = 100 }\n"
                                 "[[checks]]\nbuffer = \"out\"\nformula = \"2 * i\"",
                             {"--device", device});
        };
        const CliResult buggy = run("buggy");
        CLYDE_VERIFY_STATUS(buggy, "faults-found");
        QCOMPARE(buggy.exitCode, 1);
        CLYDE_VERIFY_CONTAINS(buggy.messages(), "'buggy' (step 1) wrote past the end of 'out': elements 100..127");
        const CliResult fixed = run("fixed");
        CLYDE_VERIFY_STATUS(fixed, "ok");
        const CliResult simulated = run("buggy", "simulator");
        CLYDE_VERIFY_STATUS(simulated, "faults-found");
        CLYDE_VERIFY_CONTAINS(simulated.messages(), "work-item 100 writes out[100], but out has 100 elements");
    }

    void catchesStrayWrites_data()
    {
        QTest::addColumn<QString>("type");
        QTest::addColumn<QString>("statement");
        QTest::addColumn<int>("global");
        QTest::addColumn<QString>("expected");
        QTest::newRow("before") << "int"
                                << "out[i - 2] = 0" << 7 << "before the start of 'out': elements -2..-1";
        QTest::newRow("one byte") << "char"
                                  << "out[i] = 0" << 8 << "element 7,";
        QTest::newRow("scaled") << "float"
                                << "out[i] *= 2" << 9 << "elements 7..8,";
        QTest::newRow("added to") << "double"
                                  << "out[i] += 1" << 9 << "elements 7..8,";
        QTest::newRow("large launch") << "int"
                                      << "out[i] = i" << 100'000 << "elements 7..99999,";
    }

    void catchesStrayWrites()
    {
        QFETCH(QString, type);
        QFETCH(QString, statement);
        QFETCH(int, global);
        QFETCH(QString, expected);
        const QString source =
            QString("kernel void k(global %1* out) { int i = get_global_id(0); %2; }").arg(type, statement);
        const CliResult result = runKernel({}, source.toStdString(), launchOf(7, global, type.toStdString()));
        CLYDE_VERIFY_STATUS(result, "faults-found");
        CLYDE_VERIFY_CONTAINS(result.messages(), expected.toStdString());
    }

    void putsACrashDownToItsStep()
    {
        const CliResult result = runKernel({}, R"(
            kernel void k(global int* out) { printf("first step\n"); }
            kernel void wild(global int* out) { out[500000000] = 1; })",
                                           launchOf(4, 1) + "[[steps]]\nkernel = \"wild\"\nglobal = [1]");
        CLYDE_VERIFY_STATUS(result, "crashed");
        QCOMPARE(result.exitCode, 3);
        CLYDE_VERIFY_CONTAINS(result.messages(), "kernel 'wild' (step 2) crashed");
        CLYDE_VERIFY_CONTAINS(result.messages(), "out[500000000]");
        QCOMPARE(result.json["output"], "first step\n");
    }

    void namesANullPointer()
    {
        const CliResult result = runKernel({}, "kernel void k(global int* out, global int* p) { out[0] = p[3]; }",
                                           launchOf(4, 1) + "args = { p = { null = true } }");
        CLYDE_VERIFY_STATUS(result, "crashed");
        CLYDE_VERIFY_CONTAINS(result.messages(), "null pointer");
    }

    void survivesACompilerCrash()
    {
        const CliResult result =
            runKernel({}, "#pragma clang __debug crash\nkernel void k(global int* out) {}", launchOf(1, 1));
        CLYDE_VERIFY_STATUS(result, "crashed");
        CLYDE_VERIFY_CONTAINS(result.messages(), "compiler");
    }

    void timesOut()
    {
        const CliResult result = runKernel({}, endlessKernel, launchOf(1, 1), {"--timeout", "3"});
        CLYDE_VERIFY_STATUS(result, "timed-out");
        QCOMPARE(result.exitCode, 3);
        CLYDE_VERIFY_CONTAINS(result.messages(), "did not finish within 3 s");
    }

    void boundsAPrintfFlood()
    {
        const CliResult result = runKernel(
            {}, R"(kernel void k(global int* out) { printf("work-item %8d says hello\n", (int)get_global_id(0)); })",
            launchOf(1, 100'000) + "local = [100]");
        CLYDE_VERIFY_STATUS(result, "ok");
        QCOMPARE(result.json["output_bytes_cut"].toInt(), 100'000 * 30 - (1 << 20));
        QVERIFY(result.json["output"].toString().contains("output cut"));
    }

    void findsAWriteToAReadOnlyBuffer()
    {
        const CliResult result = runKernel({}, "kernel void k(global const int* out) { ((global int*)out)[0] = 1; }",
                                           "[buffers.out]\ntype = \"int\"\nshape = [1]\naccess = \"read-only\"\n"
                                           "[[steps]]\nkernel = \"k\"\nglobal = [1]");
        CLYDE_VERIFY_STATUS(result, "faults-found");
        CLYDE_VERIFY_CONTAINS(result.messages(), "declared read-only");
    }

    void leavesNothingBehindWhenKilled()
    {
        const ScratchFolder folder;
        const ScratchFolder temporary;
        folder.write("k.cl", endlessKernel);
        folder.write("k.toml", "format = 1\nsources = [\"k.cl\"]\n" + launchOf(1, 1));
        QProcessEnvironment environment = withDrivers({"pocl"});
        environment.insert("TMPDIR", QString::fromStdString(temporary.path()));
        QProcess clyde;
        clyde.setProcessEnvironment(environment);
        clyde.start(QString::fromStdString(buildPath("bin/clyde")),
                    {"run", QString::fromStdString(folder.path("k.toml")), "--timeout", "0"});
        QVERIFY(clyde.waitForStarted());
        std::vector<int> runners;
        QTRY_VERIFY_WITH_TIMEOUT(!(runners = childrenNamed(int(clyde.processId()), "clyde-runner")).empty(), 60'000);
        const auto hasLoadedKernel = [&runners] {
            QFile maps(QString("/proc/%1/maps").arg(runners.front()));
            return maps.open(QIODevice::ReadOnly) && maps.readAll().contains("/k.so");
        };
        QTRY_VERIFY_WITH_TIMEOUT(hasLoadedKernel(), 60'000);
        clyde.kill();
        QVERIFY(clyde.waitForFinished());
        QTRY_VERIFY_WITH_TIMEOUT(!isRunning(runners.front()), 60'000);
        QVERIFY(std::filesystem::is_empty(temporary.path()));
    }
};

CLYDE_TEST(FaultsTest)
#include "faults_test.moc"
