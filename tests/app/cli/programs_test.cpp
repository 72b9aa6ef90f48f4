#include "app/cli/cli.h"
#include "support/test.h"
#include "system/files.h"

#include <filesystem>

using namespace clyde;
using namespace clyde::test;

namespace {

using Values = std::vector<double>;

std::string fourIntsFrom(std::string_view kernel)
{
    return fmt::format("[buffers.out]\ntype = \"int\"\nshape = [4]\n[[steps]]\nkernel = \"{}\"\nglobal = [4]\n",
                       kernel);
}

const QStringList printOut{"--print", "out"};

void addDriverRows()
{
    QTest::addColumn<QString>("driver");
    QTest::newRow("pocl") << "pocl";
    QTest::newRow("simulator") << "simulator";
}

bool setsSeven(const ScratchFolder& folder, const std::string& cacheHome)
{
    QProcessEnvironment environment = withDrivers({"pocl"});
    environment.insert("XDG_CACHE_HOME", QString::fromStdString(cacheHome));
    environment.remove("POCL_CACHE_DIR");
    return runKernel(folder, "kernel void k(global int* x) { x[0] = 7; }",
                     "buffers.x = { type = 'int', shape = [1] }\nsteps = [{ kernel = 'k', global = [1] }]",
                     {"--print", "x"}, environment)
               .values("x") == std::vector{7.0};
}

} // namespace

class ProgramsTest : public QObject {
    Q_OBJECT

private slots:
    void seesAnEditedHeaderInAFolderWithASpace_data() { addDriverRows(); }
    void seesAnEditedHeaderInAFolderWithASpace()
    {
        QFETCH(QString, driver);
        const ScratchFolder folder;
        folder.write("include dir/gain.h", valueOf(readFile(sourcePath("tests/data/pitfalls/include dir/gain.h"))));
        const auto run = [&] {
            return runKernel(folder, valueOf(readFile(sourcePath("tests/data/pitfalls/include_space_stale.cl"))),
                             "include = [\"include dir\"]\n" + fourIntsFrom("amplify"), printOut,
                             withDrivers({driver}));
        };
        for (int warming = 0; warming < 3; ++warming)
            QCOMPARE(run().values("out"), Values({0, 3, 6, 9}));
        folder.write("include dir/gain.h", "#define GAIN 5\n");
        QCOMPARE(run().values("out"), Values({0, 5, 10, 15}));
    }

    void findsHeadersWhateverTheirPathsHold_data() { addDriverRows(); }
    void findsHeadersWhateverTheirPathsHold()
    {
        QFETCH(QString, driver);
        const ScratchFolder folder;
        const std::string odd = "it's \"größe\" $HOME; -I: \\x";
        folder.write(odd + "/inner/outer.h", "#include \"../value.h\"\n#define PICK <picked.h>\n#include PICK\n");
        folder.write(odd + "/inner/picked.h", "#define SCALE 10\n");
        folder.write(odd + "/value.h", "#define VALUE 7\n");
        folder.write("k.cl",
                     "#include <outer.h>\nkernel void k(global int* out) { out[get_global_id(0)] = VALUE * SCALE; }");
        folder.write("k.toml", "format = 1\nsources = [\"k.cl\"]\n" + fourIntsFrom("k"));
        const QStringList command{
            "run", "k.toml", "--json", "--print", "out", "-I", QString::fromStdString(odd + "/inner")};
        QCOMPARE(runClyde(folder, command, withDrivers({driver})).values("out"), Values({70, 70, 70, 70}));

        folder.write(odd + "/value.h", "#define VALUE 7\nint f(void) { return nope; }\n");
        const QJsonObject error = runClyde(folder, command, withDrivers({driver})).firstError();
        QCOMPARE(error["file"], QString::fromStdString(odd + "/value.h"));
        QCOMPARE(error["line"], 2);
    }

    void passesDefinesAsTyped_data() { addDriverRows(); }
    void passesDefinesAsTyped()
    {
        QFETCH(QString, driver);
        const CliResult result = runKernel({}, R"(
            kernel void k(global int* out) {
                out[0] = SUM; out[1] = sizeof(WIDE); out[2] = 10-NEGATIVE; out[3] = LETTER;
                if (get_global_id(0) == 0) printf(TEXT); })",
                                           R"([defines]
                SUM = "3 + 8 / 2"
                WIDE = "unsigned long"
                NEGATIVE = -2
                LETTER = "' '"
                TEXT = '"a b\n"'
                )" + fourIntsFrom("k"),
                                           printOut, withDrivers({driver}));
        CLYDE_VERIFY_STATUS(result, "ok");
        QCOMPARE(result.values("out"), Values({7, 8, 12, 32}));
        QCOMPARE(result.json["output"], "a b\n");
    }

    void movesAWarningWithItsLine()
    {
        const ScratchFolder folder;
        const std::string source = "kernel void k(global int* out) { if (out[0] = 2) out[1] = 1; }";
        QCOMPARE(runKernel(folder, source, fourIntsFrom("k")).json["diagnostics"][0]["line"], 1);
        QCOMPARE(runKernel(folder, "// one\n\n" + source, fourIntsFrom("k")).json["diagnostics"][0]["line"], 3);
    }

    void survivesDamageToTheDriversCache_data()
    {
        QTest::addColumn<QString>("extension");
        QTest::addColumn<double>("keptPart");
        QTest::newRow("empty bitcode") << ".bc" << 0.0;
        QTest::newRow("short bitcode") << ".bc" << 0.5;
        QTest::newRow("empty code") << ".so" << 0.0;
        QTest::newRow("short code") << ".so" << 0.2;
    }

    void survivesDamageToTheDriversCache()
    {
        QFETCH(QString, extension);
        QFETCH(double, keptPart);
        const ScratchFolder folder;
        QVERIFY(setsSeven(folder, folder.path("cache")));
        int damaged = 0;
        for (const auto& file : std::filesystem::recursive_directory_iterator(folder.path("cache/pocl"))) {
            if (file.path().extension() == extension.toStdString()) {
                std::filesystem::resize_file(file, std::uintmax_t(double(file.file_size()) * keptPart));
                ++damaged;
            }
        }
        QVERIFY(damaged > 0);
        QVERIFY(setsSeven(folder, folder.path("cache")));
    }

    void runsWhereNoCacheCanBeWritten()
    {
        const ScratchFolder folder;
        QVERIFY(setsSeven(folder, folder.write("not a folder", "")));
    }

    void cachesBuildsAndShrugsOffDamage()
    {
        const ScratchFolder folder;
        QProcessEnvironment environment = withDrivers({"pocl"});
        environment.insert("XDG_CACHE_HOME", QString::fromStdString(folder.path("cache")));
        const auto run = [&] {
            return runKernel(folder, "kernel void k(global int* out) { int v; if (v = 2) out[get_global_id(0)] = v; }",
                             fourIntsFrom("k"), printOut, environment);
        };
        const CliResult first = run();
        run();
        const CliResult cached = run();
        QCOMPARE(cached.json["build"]["cached"], true);
        QCOMPARE(cached.values("out"), Values({2, 2, 2, 2}));
        QCOMPARE(cached.json["diagnostics"], first.json["diagnostics"]);

        for (const auto& entry : std::filesystem::directory_iterator(folder.path("cache/clyde/builds"))) {
            std::string bytes = valueOf(readFile(entry.path()));
            bytes[bytes.size() / 2] ^= 1;
            QVERIFY(writeFile(entry.path(), bytes));
        }
        const CliResult rebuilt = run();
        QCOMPARE(rebuilt.json["build"]["cached"], false);
        QCOMPARE(rebuilt.values("out"), Values({2, 2, 2, 2}));
    }

    void linksSourcesThatAreCompiledApart_data() { addDriverRows(); }
    void linksSourcesThatAreCompiledApart()
    {
        QFETCH(QString, driver);
        const ScratchFolder folder;
        folder.write("triple.h", "int triple(int v);\n");
        folder.write("a.cl",
                     "#include \"triple.h\"\nstatic int own(int v) { return v + 1; }\n"
                     "kernel void k(global int* out) { out[get_global_id(0)] = triple(own(get_global_id(0))); }");
        folder.write(
            "b.cl",
            "#include \"triple.h\"\nstatic int own(int v) { return 3 * v; }\nint triple(int v) { return own(v); }");
        folder.write("k.toml", "format = 1\nsources = [\"a.cl\", \"b.cl\"]\nlink = true\n" + fourIntsFrom("k"));
        const auto run = [&] {
            return runClyde(folder, QStringList{"run", "k.toml", "--json"} + printOut, withDrivers({driver}));
        };
        QCOMPARE(run().values("out"), Values({3, 6, 9, 12}));

        folder.write("b.cl", "\nint triple(int v) { return nope; }");
        const QJsonObject error = run().firstError();
        QCOMPARE(error["file"], "b.cl");
        QCOMPARE(error["line"], 2);
    }

    void refusesAFileThatIsNoBinary()
    {
        const ScratchFolder folder;
        folder.write("k.bin", "not a program");
        folder.write("k.toml", "format = 1\nbinary = \"k.bin\"\n" + fourIntsFrom("k"));
        const CliResult result = runClyde(folder, {"run", "k.toml", "--json"});
        CLYDE_VERIFY_STATUS(result, "build-failed");
        QCOMPARE(result.firstError()["file"], "k.bin");
    }

    void refusesAFormulaThatReadsOutOfRange()
    {
        const CliResult result =
            runKernel({}, "kernel void k(global int* out) {}",
                      fourIntsFrom("k") + "[[checks]]\nbuffer = \"out\"\nformula = \"out[i + 1]\"");
        CLYDE_VERIFY_STATUS(result, "invalid");
        CLYDE_VERIFY_CONTAINS(result.messages(), "reads out[4], but 'out' has 4 elements");
    }
};

CLYDE_TEST(ProgramsTest)
#include "programs_test.moc"
