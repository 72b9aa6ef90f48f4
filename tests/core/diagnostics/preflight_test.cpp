#include "diagnostics/preflight.h"
#include "support/clang.h"
#include "support/test.h"

using namespace clyde;

class PreflightTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { m_clang.emplace(); }
    void cleanupTestCase() { m_clang.reset(); }

    void judgesRecursion_data()
    {
        QTest::addColumn<QString>("source");
        QTest::addColumn<int>("line");
        const auto row = [](const char* name, int line, const QString& source) {
            QTest::newRow(name) << source << line;
        };
        const QString recursive = "int f(int n) { return f(n - 1); }\n";
        row("direct", 1, recursive);
        row("mutual", 2, "int g(int); int f(int n) { return g(n); }\nint g(int n) { return 2 * f(n); }");
        row("through a guarded header", 4, "#include \"t.h\"\n#include \"t.h\"\nint f(int n) { return g(n); }");
        row("through a macro", 3, "#define CALL(name, x) name(x)\nint f(int n) {\nreturn CALL(f, n); }");
        row("pasted name", 2,
            "#define J(a, b) a##b\nint g1(int n) { return J(g, 1)(n); }\nint f(int n) { return g1(n); }");
        row("active branch", 4, "#if DEPTH > 4\n#elif !defined(FAST) || OTHER\n#else\n" + recursive + "#endif");
        row("after a driver's branch", 4, "#ifdef cl_khr_fp64\ntypedef double real;\n#endif\n" + recursive);
        row("function that a macro makes", 2, "#define MAKE(name) int name(int n) { return name(n); }\nMAKE(f)");
        row("under two names", 2, "#define NAME f\nint NAME(int n) { return f(n); }");
        row("overload", 2, "#define O __attribute__((overloadable))\nO int f(int n) { return f(n); }");
        row("initialiser", 1, "int f(int n) { int m = f(n); return m; }");
        row("typeof", 0, "int f(int n) { __typeof__(f(n)) m = n; return m; }");
        row("cast", 1, "int f(int n) { return (int)f((int)n); }");

        row("inactive branch", 0, "#if DEPTH * 2 < 6\n" + recursive + "#endif");
        row("driver's branch", 0, "#ifndef __OPENCL_VERSION__\n" + recursive + "#endif");
        row("driver's else", 0, "#if __OPENCL_C_VERSION__ >= 120\n#else\n" + recursive + "#endif");
        row("built-in macro", 0, "#ifndef M_PI_F\n" + recursive + "#endif");
        row("unsigned comparison", 0, "#if -1 < 0u\n" + recursive + "#endif");
        row("comment and string", 0, "int f(int n) { /* f(n) */ printf(\"f(n)\"); return n; } // f(n)");
        row("overloads", 0,
            "#define O __attribute__((overloadable))\nO int f(float x) { return x; }\nO int f(int n) { return f(1.0f); "
            "}");
        row("overload of a built-in", 0,
            "__attribute__((overloadable)) float dot(int n) { return dot(1.0f, 2.0f); }\nint f(int n) { return dot(n); "
            "}");
        row("macro of the same name", 0,
            "int g(int n) { return n; }\nint f(int n) {\n#define f(x) g(x)\nreturn f(n); }\n#undef f");
        row("renamed between inclusions", 0,
            "#define N g\nint N(int n) { return n; }\n#undef N\n#define N f\nint N(int n) { return g(n); }");
        row("dropped argument", 0, "#define TRACE(...)\nint f(int n) { TRACE(1, f(n)); return n; }");
        row("doubtful macro", 0,
            "#ifdef __NV_CL_C_VERSION\n#define T(x) x\n#else\n#define T(x)\n#endif\nint f(int n) { T(f(n)); return n; "
            "}");
        row("sizeof", 0, "int f(int n) { return sizeof(f(n)); }");
        row("local declaration", 0, "int g(int n) { int f(int); return n; }\nint f(int n) { return g(n); }");
        row("diamond", 0,
            "int h(int n) { return n; } int g(int n) { return h(n); }\nint f(int n) { return g(n) + h(n) + g(n); }");
        row("branch that splits a function", 0,
            "int g(int n) { return n;\n#ifdef __OPENCL_VERSION__\n} int f(int n) {\n#endif\nreturn g(n); }");
        row("header that is not at hand", 0, "#include \"vendor.h\"\n" + recursive);
        row("never called", 0, "int g(int n) { return g(n); } int f(int n) { return n; }");
        row("macro that names itself", 0, "#define A B\n#define B A\nint f(int n) { return A; }");

        QString doubling = "#define M0 1\n";
        for (int i = 1; i <= 22; ++i)
            doubling += QString("#define M%1 M%2 M%2\n").arg(i).arg(i - 1);
        row("macros past the limit", 0, doubling + "int f(int n) { return M22; }");
        row("nesting past the limit", 0,
            "#define I(x) x\nint f(int n) { return " + QString("I(").repeated(20'000) + QString(")").repeated(20'000) +
                "; }");
    }

    void judgesRecursion()
    {
        QFETCH(QString, source);
        QFETCH(int, line);
        const Diagnostics found = preflightOf(source.toStdString());
        QCOMPARE(hasErrors(found) ? found[0].location.line : 0, line);
    }

    void asksClangNothingAboutOrdinaryPrograms()
    {
        const int before = m_clang->questions();
        const std::string source = "#define JOIN(a, b) a##b\n#ifdef cl_khr_fp64\n#define REAL double\n#endif\n"
                                   "int g(int);\ninline int f(int f) { return JOIN(convert_, int)(g(f)); }\n"
                                   "int g(int n) { return n; }\nkernel void k() { f(1); }";
        QCOMPARE(preflight({{{"/k/a.cl", source}}}, m_clang->compiler()).size(), 1U);
        QCOMPARE(m_clang->questions(), before);
    }

    void followsAVeryLongChainOfCalls()
    {
#ifdef __SANITIZE_ADDRESS__
        constexpr int length = 10'000; // more would outlast the wait for clang
#else
        constexpr int length = 50'000;
#endif
        std::string source = "int f(int); int g0(int n) { return f(n); }\n";
        for (int i = 1; i <= length; ++i)
            source += fmt::format("int g{}(int n) {{ return g{}(n); }}\n", i, i - 1);
        const Diagnostics found = preflightOf(source + fmt::format("int f(int n) {{ return g{}(n); }}", length));
        QCOMPARE(found.size(), 1U);
        QCOMPARE(found[0].message, "recursion: 'g0' calls itself through 'f'");
    }

    void keepsMacrosOfLinkedSourcesApart()
    {
        const ProgramSource program{
            {{"/k/a.cl", "#define g f\n"},
             {"/k/b.cl", "int g(int);\nint f(int n) { return g(n); }\nkernel void k() { f(1); }"}}};
        QVERIFY(hasErrors(preflight(program, m_clang->compiler())));
        QVERIFY(preflight(program, m_clang->compiler(ProgramPlan::Kind::Linked)).empty());
    }

    void findsRunawayMacros_data()
    {
        QTest::addColumn<QString>("source");
        QTest::addColumn<bool>("isRefused");
        const auto row = [](const char* name, const char* first, const QString& step, int levels, const char* use,
                            bool isRefused) {
            QString source = first;
            for (int level = 1; level <= levels; ++level)
                source += "\n#define " + QString(step)
                                             .replace("NEW", QString("A%1").arg(level))
                                             .replace("OLD", QString("A%1").arg(level - 1));
            QTest::newRow(name) << source + '\n' + QString(use).replace("TOP", QString("A%1").arg(levels)) << isRefused;
        };
        row("doubling", "#define A0 1+", "NEW OLD OLD", 40, "TOP", true);
        row("in brackets", "#define A0 1", "NEW (OLD + OLD)", 40, "TOP", true);
        row("with parameters", "#define A0(x, y) x+y", "NEW(x, y) OLD(x, 1) * OLD((1, 2), y)", 40, "TOP(a, b)", true);
        row("squaring", "#define A0(...) __VA_ARGS__ __VA_ARGS__", "NEW(x) OLD(OLD(x))", 7, "TOP(1)", true);
        row("large but possible", "#define A0 1+", "NEW OLD OLD", 22, "TOP", false);
        row("unused", "#define A0 1+", "NEW OLD OLD", 40, "", false);
        row("skipped", "#define A0 1+", "NEW OLD OLD", 40, "#if 0\nTOP\n#endif", false);
        const char* dropping = "#define DROP(x)\n#define ALIAS DROP\n#define QUOTE(x) #x\n#define A0 1+";
        row("dropped", dropping, "NEW OLD OLD", 40, "#define ALL A22 DROP(TOP) ALIAS(TOP) QUOTE(TOP)\nALL", false);
    }

    void findsRunawayMacros()
    {
        QFETCH(QString, source);
        QTEST(std::ranges::any_of(preflightOf(source.toStdString()), isRunawayMacro), "isRefused");
    }

    void warnsOfPlainInlineOnly()
    {
        QCOMPARE(preflightOf("inline int f(int n) { return n; }").at(0).severity, Severity::Warning);
        for (const std::string head : {"static inline", "int f(int); inline", "inline __attribute__((always_inline))",
                                       "#define INLINE inline\nINLINE"})
            QVERIFY2(preflightOf(head + " int f(int n) { return n; }").empty(), head.c_str());
    }

    void acceptsLocalMemoryThatJustFits()
    {
        const ProgramSource program{{{"/k/a.cl", "kernel void k() {\nlocal char tile[1024];\n}"}}};
        QVERIFY(!checkLocalMemory(program, "k", 1024, 1024, m_clang->compiler()));
        QCOMPARE(checkLocalMemory(program, "k", 1024, 1023, m_clang->compiler()).value().location,
                 (SourceLocation{"/k/a.cl", 2, 12, 4}));
    }

private:
    Diagnostics preflightOf(const std::string& functions)
    {
        return preflight(
            {{{"/k/a.cl", functions + "\nkernel void k(global int* o) { o[0] = f(1); }\n"}},
             {{"/k/t.h", "#ifndef _T_H_\n#define _T_H_\nint f(int);\nint g(int n) { return f(n); }\n#endif\n"}},
             {"/k"},
             {{"DEPTH", "3"}, {"FAST", "1"}}},
            m_clang->compiler());
    }

    std::optional<test::Clang> m_clang;
};

CLYDE_TEST(PreflightTest)
#include "preflight_test.moc"
