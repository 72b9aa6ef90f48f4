#include "diagnostics/program_variables.h"
#include "support/clang.h"
#include "support/test.h"

using namespace clyde;

namespace {

ProgramSource asOpenClC2(const std::string& text)
{
    return {.sources = {{"/k/a.cl", text + "\nkernel void k(global int* o) { global int* p = o; *p = 1; }\n"}},
            .options = {"-cl-std=CL2.0"}};
}

} // namespace

class ProgramVariablesTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { m_clang.emplace(); }
    void cleanupTestCase() { m_clang.reset(); }

    void findsVariablesThatCanBeWritten_data()
    {
        QTest::addColumn<bool>("isFound");
        for (const char* text :
             {"global int n = 0;", "int n;", "__global float t[4] = {1, 2, 3, 4};", "struct S { int a; } s;",
              "const global int* p;", "__attribute__((aligned(16))) int n;",
              "int f(void); int f(void) { return 1; } int n;", "int next(void) { static int n; return ++n; }",
              "#define COUNTER(name) int name\nCOUNTER(n);", "#if __OPENCL_C_VERSION__ >= 200\nglobal int n;\n#endif"})
            QTest::newRow(text) << true;
        for (const char* text :
             {"", "constant int t[2] = {1, 2};", "const int n = 1;", "constant int* constant p = 0;",
              "struct S; struct S { global int* p; };", "enum { A, B };", "typedef global int* Pointer;",
              "static global int* f(global int* p);", "int f(void) { static constant int n = 1; return n; }",
              "sampler_t s = 0;", "#define TABLE constant\nTABLE int t[2] = {1, 2};", "// global int n;"})
            QTest::newRow(text) << false;
    }

    void findsVariablesThatCanBeWritten()
    {
        QTEST(mayDeclareVariables(asOpenClC2(QTest::currentDataTag()), m_clang->compiler()), "isFound");
    }

    void warnsOfAnUnsharedVariableOnlyBesideASecondKernel()
    {
        const ProgramSource program = asOpenClC2("\nglobal int total;");
        QVERIFY(checkUnsharedVariables(program, m_clang->compiler(), 1).empty());
        const Diagnostic warning = checkUnsharedVariables(program, m_clang->compiler(), 2).at(0);
        QCOMPARE(warning.severity, Severity::Warning);
        QCOMPARE(warning.location.line, 2);
        CLYDE_VERIFY_CONTAINS(warning.message, "'total' is not shared");
    }

private:
    std::optional<test::Clang> m_clang;
};

CLYDE_TEST(ProgramVariablesTest)
#include "program_variables_test.moc"
