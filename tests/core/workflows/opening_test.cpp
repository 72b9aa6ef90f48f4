#include "support/paths.h"
#include "support/test.h"
#include "workflows/check.h"
#include "workflows/opening.h"
#include "workflows/run.h"

#include <QDirIterator>
#include <QScopeGuard>

#include <filesystem>

using namespace clyde;
using test::ScratchFolder;

namespace {

constexpr auto oneLaunch = "sources = 'k.cl'\nsteps = [{ kernel = 'k', global = 1 }]\n";

/// All that the window does to an experiment that is only opened.
Report openExperiment(Session& session, const std::string& path)
{
    Report report = prepareExperiment(session, {.files = {path}, .editing = Editing()});
    generateCodeAhead(session, report);
    return report;
}

} // namespace

/// A file from a stranger can neither write files nor run code by being opened. Each of these tries to make "mark".
class OpeningTest : public QObject {
    Q_OBJECT

private slots:
    void noOptionReachesTheCompilerInDisguise_data()
    {
        QTest::addColumn<QString>("experiment");
        QTest::addColumn<bool>("isRefused");
        const auto row = [](const char* name, const char* text, const char* blank, bool isRefused) {
            QTest::newRow(name) << QString(text).arg(QString("~-dependency-file~MARK~-MT~x~").replace("~", blank))
                                << isRefused;
        };
        row("options", "options = '%1'", " ", true);
        row("a quoted option", "options = '\"-w%1\"'", " ", true);
        row("a folder", "options = '-I \"x%1\"'", " ", false);
        row("a define's name", "defines.\"F()%1-DG\" = 1", "\\u000b", true);
        row("a define's value", "defines.A = \"1%1\"", "\\u000b", false);
        row("a string", "defines.A = '\"%1\"'", " ", false);
        row("an open string", "defines = { A = '\"', B = '\"%1' }", " ", false);
        row("a character", "defines.A = \"'\\\\x%1-DG='\"", "\\u000b", false);
        row("a character with spaces", "defines.A = \"'\\\\1%1-DG='\"", " ", false);
    }

    void noOptionReachesTheCompilerInDisguise()
    {
        QFETCH(QString, experiment);
        const ScratchFolder folder;
        folder.write("k.cl", "#include \"h.h\"\nkernel void k() {}");
        folder.write("h.h", "");
        experiment.replace("MARK", folder.path("mark").c_str());
        const std::string path = folder.write("k.toml", oneLaunch + experiment.toStdString());
        QTEST(prepareExperiment(m_session, {.files = {path}}).status == Status::Invalid, "isRefused");
        checkExperiment(m_session, {.files = {path}}, {});
        QVERIFY(!std::filesystem::exists(folder.path("mark")));
    }

    void aBinaryIsNotLoaded()
    {
        const ScratchFolder folder;
        folder.write("k.bin", "poclbin");
        const Report report = openExperiment(m_session, folder.write("k.toml", "binary = 'k.bin'"));
        QVERIFY(!report.build);
        CLYDE_VERIFY_CONTAINS(report.diagnostics.at(0).message, "native code");
    }

    void onlyDriversThatRunNoCodeBuildOnOpening()
    {
        const auto builds = [](const char* platform, DeviceType type, const char* version = "") {
            return checkSafeToOpen({}, {.platform = platform, .driverVersion = version, .type = type}).has_value();
        };
        QVERIFY(!builds("Intel(R) OpenCL", DeviceType::Cpu));
        QVERIFY(builds("Intel(R) OpenCL Graphics", DeviceType::Gpu));
        QVERIFY(builds("Portable Computing Language", DeviceType::Cpu, "3.1+debian"));
        QVERIFY(builds("Portable Computing Language", DeviceType::Cpu, "6.0+debian"));
        QVERIFY(!builds("Portable Computing Language", DeviceType::Cpu, "5.0+debian"));
        QVERIFY(!builds("Portable Computing Language", DeviceType::Cpu, "7.1"));
    }

    void anOptionThatTheDriverRefusesIsInvalid()
    {
        const ScratchFolder folder;
        folder.write("k.cl", "kernel void k() {}");
        const std::string path = folder.write("k.toml", std::string(oneLaunch) + "options = '-cl-bogus'");
        const Report report = openExperiment(m_session, path);
        QCOMPARE(report.status, Status::Invalid);
        CLYDE_VERIFY_CONTAINS(report.diagnostics.at(0).message, "-cl-bogus");
        QCOMPARE(report.diagnostics.at(0).location.line, 3);
        QCOMPARE(checkExperiment(m_session, {.files = {path}}, {}).report.status, Status::Invalid);
    }

#ifdef __x86_64__
    void startUpCodeWaitsForRun()
    {
        const ScratchFolder folder;
        const QByteArray usualCache = qgetenv("POCL_CACHE_DIR");
        const auto restore = qScopeGuard([&usualCache] { qputenv("POCL_CACHE_DIR", usualCache); });
        qputenv("POCL_CACHE_DIR", folder.path("cache").c_str());
        const std::string makeFolder = "1: lea 2f(%%rip), %%rdi; mov $448, %%esi; mov $83, %%eax; syscall; ret";
        folder.write("k.cl", "kernel void k() { __asm__ volatile(\".pushsection .text.mark; " + makeFolder +
                                 "; 2: .asciz \\\"" + folder.path("mark") +
                                 "\\\"; .section .init_array; .quad 1b; .popsection\" ::: \"memory\"); }");
        const std::string path = folder.write("k.toml", oneLaunch);
        Session session;
        const Report report = openExperiment(session, path);
        QVERIFY(report.plan);
        QTRY_VERIFY_WITH_TIMEOUT(
            QDirIterator(folder.path("cache").c_str(), {"k.so"}, QDir::Files, QDirIterator::Subdirectories).hasNext(),
            120'000);
        QVERIFY(session.programBinary(*report.device, *report.source, {}));
        QVERIFY(!std::filesystem::exists(folder.path("mark")));

        QCOMPARE(runExperiment(session, {.files = {path}}).status, Status::Ok);
        QVERIFY(std::filesystem::exists(folder.path("mark")));
    }
#endif

private:
    Session m_session;
};

CLYDE_TEST(OpeningTest)
#include "opening_test.moc"
