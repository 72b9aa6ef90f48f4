#include "cli.h"
#include "experiment/expression.h"
#include "support/test.h"
#include "verdict_cases.h"

#include <QDir>
#include <QRandomGenerator>

using namespace clyde;

namespace {

struct ProgramResult {
    int exitCode = -1;
    std::string output;
};

ProgramResult runProgram(const test::ScratchFolder& folder, const QString& program, const QStringList& arguments)
{
    QProcess process;
    process.setWorkingDirectory(QString::fromStdString(folder.path()));
    process.setProcessEnvironment(test::withDrivers({"pocl"}));
    process.setProcessChannelMode(QProcess::MergedChannels);
    process.start(program, arguments);
    const bool ended = process.waitForFinished(600'000) && process.exitStatus() == QProcess::NormalExit;
    return {ended ? process.exitCode() : -1, process.readAll().toStdString()};
}

const QStringList strictFlags{"-std=c++17", "-O0", "-ffp-contract=off", "-Wall", "-Wextra"};

/// Every program has the same harness, so compiling it once saves most of the time.
QString precompiledHarness()
{
    static const test::ScratchFolder folder;
    static const ProgramResult once = runProgram(
        folder, "g++",
        strictFlags + QStringList{"-w", test::sourcePath("resources/export/harness.hpp").c_str(), "-o", "gch"});
    return QString::fromStdString(folder.path("gch"));
}

/// Exports to the folder named after the language, builds, and runs.
ProgramResult exportAndRun(const test::ScratchFolder& folder, const QString& language, const QStringList& arguments,
                           const QString& onWarning)
{
    const auto exported = test::runClyde(folder, QStringList{"export", "--to", language, "-o", language} + arguments);
    if (exported.exitCode != 0)
        return {-1, exported.err};
    if (language == "python")
        return runProgram(folder, "/usr/bin/python3", {"python/main.py"});
    QFile::link(precompiledHarness(), folder.path("cpp/harness.hpp.gch").c_str());
    ProgramResult built =
        runProgram(folder, "g++", strictFlags + QStringList{onWarning, "cpp/main.cpp", "-o", "cpp/host", "-lOpenCL"});
    if (built.exitCode != 0)
        return {-1, built.output};
    return runProgram(folder, "env", {"-C", "cpp", "./host"});
}

/// Both programs end with `exitCode`, and print the same of the checks.
void verifyBoth(const test::ScratchFolder& folder, const QStringList& arguments, int exitCode = 0,
                const std::vector<std::string>& printed = {": passed"}, const QString& onWarning = "-Werror")
{
    for (const char* language : {"cpp", "python"}) {
        const ProgramResult result = exportAndRun(folder, language, arguments, onWarning);
        QVERIFY2(result.exitCode == exitCode, (language + (": " + result.output)).c_str());
        for (const std::string& part : printed)
            CLYDE_VERIFY_CONTAINS(result.output, part);
    }
}

/// Both programs say of each check in k.toml what `clyde run` says, which is not the same of all.
void verifySameVerdicts(const test::ScratchFolder& folder)
{
    const test::CliResult own = test::runClyde(folder, {"run", "k.toml", "--json"});
    CLYDE_VERIFY_STATUS(own, "check-failed");
    std::vector<std::string> verdicts;
    for (const auto& check : own.json["checks"].toArray())
        verdicts.push_back(fmt::format("Check of {}: {}", check.toObject()["buffer"].toString().toStdString(),
                                       check.toObject()["passed"].toBool() ? "passed" : "FAILED"));
    QVERIFY(std::ranges::any_of(verdicts, [](const std::string& verdict) { return verdict.ends_with("passed"); }));
    verifyBoth(folder, {"k.toml"}, 1, verdicts);
}

std::string randomExpression(QRandomGenerator& random, int depth)
{
    const auto pick = [&random](const QStringList& choices) {
        return choices[random.bounded(choices.size())].toStdString();
    };
    static const QStringList leaves = QString("iteration iteration n minus 2 3 49 65536 0.75").split(' ');
    static const QStringList forms =
        QString("{}+{} {}-{} {}*{} {}/{} ({})/({}) {}%{} {}<<{} {}>>{} {}&{} {}|{} {}^{} {}<{} {}=={} {}&&{} {}||{} "
                "-({}) !{} "
                "~{} ({}?{}:{}) ceil({}) floor({}) round({}) trunc({}) abs({}) min({},{}) max({},{}) clamp({},{},{}) "
                "round_up({},{}) round_down({},{}) pow({},{})")
            .split(' ');
    if (depth == 0)
        return pick(leaves);
    std::string text = pick(forms);
    for (std::size_t gap = 0; (gap = text.find("{}")) != std::string::npos;)
        text.replace(gap, 2, randomExpression(random, random.bounded(depth)));
    return text;
}

} // namespace

class ExportTest : public QObject {
    Q_OBJECT

private slots:
    void everyExamplePasses_data()
    {
        const QDir examples(QString::fromStdString(test::sourcePath("resources/examples")));
        QTest::addColumn<QString>("file");
        for (const QString& name : examples.entryList(QDir::Dirs | QDir::NoDotAndDotDot))
            QTest::newRow(qPrintable(name)) << examples.filePath(name + '/' + name + ".clyde.toml");
    }

    void everyExamplePasses()
    {
        QFETCH(QString, file);
        verifyBoth({}, {file});
    }

    void coversWhatExamplesDoNot_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"export/everything", "experiments/linked_sources"})
            QTest::newRow(name) << name;
    }

    void coversWhatExamplesDoNot()
    {
        QFETCH(QString, name);
        verifyBoth({}, {QString::fromStdString(test::sourcePath("tests/data/%1.toml")).arg(name)});
    }

    void takesForcedIncludesAndLeavesOtherVendorsOptions()
    {
        const test::ScratchFolder folder;
        folder.write("my lib/gain.h", "#define GAIN (C - 'a')\n");
        folder.write("k.cl", "kernel void k(global int* y) { y[0] = GAIN; }");
        folder.write("k.toml", R"(sources = "k.cl"
            options = "-include 'my lib/gain.h' -DC='d' -cl-nv-maxrregcount 32"
            buffers.y = { type = "int", shape = 1 }
            steps = [{ kernel = "k", global = 1 }]
            checks = [{ buffer = "y", values = [3] }])");
        verifyBoth(folder, {"k.toml"});
    }

    void buildsWithCMakeAndRunsUnderCTest()
    {
        const test::ScratchFolder folder;
        const QString saxpy = test::sourcePath("resources/examples/saxpy/saxpy.cl").c_str();
        const auto exported = test::runClyde(folder, {"export", saxpy, "--to", "cpp", "-o", "it's here", "--json"});
        CLYDE_VERIFY_STATUS(exported, "ok");
        const ProgramResult passed =
            runProgram(folder, "env", {"CMAKE_GENERATOR=Ninja", "sh", "-c", exported.json["command"].toString()});
        QVERIFY2(passed.exitCode == 0, passed.output.c_str());
        CLYDE_VERIFY_CONTAINS(passed.output, "Check of y: passed");

        folder.write("it's here/kernels/saxpy.cl",
                     "kernel void saxpy(global float *x, global float *y, float a, int n) { oops }");
        const ProgramResult broken = runProgram(folder, "ctest", {"--test-dir", "it's here/build", "-V"});
        QVERIFY(broken.exitCode != 0);
        CLYDE_VERIFY_CONTAINS(broken.output, "oops");
    }

    /// The program is a binary, so that this covers those too.
    void everyKindOfCheckCanFail()
    {
        const test::ScratchFolder folder;
        folder.write("k.cl", "kernel void put(global float *a, float value) { a[1] = value; }");
        CLYDE_VERIFY_STATUS(test::runClyde(folder, {"build", "k.cl", "--emit", "binary", "-o", "k.bin", "--json"}),
                            "ok");
        folder.write("d.csv", "0\n2\n");
        folder.write("k.toml", R"(binary = "k.bin"
steps = [{ kernel = "put", global = [1], args = ["a", { value = 1, type = "float" }] }]
checks = [
  { buffer = "a", values = [0, "1 + 2 * FLT_EPSILON"], ulp = 1 }, { buffer = "b", file = "d.csv" },
  { buffer = "c", formula = "i" }, { buffer = "d", equals = "a" }, { buffer = "e", sum = 1, abs = 0.5 },
  { buffer = "f", values = [0] }, { buffer = "g", values = [nan] }, { buffer = "h", values = ["LONG_MAX - 1"] },
]
[buffers]
a = { type = "float", shape = [2] }
b = { type = "float", shape = [2] }
c = { type = "int", shape = [2] }
d = { type = "double", shape = [2] }
e = { type = "int", shape = [2] }
f = { type = "float", values = [nan] }
g = { type = "float", values = [nan] }
h = { type = "long", values = ["LONG_MAX"] }
)");
        verifyBoth(folder, {"k.toml"}, 1,
                   {"a: FAILED", "b: FAILED", "c: FAILED", "d: FAILED", "e: FAILED", "f: FAILED", "g: passed",
                    "h: FAILED", "c[1] is 0, not 1"});
    }

    void judgesTheKnownCasesAsRunDoes()
    {
        const test::ScratchFolder folder;
        test::writeVerdictCases(folder);
        verifySameVerdicts(folder);
    }

    /// One value is near zero, and its error grows by small steps past the default tolerance of the others.
    void drawsTheLineWhereRunDoes()
    {
        std::string buffers = "[buffers]\n", checks;
        int count = 0;
        for (const auto& [contents, bound] : {std::pair("random = [-300, 900]", 1.5e-3),
                                              {"random = [1e-9, 3e-9]", 2e-14},
                                              {"random = [-1e-4, 1e-3]", 1e-8},
                                              {"random = [5, 900]", 1e-6},
                                              {"fill = 0", 1e-6}}) {
            const std::string name = fmt::format("x{}", count);
            const char* like = "type = 'float', shape = [5000]";
            buffers += fmt::format("{} = {{ {}, {}, edits = {{ 7 = 0 }} }}\n", name, like, contents);
            for (const double factor : {0.8, 0.95, 0.99, 1.01, 1.05, 1.25}) {
                buffers += fmt::format("y{} = {{ {}, formula = '{}[i]', edits = {{ 7 = {} }} }}\n", ++count, like, name,
                                       bound * factor);
                checks += fmt::format("[[checks]]\nbuffer = 'y{}'\nequals = '{}'\n", count, name);
            }
        }
        const test::ScratchFolder folder;
        folder.write("k.cl", "kernel void k() {}");
        folder.write("k.toml", "sources = ['k.cl']\nsteps = [{ kernel = 'k', global = 1 }]\n" + buffers + checks);
        verifySameVerdicts(folder);
    }

    /// Random data of each type, and random expressions, against what Clyde itself makes of them.
    void makesTheSameDataAndNumbers()
    {
        const std::map<std::string, std::string> ranges{
            {"char", "-128, 127"},   {"ushort3", "5, 60000"},
            {"int", "-7, 7"},        {"ulong", "0, \"ULONG_MAX\""},
            {"half", "0.1, 0.2"},    {"float2", "-0.1, 1e-3"},
            {"double", "-1e9, 0.3"}, {"long", "\"LONG_MIN\", 12345678901234567"}};
        std::string buffers = "[buffers]\nout = { type = \"double\", shape = [2000] }\n";
        std::string checks = "[[checks]]\nbuffer = \"out\"\nfile = \"out.bin\"\nrel = 1e-14\n";
        QStringList saves{"--save", "out=out.bin"};
        for (const auto& [type, range] : ranges) {
            buffers +=
                fmt::format("{0}_data = {{ type = \"{0}\", shape = [5000], random = [{1}], seed = 3 }}\n", type, range);
            checks += fmt::format("[[checks]]\nbuffer = \"{0}_data\"\nfile = \"{0}.bin\"\nulp = 0\n", type);
            saves << "--save" << fmt::format("{0}_data={0}.bin", type).c_str();
        }

        constexpr int passes = 5;
        std::string steps;
        QRandomGenerator random(1);
        for (int slot = 0; slot < 2000;) {
            const std::string text = randomExpression(random, 4);
            const Result<Expression> expression = Expression::parse(text);
            bool isUsable = expression && expression->uses("iteration");
            for (int pass = 0; isUsable && pass < passes; ++pass) {
                const Counters counters{std::uint64_t(pass)};
                const Result<Number> value = expression->evaluate({{"n", 1000}, {"minus", -7}}, &counters);
                isUsable = value && std::abs(value->toDouble()) < 1e12;
            }
            if (!isUsable)
                continue;
            steps += fmt::format(
                "[[steps]]\nkernel = \"put\"\nglobal = 1\nrepeat = {}\nargs = [\"out\", \"{} + iteration\", \"{}\"]\n",
                passes, slot, text);
            slot += passes;
        }

        const test::ScratchFolder folder;
        const std::string experiment = "params = { n = 1000, minus = -7 }\n" + buffers + steps;
        const auto own = test::runKernel(
            folder, "kernel void put(global double *out, int slot, double value) { out[slot] = value; }", experiment,
            saves);
        CLYDE_VERIFY_STATUS(own, "ok");
        folder.write("k.toml", folder.read("k.toml") + checks);
        verifyBoth(folder, {"k.toml"}, 0, {"out: passed"}, "-w");
    }

    void overwritesOnlyItsOwnFiles()
    {
        const test::ScratchFolder folder;
        const QStringList command{
            "export", test::sourcePath("resources/examples/saxpy/saxpy.cl").c_str(), "--to", "python", "-o", "out",
            "--json"};
        CLYDE_VERIFY_STATUS(test::runClyde(folder, command), "ok");
        CLYDE_VERIFY_STATUS(test::runClyde(folder, command + QStringList{"--set", "n=77"}), "ok");
        CLYDE_VERIFY_CONTAINS(folder.read("out/main.py"), "n = 77");

        folder.write("out/main.py", "my work");
        CLYDE_VERIFY_STATUS(test::runClyde(folder, command), "invalid");
        QCOMPARE(folder.read("out/main.py"), "my work");
        CLYDE_VERIFY_STATUS(test::runClyde(folder, command + QStringList{"--force"}), "ok");
        CLYDE_VERIFY_CONTAINS(folder.read("out/main.py"), "n = 100000");
    }

    void writesNothingForAKernelThatDoesNotBuild()
    {
        const test::ScratchFolder folder;
        folder.write("k.cl", "kernel void k() { oops }");
        CLYDE_VERIFY_STATUS(test::runClyde(folder, {"export", "k.cl", "--to", "cpp", "-o", "out", "--json"}),
                            "build-failed");
        QVERIFY(!QFileInfo::exists(folder.path("out").c_str()));
    }
};

CLYDE_TEST(ExportTest)
#include "export_test.moc"
