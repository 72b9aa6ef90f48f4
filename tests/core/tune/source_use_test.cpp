#include "support/clang.h"
#include "support/test.h"
#include "tune/source_use.h"

using namespace clyde;

class SourceUseTest : public QObject {
    Q_OBJECT

private slots:
    void findsWhatOverridesADefine_data()
    {
        QTest::addColumn<QString>("source");
        QTest::addColumn<int>("line");
        QTest::newRow("plain") << "\n#define T 16\n" << 2;
        QTest::newRow("undefined first") << "#undef T\n#define T 16\n" << 1;
        QTest::newRow("under another condition") << "#ifndef OTHER\n# define T 16\n#endif\n" << 2;
        QTest::newRow("guarded") << "#ifndef T\n#define T 16\n#endif\n" << 0;
        QTest::newRow("guarded by defined") << "#if !defined(T)\n#define T 16\n#endif\n" << 0;
        QTest::newRow("comment, and another name") << "// #define T 16\n#define TT T\n" << 0;
    }

    void findsWhatOverridesADefine()
    {
        QFETCH(QString, source);
        QFETCH(int, line);
        const ProgramSource program{.sources = {{"/k.cl", source.toStdString()}}, .defines = {{"T", "8"}}};
        test::Clang clang;
        QCOMPARE(findOverridingDirective(program, "T", clang.compiler()).value_or(SourceLocation()).line, line);
    }

    void tellsWhetherADefineMayAffectAKernel_data()
    {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("body");
        QTest::addColumn<bool>("affects");
        QTest::newRow("other kernel") << "#ifndef T\n#define T 8\n#endif\n#define W (T * 2)\n"
                                         "__attribute__((reqd_work_group_size(T, 1, 1))) kernel void k() {\n"
                                         "#if T > 2\nint a[W];\n#endif\n}"
                                      << "" << false;
        QTest::newRow("directly") << ""
                                  << "int a = T;" << true;
        QTest::newRow("through a macro") << "#define W (T * 2)"
                                         << "int a = W;" << true;
        QTest::newRow("through a function") << "int g() { return T; } int f() { return g(); }"
                                            << "f();" << true;
        QTest::newRow("through a define") << ""
                                          << "int a = GIVEN;" << true;
        QTest::newRow("through a type") << "typedef struct { int a[T]; } S;"
                                        << "S s;" << true;
        QTest::newRow("through a condition") << "#if T > 2\n#define W 1\n#endif"
                                             << "int a = W;" << true;
        QTest::newRow("condition in another function") << "void f() {\n#if T > 2\n#define W 1\n#endif\n}"
                                                       << "int a = W;" << true;
        QTest::newRow("branch of the driver's") << ""
                                                << "\n#ifdef cl_khr_fp64\nint a = T;\n#endif\n"
                                                << true;
        QTest::newRow("pasted") << "#define AB T\n#define JOIN(a, b) a##b"
                                << "int a = JOIN(A, B);" << true;
        QTest::newRow("function that a macro heads") << "#define DEF(n) int n()\nDEF(f) { return T; }"
                                                     << "f();" << true;
        QTest::newRow("function that a macro makes") << "#define MAKE(n) int n() { return T; }\nMAKE(f)\nvoid g() {}"
                                                     << "f();" << true;
    }

    void tellsWhetherADefineMayAffectAKernel()
    {
        QFETCH(QString, before);
        QFETCH(QString, body);
        QFETCH(bool, affects);
        const std::string text = (before + "\nkernel void plain() { " + body + " }\n").toStdString();
        const auto reached = namesReachedBy({.sources = {{"/k.cl", text}}, .defines = {{"T", "8"}, {"GIVEN", "T + 1"}}},
                                            std::vector<std::string>{"plain"});
        QCOMPARE(!reached || reached->contains("T"), affects);
    }
};

CLYDE_TEST(SourceUseTest)
#include "source_use_test.moc"
