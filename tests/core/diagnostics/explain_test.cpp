#include "diagnostics/diagnose_build.h"
#include "diagnostics/explain.h"
#include "diagnostics/opencl_errors.h"
#include "diagnostics/render.h"
#include "support/clang.h"
#include "support/fixes.h"
#include "support/paths.h"
#include "support/test.h"

using namespace clyde;

namespace {

std::string recorded(const std::string& name)
{
    return test::valueOf(readFile(test::sourcePath("tests/data/build-logs/recorded/" + name + ".log")));
}

/// "line:column message" for each child that is shown.
std::string stepsOf(const Diagnostic& diagnostic)
{
    std::string steps;
    for (const Diagnostic& child : diagnostic.children)
        if (!child.isNoise)
            steps += fmt::format("{}:{} {}\n", fileNameOf(child.location.file), child.location.line, child.message);
    return steps;
}

Diagnostic fromClang(int line, int column, const std::string& message)
{
    return {Severity::Error, Origin::Clang, {"/k/a.cl", line, column, 7}, message};
}

} // namespace

class ExplainTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { m_clang.emplace(); }
    void cleanupTestCase() { m_clang.reset(); }

    void countsColumnsInCharactersAndPrefersTheUsersNames()
    {
        const std::string source =
            "kernel void scale(global float* data, float factor)\r\n{\r\n\t/* größe → */ data[0] *= factr;\r\n}\r\n";
        const Diagnostics found = diagnose(recorded("nvidia_tab_and_utf8"), source);
        QCOMPARE(found.size(), 1U);
        QCOMPARE(found[0].location, (SourceLocation{"/k/a.cl", 3, 27, 5}));
        QCOMPARE(test::withFix(source, found[0].fixes.at(0)), replaceAll(source, "factr", "factor"));
        QCOMPARE(found[0].children.back().severity, Severity::Error);
        CLYDE_VERIFY_CONTAINS(renderDiagnostics(
                                  {found[0]}, [&](const auto&) { return source; }, false),
                              "     3 | \t/* größe → */ data[0] *= factr;\n       | \t" + std::string(25, ' ') +
                                  "^~~~~\n   help: ");
    }

    void mapsJoinedLinesAndOddHeaderPaths()
    {
        const ProgramSource program{{{"/k/a.cl", "one\ntwo"}, {"/k/b.cl", "three\nfour"}},
                                    {{"/k/a: \"b\"/t.h", "five"}}};
        const Diagnostics found =
            diagnoseBuild("input.cl:4:1: error: x\nerror: /k/sub/../a: \"b\"/t.h:1:1: y\n", program, true);
        QCOMPARE(found.at(0).location, (SourceLocation{"/k/b.cl", 2, 1, 4}));
        QCOMPARE(found.at(1).location, (SourceLocation{"/k/a: \"b\"/t.h", 1, 1, 4}));
    }

    void undoesLineDirectives()
    {
        const std::string source = "a\n#line 50\nb\n#line 100 \"made.cl\"\nc\nd\n";
        const Diagnostics followed =
            diagnose("error: t.cl:1:1: x\nerror: t.cl:50:1: y\nerror: made.cl:101:1: z\n", source);
        QCOMPARE(followed.at(0).location.line, 1);
        QCOMPARE(followed.at(1).location.line, 3);
        QCOMPARE(followed.at(2).location, (SourceLocation{"/k/a.cl", 6, 1, 1}));
        QCOMPARE(diagnose("input.cl:3:1: error: x\nb\n^\n", "#line 3\na\nb\n").at(0).location.line, 3);
    }

    void findsTheColumnFromACaret()
    {
        const Diagnostics found = diagnose(
            "\"/tmp/OCL1.cl\", line 1: warning: sign\n    uint mask = -1;\n                ^\n", "  uint mask = -1;");
        QCOMPARE(found.at(0).location.column, 15);
    }

    void givesEveryDriverTheSameMacroSteps()
    {
        const std::string source = "#define INNER(x) ((x) + nope)\n#define OUTER(x) INNER(x)\nkernel void k(global "
                                   "int* o)\n{\n    o[0] = OUTER(1);\n}\n";
        for (const std::string driver : {"pocl3", "oclgrind", "intel_cpu"})
            QCOMPARE(stepsOf(diagnose(recorded(driver + "_macro_error"), source).at(0)),
                     "a.cl:2 expanded from macro 'OUTER'\na.cl:1 expanded from macro 'INNER'\n:0 'OUTER(1)' expands "
                     "to: ((1) + nope)\n");
    }

    void givesEveryDriverTheSameIncludeSteps()
    {
        const std::vector<SourceFile> headers{{"/k/inc/outer.h", "\n#include \"inner.h\"\n"},
                                              {"/k/inc/inner.h", "\n\nint f(void) { return nope; }\n"}};
        for (const std::string driver : {"pocl3", "oclgrind", "intel_cpu"}) {
            const Diagnostics found =
                diagnoseForeignLog(recorded(driver + "_header_error"),
                                   {{{"/k/a.cl", "#include \"inc/outer.h\"\n"}}, headers, {"/k"}}, m_clang->compiler());
            QCOMPARE(found.at(0).location, (SourceLocation{"/k/inc/inner.h", 3, 22, 4}));
            QCOMPARE(stepsOf(found[0]), "outer.h:2 included from here\na.cl:1 included from here\n");
        }
    }

    void movesErrorsOutOfTheDriversHeaders()
    {
        const std::string source = "#include <math.h>\n#define uint 3\n";
        QCOMPARE(diagnose("In file included from input.cl:1:\n/usr/include/math.h:27:10: error: x\n", source)
                     .at(0)
                     .location.line,
                 1);
        QCOMPARE(diagnose("opencl-c.h:90:1: error: x\ninput.cl:2:14: note: expanded from macro 'uint'\n", source)
                     .at(0)
                     .location,
                 (SourceLocation{"/k/a.cl", 2, 14, 1}));
    }

    void sumsUpOverloads()
    {
        for (const std::string driver : {"pocl3", "oclgrind", "intel_cpu"}) {
            const Diagnostics found =
                diagnose(recorded(driver + "_overload"), "kernel void k(global int* o)\n{\n    o[0] = dot(o, 1);\n}\n");
            QCOMPARE(found.at(0).message, "no matching function for call to 'dot': you passed (global int*, int); the "
                                          "nearest is dot(float, float)");
            QCOMPARE(stepsOf(found[0]), "");
        }
        const auto passed = [this](const std::string& arguments) {
            return diagnose("input.cl:2:1: error: no matching function for call to 'dot'",
                            "void f(global const float4* p, unsigned n) { float a = 1, b; float2 t[4];\ndot(" +
                                arguments + ");}")
                .at(0)
                .message;
        };
        CLYDE_VERIFY_CONTAINS(passed("p[n].xyz, *p * 2"), "(float3, float4); the nearest is dot(float3, float3)");
        CLYDE_VERIFY_CONTAINS(passed("b, t[0], n + 1, (int2)(0, 1), get_local_id(0), p->q, a < b"),
                              "(float, float2, uint, int2, size_t, ?, int)");
    }

    void findsTheNearestOverloadWithoutTheSource()
    {
        const Diagnostics found = diagnoseForeignLog(recorded("oclgrind_overload"), {}, m_clang->compiler());
        CLYDE_VERIFY_CONTAINS(found.at(0).message, "(global int*, ?); the nearest is dot(float, float)");
    }

    void helpsWithoutClang()
    {
        const Diagnostics found = diagnoseBuild("1:2:1: error: use of undeclared identifier 'widht'",
                                                {{{"/k/a.cl", "void f(int width) {\nwidht = 1; }"}}}, true);
        QCOMPARE(found.at(0).fixes.at(0).title, "Use 'width'");
    }

    void marksLinkErrorsAtTheCall()
    {
        const std::string source = "int missing(int);\n#if 0\nint g() { return missing(0); }\n#endif\nkernel void "
                                   "k(global int* o) { o[0] = missing(1); }\n";
        for (const std::string& log : {recorded("pocl3_link_error"), recorded("intel_cpu_link_error"),
                                       std::string("ptxas fatal   : Unresolved extern function '_Z7missingi'"),
                                       std::string("\nOCLGRIND FATAL ERROR (./src/core/WorkItem.cpp:1681)\nUndefined "
                                                   "external function: missing\nWhen creating kernel 'k'\n")}) {
            const Diagnostics found = diagnose(log, source);
            QCOMPARE(found.size(), 1U);
            QCOMPARE(found[0].location, (SourceLocation{"/k/a.cl", 5, 39, 7}));
            CLYDE_VERIFY_CONTAINS(stepsOf(found[0]), "a.cl:1 'missing' is declared here");
        }
    }

    void findsTheReasonThatALinkerWithheld()
    {
        const std::string log = "error: " + explainOpenClError("clLinkProgram", -17).message;
        QCOMPARE(diagnose(log, "int g(int);\nint f() { return g(1); }").at(0).location,
                 (SourceLocation{"/k/a.cl", 2, 18, 1}));
        const ProgramSource twice{{{"/k/a.cl", "int f() { return 1; }"}, {"/k/b.cl", "\nint f() { return 2; }"}}};
        QCOMPARE(diagnoseBuild(log, twice, true, m_clang->compiler(ProgramPlan::Kind::Linked)).at(0).location,
                 (SourceLocation{"/k/b.cl", 2, 5, 1}));
    }

    void suggestsNoKeywordForAnOrdinaryWord()
    {
        for (const std::string word : {"pitch", "count", "tree"}) {
            const std::string log =
                fmt::format("1:2:1: error: use of undeclared identifier '{}'; did you mean 'switch'?", word);
            QVERIFY2(
                diagnose(log, "static const int a = 1; void f() { int b =\n" + word + " + 1; }").at(0).fixes.empty(),
                word.c_str());
        }
    }

    void looksInsideMacrosForNamesAndOverloads()
    {
        const std::string source = "#define M(a) max(a, 0) + widht\nvoid f(float width) {\nM(width); }";
        const Diagnostics found =
            diagnose("error: t.cl:3:1 <Spelling=/pocl/include/r.h:1:1>: call to '_cl_max' is ambiguous\n"
                     "error: t.cl:3:1 <Spelling=t.cl:1:26>: use of undeclared identifier 'widht'\n",
                     source);
        CLYDE_VERIFY_CONTAINS(found.at(0).message, "you passed (float, int)");
        CLYDE_VERIFY_CONTAINS(stepsOf(found[0]), "expands to: max(width, 0) + widht");
        QCOMPARE(test::withFix(source, found.at(1).fixes.at(0)), replaceAll(source, "widht", "width"));
    }

    void marksTheLargestLocalArray()
    {
        const Diagnostics found =
            diagnose(recorded("nvidia_too_much_local"), "#define N 1000\nkernel void stage() {\nlocal char a[N], "
                                                        "b[2];\nlocal float4 c[N / 2];\nfloat d[N * N];\n}");
        QCOMPARE(found.at(1).location, (SourceLocation{"/k/a.cl", 4, 14, 1}));
    }

    void foldsOnlyWhatFollows()
    {
        const Diagnostics found = diagnose(
            "1:2:1: error: use of undeclared identifier 'flaot'\n1:3:1: error: use of undeclared identifier 'sum'\n"
            "1:3:7: error: use of undeclared identifier 'other'\n1:5:12: error: use of undeclared identifier 'sum'\n",
            "void f() {\nflaot sum = 0;\nsum = other;\n}\nvoid g() { sum = 1; }\n");
        QCOMPARE(found.size(), 3U);
        QCOMPARE(found[0].fixes.at(0).title, "Use 'float'");
        QCOMPARE(stepsOf(found[0]), "a.cl:3 use of undeclared identifier 'sum'\n");
    }

    void keepsOtherMistakesOfALineApart()
    {
        const Diagnostics found =
            diagnose("1:2:33: error: expected ';' after expression\n"
                     "1:2:5: error: use of undeclared identifier 'widht'; did you mean 'width'?\n"
                     "1:2:13: error: no matching function for call to 'dot'\n",
                     "void f(int width, float3 a, float4 b) {\nx = widht + dot(a, b) + 1000000\n}\n");
        QCOMPARE(found.size(), 3U);
    }

    void mergesWithoutDuplicates()
    {
        Diagnostic same = fromClang(1, 3, "implicit declaration of function 'f'");
        same.fixes.push_back({"Mend it"});
        const Diagnostics merged =
            mergeDiagnostics(diagnose("error: x:1:3: it is unknown", "a f b\n\n"), {same, fromClang(2, 1, "another")});
        QCOMPARE(merged.size(), 2U);
        QCOMPARE(merged[0].origin, Origin::DriverAndClang);
        QCOMPARE(merged[0].message, "it is unknown");
        QCOMPARE(merged[0].location.length, 7);
        QCOMPARE(merged[0].fixes.size(), 1U);
        QCOMPARE(merged[1].origin, Origin::Clang);
        QVERIFY(!hasErrors(mergeDiagnostics({}, {same})));
    }

    void keepsControlCharactersFromTheTerminal()
    {
        const std::string text = renderDiagnostics(
            {fromClang(1, 1, "\x1b]0;title")}, [](const auto&) { return "\x1b[2J"; }, false);
        QVERIFY(text.find('\x1b') == std::string::npos);
    }

    void explainsEveryErrorCodeForItsCall()
    {
        for (int code = -72; code < 0; ++code) {
            const Error error = explainOpenClError("clFlush", code);
            QCOMPARE(error.message.find("returned CL_") != std::string::npos, code > -20 || code <= -30);
            QVERIFY(!error.help.empty());
        }
        CLYDE_VERIFY_CONTAINS(explainOpenClError("clEnqueueNDRangeKernel", -5).message, "local memory");
        CLYDE_VERIFY_CONTAINS(explainOpenClError("clFinish", -5).help, "outside a buffer");
    }

private:
    Diagnostics diagnose(const std::string& log, const std::string& source)
    {
        return diagnoseBuild(log, {{{"/k/a.cl", source}}}, true, m_clang->compiler());
    }

    std::optional<test::Clang> m_clang;
};

CLYDE_TEST(ExplainTest)
#include "explain_test.moc"
