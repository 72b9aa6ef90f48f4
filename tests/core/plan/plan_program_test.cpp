#include "made_up_program.h"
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
        for (const char* option :
             {"-Xclang", "-load", "-fplugin=x.so", "-o", "@file", "-Wp,-MD,x", "-mllvm", "-include"})
            withSource(option, QString("options = '-w %1'").arg(option));
        withSource("'-cl-mad-enable -o x' is not", R"(options = '"-cl-mad-enable -o x"')");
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
