#include "base/text.h"
#include "diagnostics/builtins.h"
#include "language/language_service.h"
#include "support/paths.h"
#include "support/test.h"

#include <rapidcheck.h>

using namespace clyde;
using test::valueOf;

namespace {

const std::string mainPath = "/project/main.cl";

DeviceInfo deviceWith(std::vector<std::string> extensions = {"cl_khr_fp64", "cl_khr_fp16"})
{
    return {.extensions = std::move(extensions), .hasImages = true};
}

ClangProgram programOf(ProgramSource source, bool linked = false, const DeviceInfo& device = deviceWith())
{
    source.includeFolders.emplace_back("/project");
    return valueOf(toClangProgram({linked ? ProgramPlan::Kind::Linked : ProgramPlan::Kind::Joined, source}, device));
}

ClangProgram programOf(const std::string& text)
{
    return programOf(ProgramSource{{{mainPath, text}}});
}

/// A request about the place of the '$' in `text`.
template <typename Question>
Question questionAt(const QString& marked)
{
    std::string text = marked.toStdString();
    const std::size_t offset = text.find('$');
    text.erase(offset, 1);
    const LineIndex lines(text);
    return {programOf(text), {mainPath, lines.lineAt(offset), lines.columnAt(offset)}};
}

/// "32: mass@0:float ..."
QString summaryOf(const ElementType& type)
{
    std::string text = fmt::format("{}:", type.size);
    for (const Column& column : columnsOf(type))
        text += fmt::format(" {}@{}:{}", column.name, column.offset, nameOf(column.scalar));
    return QString::fromStdString(text);
}

QString placeOf(const SourceLocation& at)
{
    return QString::fromStdString(fmt::format("{}:{}:{}+{}", fileNameOf(at.file), at.line, at.column, at.length));
}

} // namespace

class LanguageServiceTest : public QObject {
    Q_OBJECT

    LanguageService m_service;

    Analysis analyse(ClangProgram program) { return valueOf(m_service.answer(AnalysisRequest{std::move(program)})); }

private slots:
    void findsLayouts_data()
    {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("layout");
        QTest::newRow("padding") << "typedef struct { char c; float3 v; } P;"
                                 << "P"
                                 << "32: c@0:char v.x@16:float v.y@20:float v.z@24:float";
        QTest::newRow("tag") << "struct Q { bool b; half h; double d; };"
                             << "struct Q"
                             << "16: b@0:bool h@2:half d@8:double";
        QTest::newRow("nested arrays") << "typedef struct { short s; } A; typedef struct { uchar u; A a[2][1]; } B;"
                                       << "B"
                                       << "6: u@0:uchar a[0][0].s@2:short a[1][0].s@4:short";
        QTest::newRow("packed") << "typedef struct __attribute__((packed)) { char c; long l; } P;"
                                << "P"
                                << "9: c@0:char l@1:long";
        QTest::newRow("aligned") << "typedef struct { char c; int i __attribute__((aligned(32))); } P;"
                                 << "P"
                                 << "64: c@0:char i@32:int";
        QTest::newRow("union") << "union U { int i; float f; };"
                               << "union U"
                               << "4: i@0:int f@0:float";
        QTest::newRow("anonymous") << "typedef struct { char c; union { int i; float f; }; } P;"
                                   << "P"
                                   << "8: c@0:char i@4:int f@4:float";
        QTest::newRow("enum") << "enum E { A = -1 };"
                              << "enum E"
                              << "4: @0:int";
        QTest::newRow("macro") << "#define REAL double2"
                               << "REAL"
                               << "16: x@0:double y@8:double";
        QTest::newRow("array typedef") << "typedef float Pair[2];"
                                       << "Pair"
                                       << "8: [0]@0:float [1]@4:float";
        QTest::newRow("size_t") << ""
                                << "size_t"
                                << "8: @0:ulong";
        QTest::newRow("keywords") << ""
                                  << "const unsigned long int"
                                  << "8: @0:ulong";
    }

    void findsLayouts()
    {
        QFETCH(QString, source);
        QFETCH(QString, name);
        const auto layouts =
            valueOf(m_service.answer(LayoutRequest{programOf(source.toStdString()), {name.toStdString()}}));
        QTEST(summaryOf(layouts.at(0).type), "layout");
        QCOMPARE(layouts[0].type.name, name.toStdString());
    }

    void refusesLayouts_data()
    {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("message");
        QTest::newRow("misspelt") << "typedef struct { int i; } Particle;"
                                  << "Partcle"
                                  << "did you mean 'Particle'";
        QTest::newRow("misspelt tag") << "struct Body { int i; };"
                                      << "struct Bodyy"
                                      << "did you mean 'struct Body'";
        QTest::newRow("misspelt built-in") << ""
                                           << "flaot4"
                                           << "did you mean 'float4'";
        QTest::newRow("no tag") << "struct Body { int i; };"
                                << "Body"
                                << "did you mean 'struct Body'";
        QTest::newRow("a variable") << "constant int n = 1;"
                                    << "n"
                                    << "has no type 'n'";
        QTest::newRow("pointer") << ""
                                 << "float*"
                                 << "is a pointer";
        QTest::newRow("pointer field") << "typedef struct { global int* p; } S;"
                                       << "S"
                                       << "field 'p' of the type 'S' is a pointer";
        QTest::newRow("code") << ""
                              << "int x; typedef int"
                              << "not the name of a type";
        QTest::newRow("incomplete") << "typedef struct Missing M;"
                                    << "M"
                                    << "no complete definition";
        QTest::newRow("opaque") << ""
                                << "event_t"
                                << "not a number";
        QTest::newRow("huge") << "typedef struct { float a[4096][4096]; } S;"
                              << "S"
                              << "the limit";
    }

    void refusesLayouts()
    {
        QFETCH(QString, source);
        QFETCH(QString, name);
        QFETCH(QString, message);
        const auto layouts = m_service.answer(LayoutRequest{programOf(source.toStdString()), {name.toStdString()}});
        QVERIFY(!layouts);
        CLYDE_VERIFY_CONTAINS(layouts.error().message, message.toStdString());
    }

    void fieldsAreAlignedToTheirSizes()
    {
        QVERIFY(rc::check([this] {
            const auto names = *rc::gen::nonEmpty(rc::gen::container<std::vector<std::string>>(
                rc::gen::element<std::string>("char", "short3", "half", "float", "double", "int16")));
            std::string text = "struct S {";
            for (std::size_t i = 0; i < names.size(); ++i)
                text += fmt::format("{} f{};", names[i], i);
            const ElementType type =
                valueOf(m_service.answer(LayoutRequest{programOf(text + "};"), {"struct S"}}))[0].type;
            std::uint64_t end = 0;
            for (std::size_t i = 0; i < names.size(); ++i) {
                const std::uint64_t size = builtinType(names[i])->size;
                RC_ASSERT(type.fields.at(i).offset == (end + size - 1) / size * size);
                end = type.fields[i].offset + size;
            }
        }));
    }

    void linkedSourcesMustAgreeOnAType()
    {
        ProgramSource source{
            {{"/project/a.cl", "typedef int T;"}, {"/project/b.cl", "typedef float T; typedef char U;"}}};
        QCOMPARE(valueOf(m_service.answer(LayoutRequest{programOf(source, true), {"U"}}))[0].unit, 1U);
        CLYDE_VERIFY_CONTAINS(m_service.answer(LayoutRequest{programOf(source, true), {"T"}}).error().message,
                              "a.cl and b.cl define the type 'T' differently");
    }

    void marksCharactersAndOffersFixes()
    {
        const Diagnostics found =
            analyse(programOf(ProgramSource{
                        {{"/project/first.cl", "// no line end"},
                         {mainPath, "kernel void k(global int* a, int width) {\r\n\t/* größe */ a[0] = widht\r\n}"}}}))
                .diagnostics;
        QCOMPARE(found.size(), 2U);
        const auto misspelt = std::ranges::find(found, 21, [](const Diagnostic& d) { return d.location.column; });
        QVERIFY(misspelt != found.end());
        QCOMPARE(placeOf(misspelt->location), "main.cl:2:21+5");
        QCOMPARE(misspelt->origin, Origin::Clang);
        QCOMPARE(misspelt->fixes.at(0).title, "Use 'width'");
        QCOMPARE(placeOf(misspelt->fixes[0].replacements.at(0).range), "main.cl:2:21+5");
        const Fix& semicolon = found[misspelt == found.begin() ? 1 : 0].fixes.at(0);
        QCOMPARE(semicolon.title, "Insert ';'");
        QCOMPARE(placeOf(semicolon.replacements.at(0).range), "main.cl:2:26+0");
    }

    void followsIncludesAndMacrosInUnsavedHeaders()
    {
        const test::ScratchFolder folder;
        ProgramSource source{
            {{mainPath, "\n#include \"a b/outer.h\"\n"}},
            {{folder.write("a b/outer.h", "older text"), "#include \"../inner.h\"\n"},
             {folder.write("inner.h", "older text"), "#define GET(p) p->x\nint f(int i) { return GET(i); }\n"}},
            {folder.path()}};
        const Diagnostic error = analyse(programOf(source)).diagnostics.at(0);
        QCOMPARE(placeOf(error.location), "inner.h:2:23+3");
        QCOMPARE(error.children.size(), 3U);
        QCOMPARE(error.children[0].role, Role::IncludeStep);
        QCOMPARE(error.children[0].location.file, source.headers[0].path);
        QCOMPARE(error.children[1].location.line, 2);
        QCOMPARE(error.children[2].role, Role::MacroStep);
        QCOMPARE(error.children[2].location.line, 1);

        source.headers[1].text = "int f(int i) { return i; }";
        QCOMPARE(analyse(programOf(source)).diagnostics.size(), 0U);
    }

    void followsTheDeviceAndTheOptions()
    {
        ProgramSource source{
            {{mainPath, "#ifndef cl_vendor_own\n#error\n#endif\nkernel void k(global double* a) { a[0] = N; }"}}};
        source.defines = {{"N", "3 + 4"}};
        source.options = {"-cl-nv-verbose", "-cl-fast-relaxed-math"};
        QCOMPARE(analyse(programOf(source, false, deviceWith({"cl_khr_fp64", "cl_vendor_own"}))).diagnostics.size(),
                 0U);
        CLYDE_VERIFY_CONTAINS(
            analyse(programOf(source, false, deviceWith({"cl_vendor_own"}))).diagnostics.at(0).message, "cl_khr_fp64");

        source = {{{mainPath, "global int counter;"}}};
        QVERIFY(hasErrors(analyse(programOf(source)).diagnostics));
        source.options = {"-cl-std=CL2.0"};
        QVERIFY(!hasErrors(analyse(programOf(source)).diagnostics));
    }

    void dimsOnlyLinesThatAreAlwaysSkipped()
    {
        const auto inactive =
            analyse(programOf(ProgramSource{
                        {{mainPath, "#include \"twice.h\"\n#define SECOND\n#include \"twice.h\"\n#if "
                                    "0\na\nb\n#else\nconstant int c = 1;\n#endif\n"}},
                        {{"/project/twice.h", "#ifdef SECOND\ntypedef int A;\n#else\ntypedef int B;\n#endif\n"}}}))
                .inactive;
        QCOMPARE(inactive.size(), 1U);
        QCOMPARE(inactive[0].file, mainPath);
        QCOMPARE(inactive[0].first, 5);
        QCOMPARE(inactive[0].last, 6);
    }

    void completes_data()
    {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("offered");
        QTest::addColumn<QString>("absent");
        QTest::newRow("names") << "int count; cou$"
                               << "count p twice SCALE get_global_id convert_int4_sat_rte float4 CLK_LOCAL_MEM_FENCE"
                               << "mass __OPENCL_VERSION__";
        QTest::newRow("members") << "p->$"
                                 << "mass at"
                                 << "p twice";
        QTest::newRow("swizzles") << "p[0].at.$"
                                  << "x z xyz s2 lo"
                                  << "w s3 mass";
        QTest::newRow("swizzles of a typedef") << "wide v; float f = 2 * (v + v).s$"
                                               << "s0 s7 even"
                                               << "x s8";
        QTest::newRow("swizzles in a call") << "uchar2 u; twice(u.$"
                                            << "x y"
                                            << "z";
        QTest::newRow("scalar") << "p->mass.$"
                                << ""
                                << "x p";
        QTest::newRow("comment") << "// cou$\n"
                                 << ""
                                 << "p sqrt";
    }

    void completes()
    {
        QFETCH(QString, body);
        QFETCH(QString, offered);
        QFETCH(QString, absent);
        QStringList names;
        for (const Symbol& symbol : valueOf(m_service.answer(questionAt<CompletionRequest>(
                 "#define SCALE 2\ntypedef float8 wide; typedef struct { float mass; float3 at; } P;\n"
                 "float twice(float x);\nkernel void k(global P* p) { /* ö */ " +
                 body + " }"))))
            names << QString::fromStdString(symbol.name);
        for (const QString& name : offered.split(' ', Qt::SkipEmptyParts))
            QVERIFY2(names.contains(name), qPrintable(name));
        for (const QString& name : absent.split(' '))
            QVERIFY2(!names.contains(name), qPrintable(name));
    }

    void showsTheParameterBeingTyped_data()
    {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("active");
        QTest::newRow("built-in") << "clamp(1, $"
                                  << "gentype low";
        QTest::newRow("nested") << "clamp(min(1, 2), (float2)(1, 2), (3 + $"
                                << "gentype high";
        QTest::newRow("own") << "int i = own(\",\"[0], $"
                             << "global float *out";
        QTest::newRow("macro") << "AT(1, $"
                               << "column";
        QTest::newRow("variadic") << "printf(\"\", 1, 2, $"
                                  << "...";
        QTest::newRow("closed") << "clamp(1, 2, 3) $"
                                << "";
    }

    void showsTheParameterBeingTyped()
    {
        QFETCH(QString, body);
        const SignatureHelp help = valueOf(m_service.answer(questionAt<SignatureRequest>(
            "#define AT(row, column) 0\nint own(int n, global float* out);\nkernel void k() { " + body + " }")));
        const Signature first = help.signatures.empty() ? Signature() : help.signatures[0];
        QTEST(QString::fromStdString(first.label.substr(first.activeStart, first.activeEnd - first.activeStart)),
              "active");
    }

    void describes_data()
    {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("text");
        QTest::addColumn<int>("definedOn");
        QTest::newRow("parameter") << "$p[0].mass = 1;"
                                   << "global P *p" << 5;
        QTest::newRow("end of a word") << "p$[0].mass = 1;"
                                       << "global P *p" << 5;
        QTest::newRow("field") << "p->a$t = 1;"
                               << "float3 at|16 bytes at offset 16" << 2;
        QTest::newRow("type") << "$P q;"
                              << "32 bytes, aligned to 16" << 2;
        QTest::newRow("local array") << "local float tile[4][8]; ti$le[0][0] = 1;"
                                     << "local float tile[4][8]|128 bytes" << 6;
        QTest::newRow("function") << "tw$ice(1);"
                                  << "float twice(float x)||Doubles it." << 4;
        QTest::newRow("macro") << "p->mass = $SCALE(1);"
                               << "#define SCALE(x) (2 * x)" << 1;
        QTest::newRow("macro argument") << "p->mass = SCALE($p->mass);"
                                        << "global P *p" << 5;
        QTest::newRow("built-in") << "p->mass = d$ot(p->at, p->at);"
                                  << "float dot(float3, float3)||The dot product" << 0;
        QTest::newRow("size_t result") << "get_gl$obal_id(0);"
                                       << "size_t get_global_id(uint)|" << 0;
        QTest::newRow("size_t parameter") << "vlo$ad4(0, &p->mass);"
                                          << "float4 vload4(size_t, const global float *)" << 0;
        QTest::newRow("size_t variable") << "size_t n = 0; $n++;"
                                         << "size_t n|" << 6;
        QTest::newRow("swizzle") << "p->at.$xy = 1;"
                                 << "float2 .xy" << 0;
        QTest::newRow("keyword") << "$local int i;"
                                 << "work-group shares" << 0;
        QTest::newRow("constant") << "barrier($CLK_LOCAL_MEM_FENCE);"
                                  << "barrier or fence" << 0;
    }

    void describes()
    {
        QFETCH(QString, body);
        QFETCH(QString, text);
        const Description found = valueOf(m_service.answer(questionAt<DescriptionRequest>(
            "#define SCALE(x) (2 * x)\ntypedef struct { float mass; float3 at; } P;\n// Doubles it.\n"
            "float twice(float x) { return 2 * x; }\nkernel void k(global P* p) {\n" +
            body + "\n}")));
        CLYDE_VERIFY_CONTAINS(found.declaration + "|" + found.size + "|" + found.about, text.toStdString());
        QTEST(found.definition.line, "definedOn");
    }

    void findsABodyInAnotherLinkedSource()
    {
        const ProgramSource source{
            {{mainPath, "int f();\nint g() { return f(); }"}, {"/project/f.cl", "int f() { return 1; }"}}};
        const Description found =
            valueOf(m_service.answer(DescriptionRequest{programOf(source, true), {mainPath, 2, 18}}));
        QCOMPARE(placeOf(found.definition), "f.cl:1:5+1");
    }

    void outlinesAFile()
    {
        const auto symbols = valueOf(m_service.answer(questionAt<OutlineRequest>(
            "$typedef struct { int i; } P;\n#define N 4\nint f();\nint f() { return 1; }\n__kernel void k() {}\n")));
        std::vector<std::string> names;
        names.reserve(symbols.size());
        for (const Symbol& symbol : symbols)
            names.push_back(fmt::format("{}:{}", symbol.name, symbol.location.line));
        QCOMPARE(fmt::format("{}", fmt::join(names, " ")), "P:1 N:2 f:4 k:5");
        QCOMPARE(symbols[2].kind, SymbolKind::Function);
        QCOMPARE(symbols[3].kind, SymbolKind::Kernel);
    }

    void describesOnlyFunctionsThatExist()
    {
        const DeviceInfo device =
            deviceWith({"cl_khr_fp64", "cl_khr_fp16", "cl_khr_subgroups", "cl_khr_int64_base_atomics",
                        "cl_khr_int64_extended_atomics", "cl_khr_global_int32_base_atomics",
                        "cl_khr_global_int32_extended_atomics"});
        std::string calls;
        for (const auto& [name, builtin] : builtins()) {
            const bool isWord = builtin.kind == Builtin::Kind::Keyword || builtin.kind == Builtin::Kind::Type;
            QVERIFY2(isWord || !builtin.about.empty(), name.c_str());
            const bool isLacked = std::ranges::any_of(builtin.needs.features, [&device](const std::string& feature) {
                return feature.starts_with("cl_") && !device.hasExtension(feature);
            });
            if (builtin.kind == Builtin::Kind::Function && !isLacked)
                calls += fmt::format("#ifndef {0}\n{0}();\n#endif\n", name);
        }
        // Each batch stays below the limit on diagnostics.
        const LineIndex lines(calls);
        for (int first = 1; first < lines.lineCount(); first += 300) {
            const std::size_t start = lines.offsetOf(first, 1);
            const std::size_t end = first + 300 < lines.lineCount() ? lines.offsetOf(first + 300, 1) : calls.size();
            ProgramSource source{{{mainPath, "void f() {\n" + calls.substr(start, end - start) + "}"}}};
            source.options = {"-cl-std=CL2.0"};
            for (const Diagnostic& found : analyse(programOf(source, false, device)).diagnostics)
                QVERIFY2(found.message.find("undeclared") == std::string::npos, found.message.c_str());
        }
    }
};

CLYDE_TEST(LanguageServiceTest)
#include "language_service_test.moc"
