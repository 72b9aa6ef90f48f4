// Sources as projects keep them: in strings, behind computed includes, and with names that others must know or give.

#include "base/text.h"
#include "cli.h"
#include "support/test.h"

#include <QFile>

using namespace clyde;
using namespace clyde::test;

namespace {

constexpr auto solverScript = "import pathlib\npathlib.Path('ran').touch()\nSOURCE = '''\n"
                              "kernel void k(global int* y)\n{\n    y[get_global_id(0) + STRAY] = 7;\n}\n'''\n";
constexpr auto fourItemsOfY = "buffers.y = { type = 'int', shape = 4 }\nsteps = [{ kernel = 'k', global = 4 }]\n";
constexpr auto stringifying = "#define TEXT(x) #x\n#define NAME(x) TEXT(x)\n";

QString placeOfError(const CliResult& result)
{
    const QJsonObject error = result.firstError();
    return QString("%1:%2:%3").arg(error["file"].toString()).arg(error["line"].toInt()).arg(error["column"].toInt());
}

QString missingIn(const CliResult& result)
{
    return result.json["missing_defines"].toVariant().toStringList().join(' ');
}

/// The value of `key` in each entry of a list.
QStringList columnOfList(const CliResult& result, const char* list, const char* key)
{
    QStringList values;
    for (const auto& entry : result.json[list].toArray())
        values << entry.toObject()[key].toString();
    return values;
}

} // namespace

class SourcesTest : public QObject {
    Q_OBJECT

private slots:
    void runsRawStringFiles()
    {
        const ScratchFolder folder;
        folder.write("common.opencl", "// a licence\nR\"(\n#define SEVEN 7\n)\"\n");
        folder.write("k.cl", "R\"cl(\nkernel void k(global int* y) { y[get_global_id(0)] = SEVEN; }\n)cl\"\n");
        const CliResult result = runClyde(folder, {"run", "common.opencl", "k.cl", "--print", "y", "--json"});
        CLYDE_VERIFY_STATUS(result, "ok");
        QCOMPARE(result.values("y").front(), 7);
    }

    void runsChecksTracesAndExportsAScriptWithoutRunningIt()
    {
        const ScratchFolder folder;
        folder.write("solver.py", solverScript);
        CLYDE_VERIFY_STATUS(runClyde(folder, {"run", "solver.py", "-DSTRAY=0", "--json"}), "ok");

        folder.write("k.toml", std::string("sources = 'solver.py'\ndefines.STRAY = 0\n") + fourItemsOfY);
        const CliResult checked = runClyde(folder, {"check", "k.toml", "-DSTRAY=1", "--json"});
        CLYDE_VERIFY_STATUS(checked, "faults-found");
        CLYDE_VERIFY_CONTAINS(placeOfError(checked).toStdString(), "solver.py:6:");
        CLYDE_VERIFY_CONTAINS(runClyde(folder, {"trace", "k.toml", "--item", "1"}).out, "solver.py:6");

        QCOMPARE(runClyde(folder, {"export", "k.toml", "--to", "python", "-o", "out"}).exitCode, 0);
        QVERIFY(folder.read("out/kernels/solver.cl").starts_with("\nkernel void k("));
        QVERIFY(!QFile::exists(folder.path("ran").c_str()));
    }

    void marksAndMendsTheHostsOwnText()
    {
        const ScratchFolder folder;
        const std::string line =
            "char* s = \"#define N 4\\nkernel void k(global int* y, int width) { printf(\\\"a\\\"); y[0] = widht; }\";";
        folder.write("host.c", "// a host\n" + line + "\n");
        const CliResult result = runClyde(folder, {"build", "host.c", "--json"});
        QCOMPARE(placeOfError(result), QString("host.c:2:%1").arg(line.find("widht") + 1));
        const QJsonValue edit = result.firstError().value("fixes")[0]["replacements"][0];
        QCOMPARE(line.substr(edit["column"].toInt() - 1, edit["length"].toInt()), "widht");
        CLYDE_VERIFY_CONTAINS(runClyde(folder, {"build", "host.c"}).err, "2 | char* s = ");
    }

    void readsAHostsOwnLogAgainstIt()
    {
        const ScratchFolder folder;
        folder.write("solver.py", solverScript);
        folder.write("build.log", "<kernel>:4:26: error: use of undeclared identifier 'STRAY'\n");
        QCOMPARE(placeOfError(runClyde(folder, {"explain", "build.log", "--source", "solver.py", "--json"})),
                 "solver.py:6:26");
    }

    void refusesAFieldOfAnFString()
    {
        const ScratchFolder folder;
        folder.write("s.py", "n = 4\nsrc = f'kernel void k(global int* y) {{ y[0] = {n}; }}'\n");
        const CliResult result = runClyde(folder, {"run", "s.py", "--json"});
        CLYDE_VERIFY_STATUS(result, "invalid");
        QCOMPARE(placeOfError(result), "s.py:2:48");
        CLYDE_VERIFY_CONTAINS(result.messages(), "'{n}', which is known only when s.py runs");
    }

    void followsStringifiedIncludes_data()
    {
        QTest::addColumn<QString>("keys");
        QTest::newRow("joined") << "";
        QTest::newRow("linked") << "link = true\n";
    }

    void followsStringifiedIncludes()
    {
        QFETCH(QString, keys);
        const ScratchFolder folder;
        folder.write("lib/gain_2.h", "#include NAME(FOLDER/PASTE(mo, re).h)\n");
        const std::string source = std::string(stringifying) +
                                   "#define PASTE(a, b) a##b\n#include NAME(FOLDER/PASTE(gain_, 2).h)\n"
                                   "kernel void k(global int* y) { y[get_global_id(0)] = GAIN; }";
        for (const double gain : {2, 3}) {
            folder.write("lib/more.h", fmt::format("#define GAIN {}\n", gain));
            const CliResult result =
                runKernel(folder, source, keys.toStdString() + fourItemsOfY, {"-DFOLDER=lib", "--print", "y"});
            CLYDE_VERIFY_STATUS(result, "ok");
            QCOMPARE(result.values("y"), std::vector(4, gain));
        }
    }

    void aSubmissionReachesNoFileThroughThem()
    {
        const ScratchFolder folder;
        const std::string answer = "kernel void k(global int* y) { y[get_global_id(0)] = 3; }\n";
        folder.write("given/part.h", "#define GAIN 3\n");
        folder.write("secret/part.h", answer);
        folder.write("first.cl", stringifying);
        folder.write("last.cl", "#ifndef FOLDER\n#define FOLDER given\n#endif\n#include NAME(FOLDER/part.h)\n");
        folder.write("k.cl", "kernel void k(global int* y) {}\n");
        folder.write("solution.cl", "#include NAME(secret/part.h)\n");
        folder.write("k.toml",
                     std::string("sources = ['first.cl', 'k.cl', 'last.cl']\nchecks = [{ buffer = 'y', sum = 12 }]\n"
                                 "goals.solution = 'solution.cl'\n") +
                         fourItemsOfY);
        folder.write("class/a.cl", answer);
        folder.write("class/b.cl", "#include NAME(secret/part.h)\n");
        folder.write("class/c.cl", "#include \"secret/part.h\"\n");
        folder.write("class/d.cl", "#define FOLDER secret\n");
        folder.write("class/e.cl", "\"#\\x69nclude \\\"secret/part.h\\\"\"\n");
        QCOMPARE(
            columnOfList(runClyde(folder, {"grade", "k.toml", "class", "--json"}), "submissions", "status").join(' '),
            "ok build-failed build-failed build-failed build-failed");
    }

    void sizesUseTheSourcesNames()
    {
        const ScratchFolder folder;
        constexpr auto source =
            "#define TILE (2 * W)\n#ifdef POCL_DEVICE_ADDRESS_BITS\n#define ROWS 3\n#else\n#define ROWS 5\n#endif\n"
            "enum { PAD = 1 };\nconstant float GAIN = 0.5f;\n#define NO_NUMBER get_local_id(0)\n"
            "kernel void k(global float* y, float gain) { y[get_global_id(0)] *= gain; }";
        const std::string experiment = "defines.W = 1\nparams.n = 'ROWS * TILE'\n"
                                       "buffers.y = { type = 'float', shape = 'n + PAD', formula = 'TILE * i' }\n"
                                       "steps = [{ kernel = 'k', global = 'n', local = 'TILE', args.gain = 'GAIN' }]\n";
        const CliResult result = runKernel(folder, source, experiment, {"--print", "y"});
        CLYDE_VERIFY_STATUS(result, "ok");
        QCOMPARE(result.values("y"), (std::vector<double>{0, 1, 2, 3, 4, 5, 12}));
        QCOMPARE(runClyde(folder, {"check", "k.toml", "--print", "y", "--json"}).values("y"), result.values("y"));
        QCOMPARE(runClyde(folder, {"run", "k.toml", "--set", "W=2", "--print", "y", "--json"}).values("y").size(), 13U);
        QCOMPARE(runClyde(folder, {"export", "k.toml", "--to", "python", "-o", "out"}).exitCode, 0);
        CLYDE_VERIFY_CONTAINS(folder.read("out/main.py"), "tile = 2");

        for (const char* name : {"PADD", "NO_NUMBER"})
            CLYDE_VERIFY_CONTAINS(runKernel(folder, source, replaceAll(experiment, "PAD", name)).messages(),
                                  fmt::format("unknown name '{}'", name));
        CLYDE_VERIFY_CONTAINS(runKernel(folder, source, "defines.V = { expr = 'TILE' }\n" + experiment).messages(),
                              "cannot use the source's names");
    }

    void tuningFollowsTheSourcesNames()
    {
        const ScratchFolder folder;
        const auto tune = [&folder](const std::string& where) {
            folder.write("k.cl", "#define TILE (2 * W)\n#define MOST 3\nkernel void k(global int* y) { "
                                 "y[get_global_id(0)] = get_local_size(0) / W; }");
            folder.write(
                "k.toml",
                "sources = 'k.cl'\ndefines.W = 1\nbuffers.y = { type = 'int', shape = 12 }\n"
                "steps = [{ kernel = 'k', global = 12, local = 'TILE' }]\nchecks = [{ buffer = 'y', sum = 24 }]\n"
                "tune = { values.W = [1, 3, 6], where = ['" +
                    where + "'] }\n");
            QStringList statuses = columnOfList(runClyde(folder, {"tune", "k.toml", "--json"}), "results", "status");
            statuses.sort();
            return statuses.join(' ');
        };
        QCOMPARE(tune("W <= MOST"), "ok ok");
        QCOMPARE(tune("TILE <= 6"), "invalid invalid ok");
    }

    void listsMissingDefinesOnce()
    {
        const ScratchFolder folder;
        folder.write(
            "k.cl",
            "#ifndef COUNT\n#error give COUNT\n#endif\n#if PRECISION == 32\ntypedef float real;\n#endif\n"
            "API void k(global DATA* y, global real* z)\n{\n    DATA sum = 0;\n"
            "    for (int i = 0; i < ROWS * cn; ++i)\n        sum += OP(y[i], z[ROWS]);\n    y[0] = sum * SCALE;\n}\n");
        const CliResult result = runClyde(folder, {"build", "k.cl", "--json"});
        CLYDE_VERIFY_STATUS(result, "build-failed");
        QStringList names = missingIn(result).split(' ');
        names.sort();
        QCOMPARE(names.join(' '), "API COUNT DATA OP PRECISION ROWS SCALE cn");
        QCOMPARE(columnOfList(result, "diagnostics", "severity"), QStringList{"error"});
        CLYDE_VERIFY_CONTAINS(result.messages(), "-D SCALE=VALUE");
    }

    void keepsOtherErrorsApartFromMissingDefines()
    {
        const ScratchFolder folder;
        const auto build = [&folder](const std::string& body) {
            folder.write("k.cl", "#define TILE 4\nkernel void k(global int* y)\n{\n" + body + "\n}\n");
            return runClyde(folder, {"build", "k.cl", "--json"});
        };
        const CliResult both = build("y[0] = ROWS;\ny[1] = COLUMNS;\ny[2] = 1");
        QCOMPARE(missingIn(both), "ROWS COLUMNS");
        CLYDE_VERIFY_CONTAINS(both.messages(), "expected ';'");
        const CliResult one = build("y[0] = ROWS;\ny[1] = ROWS;");
        QCOMPARE(missingIn(one), "ROWS");
        QCOMPARE(columnOfList(one, "diagnostics", "severity"), QStringList{"error"});
        for (const char* slip : {"y[0] = TILLE;", "y[0] = count;", "A[0] = B[0];", "y[0] = RAND_MAX;", "f(x\ny[1] = 2;",
                                 "#include \"absent.h\"\ny[0] = ROWS;"})
            QCOMPARE(missingIn(build(slip)), "");
    }
};

CLYDE_TEST(SourcesTest)
#include "sources_test.moc"
