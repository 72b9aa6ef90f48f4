#include "app/cli/cli.h"
#include "support/test.h"

using namespace clyde;
using namespace clyde::test;

namespace {

/// With a and b as 1e-30 and 1e-10, the product is a denormal.
constexpr auto productKernel = R"(
    float product(float a, float b);
    kernel void k(global float* o, float a, float b) { o[0] = product(a, b); })";

void writeProduct(const ScratchFolder& folder, const std::string& settings)
{
    folder.write("k.cl", productKernel);
    folder.write("product.cl", "float product(float a, float b) { return a * b; }");
    folder.write("k.toml", settings + R"(
        sources = ['k.cl', 'product.cl']
        params = { a = 1e-30, b = 1e-10 }
        buffers.o = { type = 'float', shape = [1], fill = 1 }
        steps = [{ kernel = 'k', global = [1] }])");
}

/// PoCL 6 has program-scope variables in OpenCL C 3.0. PoCL 3.1 compiles them only as 2.0.
bool hasSharedVariables()
{
    static const bool has = runClyde({}, {"devices", "--json"})
                                .json["devices"][0]["extensions"]
                                .toArray()
                                .contains("__opencl_c_program_scope_global_variables");
    return has;
}

std::string optionsForVariables()
{
    return hasSharedVariables() ? "options = '-cl-std=CL3.0'\n" : "options = '-cl-std=CL2.0'\n";
}

/// The untimed step leaves 15 in the variable, and the timed one makes that 18.
void writeCounter(const ScratchFolder& folder, const std::string& more = {})
{
    folder.write("k.cl", R"(
        global int counter = 5;
        kernel void k(global int* o, global const int* r, int add, int unused)
        {
            counter += add;
            if (add < 10)
                o[0] = counter;
        })");
    folder.write("k.toml", optionsForVariables() + R"(
        sources = ['k.cl']
        params.unused = 0
        buffers.o = { type = 'int', shape = [1] }
        buffers.scratch = { type = 'int', shape = [1] }
        buffers.r = { type = 'int', shape = [8], random = [0, 9] }
        steps = [{ kernel = 'k', global = [1], args = { o = 'scratch', add = 10, unused = 0 }, timed = false },
                 { kernel = 'k', global = [1], args = { add = 3 } }]
        checks = [{ buffer = 'o', sum = 18 }]
        )" + more);
}

} // namespace

/// The same run gives the same result, whatever ran before it.
class RepeatabilityTest : public QObject {
    Q_OBJECT

private slots:
    void mathsOptionsHoldInEveryRun_data()
    {
        QTest::addColumn<QString>("settings");
        QTest::addColumn<bool>("flushes");
        QTest::newRow("joined") << "options = '-cl-denorms-are-zero'" << true;
        QTest::newRow("linked") << "link = true\noptions = '-cl-denorms-are-zero'" << true;
        QTest::newRow("linked, with all") << "link = true\noptions = '-cl-fast-relaxed-math -cl-no-signed-zeros "
                                             "-cl-denorms-are-zero -cl-unsafe-math-optimizations -cl-finite-math-only'"
                                          << true;
        QTest::newRow("linked, with others")
            << "link = true\noptions = '-cl-no-signed-zeros -cl-finite-math-only'" << false;
    }

    /// The second run stores a binary, and the third loads it.
    void mathsOptionsHoldInEveryRun()
    {
        QFETCH(QString, settings);
        const ScratchFolder folder;
        writeProduct(folder, settings.toStdString());
        for (int run = 1; run <= 3; ++run) {
            const CliResult result = runClyde(folder, {"run", "k.toml", "--json", "--print", "o"});
            CLYDE_VERIFY_STATUS(result, "ok");
            QCOMPARE(result.json["build"]["cached"], run == 3);
            QTEST(result.values("o").at(0) == 0, "flushes");
        }
    }

    void variablesHaveTheirInitialValuesInEveryRun_data()
    {
        QTest::addColumn<QString>("settings");
        QTest::newRow("joined") << "";
        QTest::newRow("linked") << "link = true\ndefines.LINKED = 1\n";
    }

    void variablesHaveTheirInitialValuesInEveryRun()
    {
        QFETCH(QString, settings);
        const ScratchFolder folder;
        for (int run = 1; run <= 3; ++run) {
            const CliResult result =
                runKernel(folder, R"(
                global int table[4] = {10, 20, 30, 40};
                kernel void k(global int* o) { o[get_global_id(0)] = table[get_global_id(0)]++; })",
                          settings.toStdString() + optionsForVariables() +
                              "buffers.o = { type = 'int', shape = [4] }\nsteps = [{ kernel = 'k', global = [4] }]",
                          {"--print", "o"});
            CLYDE_VERIFY_STATUS(result, "ok");
            QCOMPARE(result.values("o"), std::vector<double>({10, 20, 30, 40}));
        }
    }

    void variablesStartAfreshForEachSeed()
    {
        const ScratchFolder folder;
        writeCounter(folder, "goals.seeds = 3");
        const CliResult result = runClyde(folder, {"goals", "k.toml", "--json"});
        CLYDE_VERIFY_STATUS(result, "ok");
    }

    /// It would overrun in a repeat that began with any other value.
    void variablesStartAfreshForEachRepeat()
    {
        const ScratchFolder folder;
        writeCounter(folder);
        folder.write("k.cl", R"(
            global int counter = 5;
            kernel void k(global int* o, global const int* r, int add, int unused)
            {
                counter += add;
                if (add < 10)
                    o[counter != 18] = counter;
            })");
        const CliResult result =
            runClyde(folder, {"bench", "k.toml", "--json", "--budget", "0.1", "--warm-up", "0.01"});
        CLYDE_VERIFY_STATUS(result, "ok");
    }

    void variablesStartAfreshForEachConfiguration()
    {
        const ScratchFolder folder;
        writeCounter(folder, "tune.values.unused = [0, 1]");
        const CliResult result = runClyde(folder, {"tune", "k.toml", "--json"});
        CLYDE_VERIFY_STATUS(result, "ok");
        QCOMPARE(result.json["results"].toArray().size(), 2);
        for (const auto& entry : result.json["results"].toArray())
            QCOMPARE(entry.toObject()["status"], "ok");
    }

    void aStaticVariableCountsOrIsRefused()
    {
        const CliResult result = runKernel(
            {}, "kernel void k(global int* o)\n{ static global int n = 5; o[0] = ++n; }",
            optionsForVariables() +
                "buffers.o = { type = 'int', shape = [1] }\nsteps = [{ kernel = 'k', global = [1], repeat = 2 }]",
            {"--print", "o"});
        if (hasSharedVariables()) {
            QCOMPARE(result.values("o"), std::vector{7.0});
        } else {
            CLYDE_VERIFY_STATUS(result, "build-failed");
            CLYDE_VERIFY_CONTAINS(result.messages(), "lacks program-scope variables");
            QCOMPARE(result.firstError()["line"], 2);
        }
    }
};

CLYDE_TEST(RepeatabilityTest)
#include "repeatability_test.moc"
