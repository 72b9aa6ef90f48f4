#include "device/simulator_device.h"
#include "diagnostics/builtins.h"
#include "diagnostics/diagnose_build.h"
#include "support/fixes.h"
#include "support/paths.h"
#include "support/test.h"
#include "workflows/explain_log.h"

using namespace clyde;

class PortingTest : public QObject {
    Q_OBJECT

private slots:
    void knowsWhatEachNameNeeds_data()
    {
        QTest::addColumn<int>("version");
        QTest::addColumn<QString>("feature");
        const auto row = [](const char* name, int version, const char* feature) {
            QTest::newRow(name) << version << feature;
        };
        for (const char* name : {"fract", "dot", "atomic_add", "as_uint", "vload_half4", "FLT_MAX", "read_imagef"})
            row(name, 100, "");
        row("ctz", 200, "");
        row("popcount", 120, "");
        row("M_PI", 100, "cl_khr_fp64");
        row("HALF_MAX", 100, "cl_khr_fp16");
        row("convert_half4", 100, "cl_khr_fp16");
        row("amd_bytealign", 100, "cl_amd_media_ops");
        row("arm_dot", 100, "cl_arm_integer_dot_product_int8");
        row("intel_sub_group_block_read4", 100, "cl_intel_subgroups");
        row("get_num_sub_groups", 200, "cl_khr_subgroups");
        row("sub_group_ballot", 200, "cl_khr_subgroup_ballot");
        row("work_group_any", 200, "__opencl_c_work_group_collective_functions");
        row("enqueue_kernel", 200, "__opencl_c_device_enqueue");
    }

    void knowsWhatEachNameNeeds()
    {
        const Builtin* builtin = findBuiltin(QTest::currentDataTag());
        QVERIFY(builtin);
        QTEST(builtin->needs.version, "version");
        QTEST(QString::fromStdString(builtin->needs.features.empty() ? "" : builtin->needs.features[0]), "feature");
    }

    void saysWhetherTheDeviceHasABuiltin_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<int>("version");
        QTest::addColumn<int>("newest");
        QTest::addColumn<QString>("extension");
        QTest::addColumn<QString>("help");
        QTest::addColumn<QString>("notSaid");
        const auto row = [](const char* tag, const char* name, int version, int newest, const char* extension,
                            const char* help, const char* notSaid) {
            QTest::newRow(tag) << name << version << newest << extension << help << notSaid;
        };
        row("lacks it", "sub_group_reduce_min", 300, 300, "", "has no sub-groups. The simulator has it", "-cl-std");
        row("needs the option", "sub_group_any", 120, 300, "__opencl_c_subgroups", "-cl-std=CL3.0", "simulator");
        row("2.0 has every feature", "work_group_any", 120, 200, "", "option -cl-std=CL2.0", "simulator");
        row("too old", "ctz", 120, 120, "", "stops at OpenCL C 1.2. The simulator has it", "-cl-std");
        row("needs the pragma", "amd_sad4", 120, 120, "cl_amd_media_ops", "EXTENSION cl_amd_media_ops :", "#ifndef");
        row("nobody has it", "amd_bfm", 120, 120, "", "does not have cl_amd_media_ops2. On any device", "simulator");
        row("standard", "erfc", 120, 120, "", "this driver's library is incomplete", "Declare");
        row("unknown device", "sub_group_shuffle", 0, 0, "", "cl_khr_subgroup_shuffle. It needs a device",
            "This device");
    }

    void saysWhetherTheDeviceHasABuiltin()
    {
        QFETCH(QString, name);
        QFETCH(int, version);
        QFETCH(int, newest);
        QFETCH(QString, extension);
        QFETCH(QString, help);
        QFETCH(QString, notSaid);
        Compiler compiler{.simulator = {300, 300, simulatorDevice().extensions}};
        if (version > 0)
            compiler.device = Dialect{version, newest, {extension.toStdString()}};
        for (const char* log : {"1:1:1: error: use of undeclared identifier '%1'", "Cannot find symbol _cl_%1 in x"}) {
            const std::string said = diagnoseBuild(QString(log).arg(name).toStdString(), {}, true, compiler).at(0).help;
            CLYDE_VERIFY_CONTAINS(said, help.toStdString());
            QVERIFY2(said.find(notSaid.toStdString()) == std::string::npos, said.c_str());
        }
    }

    void readsALogAsItWasPasted_data();

    void readsALogAsItWasPasted()
    {
        QFETCH(QString, log);
        const Diagnostics found =
            diagnoseForeignLog(log.toStdString(), {{{"/p/k.cl", "void f(int gain) {\n    gian = 1;\n}"}}});
        QCOMPARE(found.size(), 1U);
        QCOMPARE(found[0].severity, Severity::Error);
        QCOMPARE(found[0].location, (SourceLocation{"/p/k.cl", 2, 5, 4}));
        QCOMPARE(found[0].fixes.at(0).title, "Use 'gain'");
    }

    void leavesEscapesInQuotedSource()
    {
        QCOMPARE(diagnoseForeignLog("k.cl:1:1: error: one\nprintf(\"error: two\\n\");\n^\n", {}).size(), 1U);
    }

    void takesDefinesFromTheLog()
    {
        const test::ScratchFolder folder;
        const std::string source =
            "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nvoid f(T v) {\nclamp(v, 0.0f, 6.0f); }";
        const Report report =
            explainLog("(options: -I /x -D T=half2)\n<source>:3:1: error: call to 'clamp' is ambiguous",
                       {.files = {folder.write("k.cl", source)}});
        const Diagnostic& found = report.diagnostics.at(1);
        CLYDE_VERIFY_CONTAINS(found.message, "(half2, float, float); the nearest is clamp(half2, half, half)");
        CLYDE_VERIFY_CONTAINS(test::withFix(source, found.fixes.at(0)), "clamp(v, (half)0.0f, (half)6.0f)");
    }

    void rewritesAnArrayParameter()
    {
        const std::string log =
            "1:2:1: error: passing '__generic float (*)[3]' to parameter of type 'float (*)[3]' "
            "changes address space of pointer\n1:1:14: note: passing argument to parameter 'm' here\n";
        const std::string source = "void f(float m[3][3]) {\nf(m); }";
        QCOMPARE(test::withFix(source, diagnoseForeignLog(log, {{{"/p/k.cl", source}}}).at(0).fixes.at(0)),
                 "void f(float (*m)[3]) {\nf(m); }");
        CLYDE_VERIFY_CONTAINS(diagnoseForeignLog(log + "void f(float m[3]) {\n             ^\n", {}).at(0).help,
                              "`float* m`");
    }

    void namesAnOddCharacterOnceAndMendsThemAll()
    {
        const std::string source = "void f(int n) { // \u2212\n\u00A0n = 1;\n\u00A0n\u200B = \u22122\uFF1B\n}";
        const Diagnostics found = diagnoseBuild("1:2:1: error: expected expression\n1:3:1: error: expected expression",
                                                {{{"/p/k.cl", source}}}, true);
        QCOMPARE(found.size(), 1U);
        CLYDE_VERIFY_CONTAINS(found[0].help, "a no-break space (U+00A0)");
        QCOMPARE(test::withFix(source, found[0].fixes.at(0)), "void f(int n) { // \u2212\n n = 1;\n n = -2;\n}");
    }

    void tellsAWideVectorFromNumPysScalar()
    {
        const auto helpFor = [](const std::string& source) {
            return diagnoseBuild("1:1:1: error: assigning to 'float' from incompatible type 'Row' (aka 'float16')",
                                 {{{"/p/k.cl", source}}}, true)
                .at(0)
                .help;
        };
        CLYDE_VERIFY_CONTAINS(helpFor("x = row;"), "That is `half`");
        CLYDE_VERIFY_CONTAINS(helpFor("x = vload16(0, p);"), "differs between float and float16");
    }
};

// Inside the class, moc would stumble on the raw strings.
void PortingTest::readsALogAsItWasPasted_data()
{
    QTest::addColumn<QString>("log");
    const auto row = [](const char* name, const char* log) { QTest::newRow(name) << log; };
    row("Rust", R"(Err(Build("<kernel>:2:5: error: use of undeclared identifier 'gian'\n    gian = 1;\n    ^\n")))");
    row("Python", R"(b'<kernel>:2:5: error: use of undeclared identifier \'gian\'\r\n\tgian = 1;\r\n\t^\r\n')");
    row("JSON",
        R"({"log": "\u003ckernel\u003e:2:5: \u001b[1merror: use of undeclared identifier \u0027gian\u0027\n"})");
    row("twice", R"("failed: \"1:2:5: error: use of undeclared identifier 'gian'\\n1 error generated.\\n\"")");
    row("no quoted source", R"(log="input.cl:2:5: error: use of undeclared identifier 'gian'\ninput.cl:1:1: note: x")");
    row("web page", "&lt;kernel&gt;:2:5: error: use of undeclared identifier &#39;gian&#39;");
    row("mail", "> k.cl:2:5: error: use of undeclared identifier 'gian'\n>     gian = 1;\n>     ^");
    row("host's words", "Build log:<kernel>:2:5: error: use of undeclared identifier 'gian'");
    row("time", "[09:41:07] made.cl:2:5: error: use of undeclared identifier 'gian'");
    row("host's severity", "Warning: made.cl:2:5: error: use of undeclared identifier 'gian'");
    row("host's verdict", "ERROR: CL_BUILD_PROGRAM_FAILURE\n1:2:5: error: use of undeclared identifier 'gian'");
    row("wrapped", "Log: \"/tmp/OCL1.cl\", line 2: error: identifier \"gian\" is\n          undefined\n");
    row("no name", "<source>:2:5: error: implicit declarations are not allowed\n    gian = 1;\n    ^");
    row("Windows", R"(error: C:\new\notes\k.cl:2:5: use of undeclared identifier 'gian')");
}

CLYDE_TEST(PortingTest)
#include "porting_test.moc"
