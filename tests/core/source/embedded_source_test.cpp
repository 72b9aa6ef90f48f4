#include "base/text.h"
#include "source/c_tokens.h"
#include "source/embedded_source.h"
#include "support/test.h"

using namespace clyde;

namespace {

/// Its tokens, with a line of its own for each directive.
QString tokensOf(std::string_view text)
{
    std::string words;
    bool wasInDirective = false;
    for (const Token& token : tokenize(text)) {
        const bool breaks = token.startsLine && (token.inDirective || wasInDirective);
        words.append(words.empty() ? "" : breaks ? "\n" : " ").append(token.text);
        wasInDirective = token.inDirective;
    }
    return QString::fromStdString(words);
}

SourceLocation placeOf(const std::string& path, std::string_view text, std::string_view word)
{
    const LineIndex lines(text);
    return {path, lines.lineAt(text.find(word)), lines.columnAt(text.find(word)), int(characterCount(word))};
}

void addHostColumns()
{
    for (const char* column : {"path", "host", "expected"})
        QTest::addColumn<QString>(column);
}

void addHost(const char* name, const char* path, const char* host, const char* expected)
{
    QTest::newRow(name) << QString(path) << QString(host) << QString(expected);
}

} // namespace

class EmbeddedSourceTest : public QObject {
    Q_OBJECT

private slots:
    void findsKernelsAndKeepsTheirPlaces_data()
    {
        constexpr auto plain = "kernel void k() { HERE; }";
        constexpr auto withDefine = "#define N 4\nkernel void k() { HERE; }";
        addHostColumns();
        addHost("a raw string", "k.cl", "// for #include\nR\"(\nkernel void k() { HERE; }\n)\"\n// end\n", plain);
        addHost("raw pieces", "k.opencl",
                "R\"(#define N 4\n)\"\n// more\nR\"x(kernel void k() { f(\")\"); HERE; })x\";",
                "#define N 4\nkernel void k() { f(\")\"); HERE; }");
        addHost("raw, with no kernel", "common.opencl", "R\"(\ntypedef float HERE;\n)\"", "typedef float HERE;");
        addHost("a file of lines", "k.cl", "\"#define N 4\\n\"\n\"kernel void k() { HERE; }\\n\"\n", withDefine);
        addHost("triple quotes", "s.py",
                "\"\"\"Runs kernel void doc() {}.\"\"\"\n# it's \"odd\nn = 7 // 2\nsrc = '''\n  // é\n  kernel void "
                "k() { HERE; }'''",
                plain);
        addHost("in a call", "s.py", "é = cl.Program(ctx, \"\"\"kernel void k() { HERE; }\"\"\").build()", plain);
        addHost("escapes", "s.py", "s = \"kernel void k() { printf(\\\"\\x41\\102\\u00e9\\\\n\\\");\\tHERE; }\"",
                "kernel void k() { printf(\"ABé\\n\"); HERE; }");
        addHost("a raw Python string", "s.py", "s = r'''#define N \\\n 4\nkernel void k() { f(\"\\n\"); HERE; }'''",
                "#define N 4\nkernel void k() { f(\"\\n\"); HERE; }");
        addHost("Python's own splice", "s.py", "s = '''\\\n#define N \\\n  HERE\nkernel void k() {}'''",
                "#define N HERE\nkernel void k() {}");
        addHost("an f-string with no field", "s.py", "s = f'''kernel void k() {{ HERE; }}'''", plain);
        addHost("adjacent in brackets", "s.py",
                "s = ('#define N 4\\n'  # why\n     'kernel void k() {'\n     'HERE; }')", withDefine);
        addHost("a preamble", "s.py", "A = '#define N 4\\n'\nB = 'other'\nK = 'kernel void k() { HERE; }'\nrun(A + K)",
                withDefine);
        addHost("a later preamble", "s.py", "import os\nK = 'kernel void k() { HERE; }'\nrun('#define N 4\\n' + K)",
                withDefine);
        addHost("a preamble that is unknown", "s.py",
                "run(f'#define N {n}\\n' + defines(n) + 'kernel void k() { HERE; }')", plain);
        addHost("appended", "s.py", "s = '#define N 4\\n'\ns += 'kernel void k() {'\ns += 'HERE; }'", withDefine);
        addHost("a list of lines", "s.py", "s = '\\n'.join([\n  '#define N 4',\n  'kernel void k() { HERE; }',\n])",
                withDefine);
        addHost("dedent", "s.py", "s = '#define N 4\\n' + textwrap.dedent('''\n  kernel void k() { HERE; }''')",
                withDefine);
        addHost("two programs", "s.py", "a = 'kernel void j() {} // j'\nb = 'kernel void k() { HERE; }'",
                "kernel void j() {} kernel void k() { HERE; }");
        addHost("C's lines", "h.c",
                "#include \"kernel.h\"\nchar q = '\"';\nconst char* s = \"\\n\" \\\n\"#define N \" \\\n\"4\\n\"\n"
                "\"kernel void k() { // x\\n\" /* c */\n\"  HERE; }\\0\";\nint main() { puts(\"no kernel\"); }",
                withDefine);
        addHost("a split word", "h.c", "char s[] = \"kernel void k() { ab\"\n\"cd(\"\n\"HERE); }\";",
                "kernel void k() { abcd(HERE); }");
        addHost("an array of lines", "h.c",
                "const char* s[] = {\n\"#define N 4\\n\",\n\"kernel void k() {\",\n\"HERE; }\",\n};", withDefine);
        addHost("a macro", "h.h", "#define SOURCE \\\n \"kernel void k() {\" \\\n \"HERE; }\"\n#define OTHER \"x\"\n",
                plain);
        addHost("std::string", "h.cpp",
                "int n = 1'000;\nstd::string a = R\"(#define N 4\n)\";\nauto b = ns::a + std::string(\"kernel void k() "
                "{ HERE; }\");",
                withDefine);
        addHost("a stream", "h.cpp", "out << \"#define N 4\\n\";\nout << \"kernel void k() {\"\n    << \"HERE; }\";",
                withDefine);
        addHost("void first", "h.cpp", "std::string s = \"void kernel k() { HERE; }\"s;", "void kernel k() { HERE; }");
        addHost("stringified", "h.cpp", "const char* s = STRINGIFY(\n  kernel void k() { HERE; }\n);", plain);
    }

    void findsKernelsAndKeepsTheirPlaces()
    {
        QFETCH(QString, path);
        QFETCH(QString, host);
        QFETCH(QString, expected);
        for (const std::string& text : {host.toStdString(), replaceAll(host.toStdString(), "\n", "\r\n")}) {
            const SourceFile file = test::valueOf(sourceFrom(path.toStdString(), text));
            QCOMPARE(file.written(), text);
            QCOMPARE(tokensOf(file.text), tokensOf(expected.toStdString()));
            QCOMPARE(tokensOf(asPassedByHost(file).text), tokensOf(expected.toStdString()));
            const SourceLocation written = placeOf(file.path, text, "HERE");
            QVERIFY2(placeOf(file.path, file.text, "HERE") == written, file.text.c_str());
            QVERIFY(locateAsWritten(file, written) == written && !isInHostCode(file, written));
        }
    }

    void findsPlacesThatCouldNotBeKept()
    {
        const std::string host =
            "int a;\nchar s[] = \"#define N 4\\n#define M 5\\nkernel void k() { HERE; } // c\\nint LAST;\";";
        const SourceFile file = test::valueOf(sourceFrom("h.c", host));
        QCOMPARE(tokensOf(file.text), tokensOf("#define N 4\n#define M 5\nkernel void k() { HERE; } int LAST;"));
        for (const SourceFile& view : {file, asPassedByHost(file)})
            for (const char* word : {"HERE", "LAST"})
                QVERIFY(locateAsWritten(view, placeOf("h.c", view.text, word)) == placeOf("h.c", host, word));
        QVERIFY(isInHostCode(file, {"h.c", 1, 5}));
    }

    void leavesOpenClAlone_data()
    {
        addHostColumns();
        addHost("in a .c file", "k.c", "kernel void k() { printf(\"kernel void x() {}\"); }", "");
        addHost("with R before a quote", "k.cl", "#include \"a.h\"\nvoid f() { printf(\"ERROR\"); }", "");
        addHost("a header", "common.h", "#define NAME \"x\"\nfloat f(float x);", "");
        addHost("under a macro", "k.h", "DEFINE_KERNEL(kernel void k() {})", "");
        addHost("nothing", "k.cl", "", "");
    }

    void leavesOpenClAlone()
    {
        QFETCH(QString, path);
        QFETCH(QString, host);
        const SourceFile plain{path.toStdString(), host.toStdString()};
        QVERIFY(test::valueOf(sourceFrom(plain.path, plain.text)) == plain);
        QVERIFY(!hasKernelStrings(plain.path, plain.text));
    }

    void namesWhatItCannotKnow_data()
    {
        addHostColumns();
        addHost("an f-string", "s.py", "s = f'''\nkernel void k() {{ x = {n * 2}; }}'''", "{n * 2}");
        addHost("percent", "s.py", "s = 'kernel void k() { x = i %% 2 + %d; }' % n", "%d");
        addHost("percent, later", "s.py", "s = 'kernel void k() { x = %.2f; }'\nrun(s % n)", "%.2f");
        addHost("a named field", "s.py", "fill('kernel void k() { %(type)s x; }')", "%(type)s");
        addHost("format", "s.py", "s = 'kernel void k() {{ x = {0}; }}'.format(n)", "{0}");
        addHost("a template", "s.py", "Template('kernel void k() { ${type} x; }')", "${type}");
        addHost("a sum", "s.py", "s = 'kernel void k() { x = ' + str(n) + '; }'", "str(n)");
        addHost("a C++ sum", "h.cpp", "auto s = \"kernel void k() { x = \" + std::to_string(n) + \"; }\";",
                "std::to_string(n)");
        addHost("a C macro", "h.c", "char* s = \"kernel void k() { x = \" STR(N) \"; }\";", "STR(N)");
        addHost("a condition", "h.c", "char* s = \"kernel void k() {\"\n#ifdef A\n\"a;\"\n#endif\n\"}\";", "#ifdef");
        addHost("no end", "k.cl", "\nR\"cl(kernel void k() {})\"", "R\"cl(");
    }

    void namesWhatItCannotKnow()
    {
        QFETCH(QString, path);
        QFETCH(QString, host);
        QFETCH(QString, expected);
        const Result<SourceFile> file = sourceFrom(path.toStdString(), host.toStdString());
        QVERIFY2(!file, file ? file->text.c_str() : "");
        QVERIFY2(file.error().location == placeOf(path.toStdString(), host.toStdString(), expected.toStdString()),
                 file.error().message.c_str());
        QVERIFY(hasKernelStrings(path.toStdString(), host.toStdString()));
    }

    void refusesAHostWithNoKernel()
    {
        CLYDE_VERIFY_CONTAINS(sourceFrom("s.py", "src = open('kernel.cl').read()").error().message, "no string");
        CLYDE_VERIFY_CONTAINS(sourceFrom("h.cpp", "int main() { load(\"kernel.cl\"); }").error().message, "no string");
    }

    void choosesBetweenProgramsThatClash()
    {
        const std::string host = "a = 'int f() {} kernel void slow() {}'\nb = 'int f() {} kernel void fast() {}'\n"
                                 "c = f'kernel void made() {{ {body} }}'\nd = 'kernel void other() {}'";
        const SourceFile first = test::valueOf(sourceFrom("s.py", host));
        QCOMPARE(tokensOf(first.text), tokensOf("int f() {} kernel void slow() {} kernel void other() {}"));
        QCOMPARE(first.embedding->omissions.size(), 2U);
        QCOMPARE(first.embedding->omissions[0].location.line, 2);
        QCOMPARE(tokensOf(test::valueOf(sourceFrom("s.py", host, {"fast"})).text),
                 tokensOf("int f() {} kernel void fast() {} kernel void other() {}"));
        CLYDE_VERIFY_CONTAINS(sourceFrom("s.py", host, {"made"}).error().message, "'{body}'");
    }

    void spellsEditsAsTheirStringDoes()
    {
        const auto edited = [](const std::string& path, std::string host, std::string_view word,
                               std::string_view text) {
            const SourceFile file = test::valueOf(sourceFrom(path, host));
            const auto edit =
                editAsWritten(file, word.empty() ? SourceLocation{path, 1, 1} : placeOf(path, file.text, word), text);
            return QString::fromStdString(
                !edit ? "none"
                      : host.replace(LineIndex(host).offsetOf(edit->first.line, edit->first.column), edit->first.length,
                                     edit->second));
        };
        QCOMPARE(edited("h.c", "int a;\nchar* s = \"kernel void k() {}\";", "", "#include \"a.h\"\n"),
                 "int a;\nchar* s = \"#include \\\"a.h\\\"\\nkernel void k() {}\";");
        QCOMPARE(edited("h.c", "s = \"kernel void k() { f(\\\"a\\\"); }\";", "\"a\"", "b"),
                 "s = \"kernel void k() { f(b); }\";");
        QCOMPARE(edited("s.py", "s = f'''kernel void k() {{ x; }}'''", "x;", "{\n}"),
                 "s = f'''kernel void k() {{ {{\n}} }}'''");
        QCOMPARE(edited("s.py", "s = r'kernel void k() { x; }'", "x;", "x;\n"), "none");
        QCOMPARE(edited("h.c", "s = \"kernel void k() { ab\" \"cd; }\";", "abcd", "x"), "none");
    }
};

CLYDE_TEST(EmbeddedSourceTest)
#include "embedded_source_test.moc"
