#include "app/cli/cli.h"
#include "support/test.h"

using namespace clyde;
using namespace clyde::test;

namespace {

constexpr std::string_view saxpySource = R"(kernel void saxpy(global const float* x, global float* y, float a, int n)
{
    int i = get_global_id(0);
    if (i < n)
        y[i] += a * x[i];
}
)";

} // namespace

class CommandsTest : public QObject {
    Q_OBJECT

private slots:
    void listsDevicesOfEachDriver()
    {
        const CliResult result =
            runClyde({}, {"devices", "--json"}, withDrivers({"simulator", "libabsent.so", "pocl"}));
        CLYDE_VERIFY_STATUS(result, "ok");
        const QJsonArray devices = result.json["devices"].toArray();
        QCOMPARE(devices.size(), 3);
        QCOMPARE(devices[0]["platform"], "Clyde");
        QCOMPARE(devices[2]["name"], "Simulator");
        QCOMPARE(devices[1]["id"], "1:0");
        QCOMPARE(devices[1]["default"], true);
        CLYDE_VERIFY_CONTAINS(result.messages(), "libabsent.so offers no platform");
    }

    void saysWhatToInstallWithNoDevice()
    {
        const CliResult result = runClyde({}, {"devices"}, withDrivers({}));
        QCOMPARE(result.exitCode, 2);
        CLYDE_VERIFY_CONTAINS(result.err, "pocl-opencl-icd");
    }

    void noticesALibraryWithNoIcdFile()
    {
        const ScratchFolder folder;
        const std::string library = folder.write("libnvidia-opencl.so.1", "");
        QProcessEnvironment environment = withDrivers({"pocl"});
        environment.insert("LD_LIBRARY_PATH", QString::fromStdString(folder.path()));
        CLYDE_VERIFY_CONTAINS(runClyde(folder, {"devices", "--json"}, environment).messages(),
                              library + ", but no .icd");
    }

    void choosesADevice_data()
    {
        QTest::addColumn<QString>("selector");
        QTest::addColumn<bool>("isSimulator");
        QTest::newRow("index") << "0" << true;
        QTest::newRow("platform and device") << "1:0" << false;
        QTest::newRow("type") << "CPU" << false;
        QTest::newRow("name") << "simul" << true;
        QTest::newRow("driver") << "pocl" << false;
    }

    void choosesADevice()
    {
        QFETCH(QString, selector);
        QFETCH(bool, isSimulator);
        const ScratchFolder folder;
        folder.write("saxpy.cl", saxpySource);
        const CliResult result =
            runClyde(folder, {"build", "saxpy.cl", "--json", "--device", selector}, withDrivers({"simulator", "pocl"}));
        CLYDE_VERIFY_STATUS(result, "ok");
        QCOMPARE(result.json["device"].toString().contains("Simulator"), isSimulator);
    }

    void refusesABadRequest_data()
    {
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<QString>("expected");
        QTest::newRow("no command") << QStringList{} << "give a command";
        QTest::newRow("unknown option") << QStringList{"run", "saxpy.cl", "--fast"} << "--fast";
        QTest::newRow("no file") << QStringList{"run", "absent.toml"} << "No such file";
        QTest::newRow("folder") << QStringList{"build", "."} << "not a regular file";
        QTest::newRow("no device") << QStringList{"run", "saxpy.cl", "--device", "gpu"} << "no device matches 'gpu'";
        QTest::newRow("setting") << QStringList{"run", "saxpy.cl", "--set", "n"} << "NAME=VALUE";
        QTest::newRow("timeout") << QStringList{"run", "saxpy.cl", "--timeout", "-1"} << "seconds";
        QTest::newRow("buffer") << QStringList{"run", "saxpy.cl", "--print", "z"} << "no buffer named 'z'";
        QTest::newRow("save") << QStringList{"run", "saxpy.cl", "--save", "y=absent/y.npy"} << "cannot write";
    }

    void refusesABadRequest()
    {
        QFETCH(QStringList, arguments);
        QFETCH(QString, expected);
        const ScratchFolder folder;
        folder.write("saxpy.cl", saxpySource);
        const CliResult result = runClyde(folder, arguments << "--json");
        CLYDE_VERIFY_STATUS(result, "invalid");
        QCOMPARE(result.exitCode, 2);
        CLYDE_VERIFY_CONTAINS(result.messages(), expected.toStdString());
    }

    void helpNamesTheOptionsAndExitCodes()
    {
        CLYDE_VERIFY_CONTAINS(runClyde({}, {"--help"}).out, "Exit codes");
        const CliResult help = runClyde({}, {"run", "--help"});
        QCOMPARE(help.exitCode, 0);
        CLYDE_VERIFY_CONTAINS(help.out, "--timeout SECONDS");
        QCOMPARE(runClyde({}, {"run", "--help", "--json"}).json["help"].toString().toStdString(), help.out);
        QVERIFY(runClyde({}, {"--json", "--version"}).json["version"].toString().startsWith("clyde "));
    }

    void newTakesSettings()
    {
        const ScratchFolder folder;
        folder.write("saxpy.cl", saxpySource);
        QCOMPARE(runClyde(folder, {"new", "saxpy.cl", "--set", "m=5"}).exitCode, 2);
        QCOMPARE(runClyde(folder, {"new", "saxpy.cl", "--set", "n=5"}).exitCode, 0);
        CLYDE_VERIFY_CONTAINS(folder.read("saxpy.clyde.toml"), "\nn = 5\n");
    }

    void explainReadsAPipeButNoEndlessOne()
    {
        CLYDE_VERIFY_STATUS(runClyde({}, {"explain", "/dev/stdin", "--json"}), "ok");
        CLYDE_VERIFY_CONTAINS(runClyde({}, {"explain", "/dev/zero"}).err, "the limit for a log");
        CLYDE_VERIFY_CONTAINS(runClyde({}, {"explain", "."}).err, "Is a directory");
    }

    void printsLongBuffersWhole()
    {
        const ScratchFolder folder;
        const CliResult result =
            runKernel(folder, "kernel void k() {}",
                      "buffers.v = { type = 'float3', shape = [5000], formula = '(float3)(i, -0.5f, 1e20f)' }\n"
                      "steps = [{ kernel = 'k', global = [1] }]",
                      {"--print", "v"});
        std::vector<double> expected;
        for (int i = 0; i < 5000; ++i)
            expected.insert(expected.end(), {double(i), -0.5, double(1e20F)});
        QCOMPARE(result.values("v"), expected);
        CLYDE_VERIFY_CONTAINS(runClyde(folder, {"run", "k.toml", "--print", "v"}).out,
                              "\nv[4998]: (4998, -0.5, 1e+20) (4999, -0.5, 1e+20)\n");
    }

    void newWritesWhatABareRunUsesAndNeverOverwrites()
    {
        const ScratchFolder folder;
        folder.write("saxpy.cl", saxpySource);
        const CliResult bare = runClyde(folder, {"run", "saxpy.cl", "--json"});
        CLYDE_VERIFY_STATUS(bare, "ok");
        QVERIFY(bare.json["steps"][0]["time_ns"].toDouble() > 0);

        QCOMPARE(runClyde(folder, {"new", "saxpy.cl"}).exitCode, 0);
        QCOMPARE(runClyde(folder, {"run", "saxpy.clyde.toml", "--json"}).json["buffers"], bare.json["buffers"]);

        folder.write("saxpy.clyde.toml", "# mine");
        QCOMPARE(runClyde(folder, {"new", "saxpy.cl"}).exitCode, 2);
        QCOMPARE(folder.read("saxpy.clyde.toml"), "# mine");
    }

    void printsABuildErrorWithItsLineAndCaret()
    {
        const ScratchFolder folder;
        folder.write("bad.cl",
                     "\xEF\xBB\xBFkernel void k(global int* out)\r\n{\r\n/* größe */ out[0] = nope;\r\n}\r\n");
        const CliResult result = runClyde(folder, {"build", "bad.cl"});
        QCOMPARE(result.exitCode, 1);
        CLYDE_VERIFY_CONTAINS(result.err, "bad.cl:3:22: error: use of undeclared identifier 'nope'");
        CLYDE_VERIFY_CONTAINS(result.err, "^~~~");
    }

    void printsExtremeValuesExactly()
    {
        const CliResult result = runKernel({}, R"(
            kernel void k(global float* f, global ulong* u) {
                f[0] = NAN; f[1] = -INFINITY; f[2] = 0.1f; u[0] = ULONG_MAX; printf("caf\xE9\n"); })",
                                           "[buffers]\nf = { type = \"float\", shape = [3] }\nu = { type = \"ulong\", "
                                           "shape = [1] }\n[[steps]]\nkernel = \"k\"\nglobal = [1]",
                                           {"--print", "f", "--print", "u"});
        CLYDE_VERIFY_STATUS(result, "ok");
        CLYDE_VERIFY_CONTAINS(result.out, R"("values":["nan","-inf",0.1])");
        CLYDE_VERIFY_CONTAINS(result.out, R"("values":[18446744073709551615])");
        QVERIFY(result.json["output"].toString().startsWith("caf"));
    }
};

CLYDE_TEST(CommandsTest)
#include "commands_test.moc"
