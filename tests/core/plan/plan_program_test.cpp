#include "device/vendor_options.h"
#include "made_up_program.h"
#include "source/option_kinds.h"
#include "support/test.h"

using namespace clyde;

namespace {

Result<ProgramPlan> programOf(const std::string& text, const Overrides& overrides = {})
{
    const TextOverlay files{{"/p/k.cl", "#include \"h.h\"\n"},
                            {"/p/my dir/h.h", ""},
                            {"/p/other.cl", ""},
                            {"/p/zero.cl", std::string("\n\0x", 3)}};
    const Experiment experiment = CLYDE_TRY(applyOverrides(parseExperiment("/p/e.toml", text).value(), overrides));
    return planProgram(experiment, test::madeUpDevice(), files);
}

QString definesOf(const Result<ProgramPlan>& program)
{
    QStringList defines;
    for (const Define& define : test::valueOf(program).source.defines)
        defines << QString::fromStdString(define.name + "=" + define.value);
    return defines.join(", ");
}

} // namespace

class PlanProgramTest : public QObject {
    Q_OBJECT

private slots:
    void splitsOptionsLikeAShell()
    {
        const auto program = programOf(R"(sources = "k.cl"
            options = '''-DA -D B=2 -D C="3 + 4" -DE= -I 'my dir' -I../a\ b -cl-mad-enable -U F''')");
        QCOMPARE(definesOf(program), "A=1, B=2, C=3 + 4, E=");
        QCOMPARE(program->source.includeFolders, (std::vector<std::string>{"/p", "/p/my dir", "/a b"}));
        QCOMPARE(program->source.options, (std::vector<std::string>{"-cl-mad-enable", "-UF"}));
        QCOMPARE(program->source.headers.at(0).path, "/p/my dir/h.h");
    }

    void keepsCharacterConstants()
    {
        const std::string options = "-DA='a' -D B=' ' -DC='\\n' -DD=('x'+1) -DE='float' '-DF=\"s\"' -DG='\\'' ";
        QCOMPARE(definesOf(programOf("sources = 'k.cl'", {.options = options})),
                 "A='a', B=' ', C='\\n', D=('x'+1), E=float, F=\"s\", G='\\''");
    }

    void splitsCapturedOptionsLikeADriver()
    {
        const BuildOptions options = test::valueOf(sortBuildOptions(
            "-DA='RIFF' -D B=\"3 + 4\" -DC='\"' -DD=\\\"a\\tb\\\" -I it's -I \"a b\"", "/p", Quoting::Driver));
        QCOMPARE(options.defines,
                 (std::vector<Define>{{"A", "'RIFF'"}, {"B", "3 + 4"}, {"C", "'\"'"}, {"D", "\"a\\tb\""}}));
        QCOMPARE(options.includeFolders, (std::vector<std::string>{"/p/it's", "/p/a b"}));
    }

    void theLaterOfDefineAndUndefineWins()
    {
        const auto program = programOf("sources = 'k.cl'\noptions = '-DA -UA -UB -DB=2'");
        QCOMPARE(definesOf(program), "B=2");
        QVERIFY(program->source.options.empty());
    }

    void eachVendorGetsItsOwnOptions()
    {
        const ProgramSource source = test::valueOf(programOf(R"(sources = "k.cl"
            options = """-cl-nv-maxrregcount 32 -cl-nv-opt-level=3 -x clc++ -ze-opt-large-register-file -xcl
                -cl-intel-reqd-eu-thread-count 4 -mwavefrontsize64 -mllvm -amdgpu-early-inline-all=true -g0""")"))
                                         .source;
        const auto optionsOn = [&source](const char* platform) {
            return spellBuildOptions(optionsForDevice(source, {.platform = platform, .type = DeviceType::Gpu}), {});
        };
        QCOMPARE(optionsOn("NVIDIA CUDA"), "-cl-nv-maxrregcount 32 -cl-nv-opt-level=3 -x clc++ -g0");
        QCOMPARE(optionsOn("Intel(R) OpenCL Graphics"),
                 "-x clc++ -ze-opt-large-register-file -cl-intel-reqd-eu-thread-count 4 -g0");
        QCOMPARE(optionsOn("AMD Accelerated Parallel Processing"),
                 "-x clc++ -mwavefrontsize64 -mllvm -amdgpu-early-inline-all=true -g0");
        QCOMPARE(optionsOn("rusticl"), "-x clc++ -g0");
    }

    void forcedIncludesJoinTheSnapshot()
    {
        const ProgramSource source = test::valueOf(programOf(R"(sources = "other.cl"
            options = "-isystem 'my dir' -I first -include k.cl --include=h.h")"))
                                         .source;
        QCOMPARE(source.includeFolders, (std::vector<std::string>{"/p", "/p/first", "/p/my dir"}));
        QCOMPARE(source.forcedIncludes, (std::vector<std::string>{"/p/k.cl", "/p/my dir/h.h"}));
        QVERIFY(source.findFile("/p/k.cl") && source.findFile("/p/my dir/h.h") && source.options.empty());
    }

    void writesDefinesExactly()
    {
        QCOMPARE(definesOf(programOf(R"(sources = "k.cl"
            params.n = 5
            defines = { A = { expr = "n / 2" }, B = 2.0, C = { expr = "ULONG_MAX" }, D = "n / 2", E = -inf })")),
                 "A=2.5, B=2.0, C=18446744073709551615UL, D=n / 2, E=-INFINITY");
    }

    void laterOverridesWin()
    {
        const std::string text = R"(sources = "k.cl"
            options = "-DO=1"
            params.n = 8
            defines = { N = { expr = "n * 2" }, T = "float" }
            variants.v = { sources = "other.cl", options = "-DT=half", params.n = 4 })";
        QCOMPARE(definesOf(programOf(text)), "N=16, T=float, O=1");
        QCOMPARE(definesOf(programOf(text, {"v"})), "N=8, T=half");
        QCOMPARE(programOf(text, {"v"})->source.sources.at(0).path, "/p/other.cl");
        QCOMPARE(definesOf(programOf(text, {"v", {{"n", "1 << 5"}, {"T", "double"}}})), "N=64, T=double");
        QCOMPARE(definesOf(programOf(text, {"", {}, {{"O", "3"}}, {}, "-DN=2"})), "N=2, T=float, O=3");
        CLYDE_VERIFY_CONTAINS(programOf(text, {"vv"}).error().message, "did you mean 'v'");
        CLYDE_VERIFY_CONTAINS(programOf(text, {"", {{"size", "1"}}}).error().message, "unknown param or define 'size'");
        CLYDE_VERIFY_CONTAINS(programOf(text, {"", {{"n", "1 +"}}}).error().message, "cannot set n to '1 +'");
    }

    void refuses_data()
    {
        QTest::addColumn<QString>("text");
        const auto withSource = [](const char* message, const QString& line) {
            QTest::newRow(message) << "sources = 'k.cl'\n" + line;
        };
        for (const char* option : {"-Xclang", "-load", "-fplugin=x.so", "-o", "@file", "-Wp,-MD,x", "-mllvm",
                                   "-include", "-include-pch", "-mllvm -load=x.so", "-x assembler", "-fmodules",
                                   "-fms-extensions", "-module-dependency-dir", "-ivfsoverlay", "-save-temps"})
            withSource(option, QString("options = '-w %1'").arg(option));
        withSource("'-cl-mad-enable -o x' is not", R"(options = '"-cl-mad-enable -o x"')");
        withSource("'-cl-nv-verbose -o' is not", R"(options = '"-cl-nv-verbose -o"')");
        withSource("-include names 'absent.h'", "options = '-include absent.h'");
        withSource("not a regular file", "options = '-include /dev/zero'");
        withSource("-I needs a folder", "options = '-w -I'");
        withSource("never close it", "options = '-DA=\"1'");
        withSource("'1A' cannot be the name", "options = '-D1A'");
        withSource("cannot be the name of a define", R"(defines."F()\u000b-o\u000bx" = 1)");
        withSource("set both here and in [defines]", "options = '-DA'\ndefines.A = 2");
        withSource("must be one line", R"(defines.A = "1\n2")");
        withSource("lacks OpenCL C 2.0", "options = '-cl-std=CL2.0'");
        withSource("has no linker", "link = true");
        withSource("'/p/nowhere' does not exist", "include = ['nowhere']");
        QTest::newRow("/p/missing.cl") << "\nsources = 'missing.cl'";
        QTest::newRow("zero byte") << "sources = 'zero.cl'";
        QTest::newRow("lacks SPIR-V") << "\nspirv = 'k.spv'";
        QTest::newRow("no built-in kernels") << "\nbuiltin = ['add']";
    }

    void refuses()
    {
        QFETCH(QString, text);
        const auto program = programOf(text.toStdString());
        QVERIFY(!program);
        CLYDE_VERIFY_CONTAINS(program.error().message, QTest::currentDataTag());
        QCOMPARE(program.error().location.line, 2);
    }
};

CLYDE_TEST(PlanProgramTest)
#include "plan_program_test.moc"
