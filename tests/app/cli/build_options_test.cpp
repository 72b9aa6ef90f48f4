#include "app/cli/cli.h"
#include "support/test.h"

using namespace clyde;
using namespace clyde::test;

namespace {

constexpr auto oneItemOfY = "buffers.y = { type = 'int', shape = 3 }\nsteps = [{ kernel = 'k', global = 1 }]\n";

} // namespace

class BuildOptionsTest : public QObject {
    Q_OBJECT

private slots:
    void optionsOfRealProjectsRunOnAnyDevice()
    {
        const ScratchFolder folder;
        const CliResult result = runKernel(
            folder, "kernel void k(global int* y) { y[0] = C; y[1] = BLANK; y[2] = END; }", oneItemOfY,
            {"--print", "y", "--options",
             R"(-DC='a' -DBLANK=' ' -DEND='\n' -cl-nv-maxrregcount 32 -ze-opt-large-register-file -mwavefrontsize64 -x cl)"});
        CLYDE_VERIFY_STATUS(result, "ok");
        QCOMPARE(result.values("y"), (std::vector<double>{'a', ' ', '\n'}));
        CLYDE_VERIFY_CONTAINS(result.messages(), "'-cl-nv-maxrregcount 32' tunes another vendor's compiler");
    }

    void aLanguageThatTheDriverLacksIsInvalid()
    {
        const ScratchFolder folder;
        const CliResult result =
            runKernel(folder, "kernel void k(global int* y) {}", oneItemOfY, {"--options", "-x clc++"});
        CLYDE_VERIFY_STATUS(result, "invalid");
        CLYDE_VERIFY_CONTAINS(result.messages(), "does not take this option");
    }

    void aForcedIncludeIsAHeaderLikeAnyOther_data()
    {
        QTest::addColumn<QString>("keys");
        QTest::newRow("joined") << "";
        QTest::newRow("linked") << "link = true\n";
    }

    void aForcedIncludeIsAHeaderLikeAnyOther()
    {
        QFETCH(QString, keys);
        const ScratchFolder folder;
        const std::string experiment = keys.toStdString() + "options = '-include \"my lib/first.h\"'\n" + oneItemOfY;
        const std::string kernel =
            "kernel void k(global int* y)\n{ y[0] = GAIN; y[1] = __LINE__; y[2] = sizeof(Pair); }";
        folder.write("my lib/first.h", "#include \"gain.h\"\ntypedef struct { int a, b; } Pair;\n");
        for (const double gain : {3, 4}) {
            folder.write("my lib/gain.h", fmt::format("#define GAIN {}\n", gain));
            QCOMPARE(runKernel(folder, kernel, experiment, {"--print", "y"}).values("y"),
                     (std::vector<double>{gain, 2, 8}));
        }
        QJsonObject error =
            runKernel(folder, kernel + "\nPair wrong(void) { return absent; }", experiment).firstError();
        QVERIFY(error["file"].toString().endsWith("k.cl"));
        QCOMPARE(error["line"].toInt(), 3);

        folder.write("my lib/gain.h", "#define GAIN 1\nconstant int wrong = absent;\n");
        error = runKernel(folder, kernel, experiment).firstError();
        QVERIFY(error["file"].toString().endsWith("my lib/gain.h"));
        QCOMPARE(error["line"].toInt(), 2);
    }

    void aDraftKeepsItsForcedIncludeAndKnowsItsTypes()
    {
        const ScratchFolder folder;
        folder.write("my lib/pair.h", "typedef struct { int a, b; } Pair;\n");
        folder.write("src/k.cl", "kernel void k(global Pair* y) { y[get_global_id(0)].b = 1; }");
        CLYDE_VERIFY_STATUS(runClyde(folder, {"new", "src/k.cl", "--json", "--options", "-include 'my lib/pair.h'"}),
                            "ok");
        CLYDE_VERIFY_CONTAINS(folder.read("src/k.clyde.toml"), "-include '../my lib/pair.h'");
        CLYDE_VERIFY_STATUS(runClyde(folder, {"run", "src/k.cl", "--json"}), "ok");
        const CliResult listing = runClyde(folder, {"build", "src/k.cl", "--emit", "preprocessed"});
        CLYDE_VERIFY_CONTAINS(listing.out, "} Pair;");
    }
};

CLYDE_TEST(BuildOptionsTest)
#include "build_options_test.moc"
