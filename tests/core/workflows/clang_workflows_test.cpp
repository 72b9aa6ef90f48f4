#include "support/drivers.h"
#include "support/paths.h"
#include "support/processes.h"
#include "support/test.h"
#include "workflows/analysis.h"
#include "workflows/layouts.h"

#include <QDir>
#include <QScopeGuard>

#include <unistd.h>

#include <csignal>

using namespace clyde;
using test::valueOf;

namespace {

/// The ids of this process's children that host libclang.
std::vector<int> languageHelpers()
{
    return test::childrenNamed(getpid(), "clyde-language");
}

} // namespace

class ClangWorkflowsTest : public QObject {
    Q_OBJECT

    test::ScratchFolder m_folder;

    Request requestFor(const std::string& source, const QString& device = "portable")
    {
        return {.files = {m_folder.write("k.cl", source)}, .device = device.toStdString()};
    }

private slots:
    void initTestCase() { qputenv("OCL_ICD_VENDORS", test::driverRegistry({"pocl"}).toUtf8()); }

    void theLanguageHelperHasAMemoryLimit()
    {
        qputenv("CLYDE_MEMORY_GIB", "0.25");
        const auto restore = qScopeGuard([] { qunsetenv("CLYDE_MEMORY_GIB"); });
        Session session;
        const Result<Analysis> hungry =
            analyseProgram(session, requestFor("constant int t[] = {[200000000] = 1};"), {});
        QVERIFY(!hungry);
        CLYDE_VERIFY_CONTAINS(hungry.error().message, "needed more than 256");
        QVERIFY(analyseProgram(session, requestFor("kernel void k() {}"), {}));
    }

    void devicesConfirmLayouts_data()
    {
        QTest::addColumn<QString>("device");
        QTest::newRow("PoCL") << "portable";
        QTest::newRow("simulator") << "simulator";
    }

    void devicesConfirmLayouts()
    {
        QFETCH(QString, device);
        Session session;
        const Report report = buildProgram(
            session,
            requestFor(
                "typedef struct __attribute__((packed)) { char c; int i; } Tight;\n"
                "struct Body { bool alive; Tight tight[2][3]; float3 at; union { int i; float f; }; };\n"
                "typedef float Pair[2];\nkernel void k(global struct Body* b) { for (;;) b->i++; } // no line end",
                device));
        QVERIFY(report.program);
        const TypeTable types = valueOf(findLayouts(session, *report.program, {"struct Body", "Tight", "Pair"}));
        QCOMPARE(types.at("struct Body").size, 64U);
        QCOMPARE(types.at("struct Body").fields.at(2).offset, 32U);
        QCOMPARE(types.at("Tight").size, 5U);
        QCOMPARE(findUsableLayouts(session, *report.program, {"Tight", "Absent"}).size(), 1U);

        const auto before = languageHelpers();
        Session another;
        QCOMPARE(valueOf(findLayouts(another, *report.program, {"Pair"})).at("Pair").size, 8U);
        QCOMPARE(languageHelpers(), before);
    }

    void refusesALayoutThatTheDeviceDoesNotShare()
    {
        Session session;
        const Report report =
            buildProgram(session, requestFor("typedef struct {\n#ifdef __SPIR__\nint id; char tag;\n#else\nchar tag; "
                                             "int id;\n#endif\n} S;\nkernel void k(global S* s) {}"));
        const Result<TypeTable> types = findLayouts(session, *report.program, {"S"});
        QVERIFY(!types);
        CLYDE_VERIFY_CONTAINS(types.error().message, "'S.id' takes 4 bytes at offset 0");
    }

    void onlyAFaultyBuildStartsClang()
    {
        Session session;
        QCOMPARE(runExperiment(session, requestFor("kernel void k(global int* a) { a[0] = 1; }")).status, Status::Ok);
        QVERIFY(languageHelpers().empty());

        const Report report = buildProgram(session, requestFor("kernel void k(global int* a) { a[0] = 1 }"));
        QCOMPARE(report.diagnostics.size(), 1U);
        QCOMPARE(report.diagnostics[0].origin, Origin::DriverAndClang);
        QVERIFY(!report.diagnostics[0].fixes.empty());
    }

    void checksAnUnsavedHeaderThroughItsExperiment()
    {
        Session session;
        const std::string header = m_folder.write("tone.h", "");
        m_folder.write("k.cl", "typedef int real;\n#include \"tone.h\"\n");
        Request request{.files = {m_folder.write("k.toml", "format = 1\nsources = ['k.cl']\n[defines]\nN = 4\n")}};
        request.unsaved[header] = "real f() { return N + missing; }\n#if N > 4\nskipped\n#endif\n";
        const Analysis analysis = valueOf(analyseProgram(session, request, {}));
        QCOMPARE(analysis.diagnostics.size(), 1U);
        QCOMPARE(analysis.diagnostics[0].location, (SourceLocation{header, 1, 23, 7}));
        QVERIFY(!analysis.diagnostics[0].help.empty());
        QCOMPARE(analysis.inactive.at(0).first, 3);

        kill(languageHelpers().at(0), SIGKILL);
        QTRY_VERIFY_WITH_TIMEOUT(analyseProgram(session, request, {}).has_value(), 60'000);
    }
};

CLYDE_TEST(ClangWorkflowsTest)
#include "clang_workflows_test.moc"
