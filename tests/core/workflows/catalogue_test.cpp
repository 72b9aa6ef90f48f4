#include "device/quirks.h"
#include "diagnostics/catalogue.h"
#include "diagnostics/diagnose_build.h"
#include "diagnostics/render.h"
#include "support/drivers.h"
#include "support/fixes.h"
#include "support/paths.h"
#include "support/test.h"
#include "workflows/explain_log.h"
#include "workflows/run.h"

using namespace clyde;

class CatalogueTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        qputenv("OCL_ICD_VENDORS", test::driverRegistry({"pocl"}).toLocal8Bit());
        m_session = std::make_unique<Session>();
        QVERIFY(mistakeCatalogue().size() >= 40);
    }

    void cleanupTestCase() { m_session.reset(); }

    void marksAndFixesEachMistake_data()
    {
        QTest::addColumn<int>("index");
        QTest::addColumn<QString>("driver");
        for (const char* driver : {"PoCL", "simulator"})
            for (int index = 0; const Mistake& mistake : mistakeCatalogue()) {
                // PoCL 3 takes this option, but has no generic pointers.
                const bool canShowIt = mistake.options != "-cl-std=CL2.0" || std::string_view(driver) != "PoCL";
                if (mistake.withoutExtension.empty() && mistake.log.empty() && canShowIt)
                    QTest::addRow("%s on %s", mistake.id.c_str(), driver) << index << driver;
                ++index;
            }
    }

    void marksAndFixesEachMistake()
    {
        QFETCH(int, index);
        QFETCH(QString, driver);
        const Mistake& mistake = mistakeCatalogue()[index];
        const Report report = build(mistake.kernel, driver, mistake.options);
        if (mistake.id == "too-much-local-memory" && report.device && quirks::omitsLocalArrays(*report.device))
            QSKIP("this driver does not report the size");
        const std::string shown = renderDiagnostics(
            report.diagnostics, [&](const auto&) { return mistake.kernel; }, false);
        QVERIFY2(report.diagnostics.size() == 1, shown.c_str());

        const Diagnostic& found = report.diagnostics[0];
        QCOMPARE(found.location.file, m_folder.path("kernel.cl"));
        QCOMPARE(found.location.line, LineIndex(mistake.kernel).lineAt(mistake.kernel.find("// <--")));
        QVERIFY2(hasHelpOf(found, mistake), shown.c_str());
        QVERIFY(found.origin == Origin::Driver || found.origin == Origin::DriverAndClang ||
                std::ranges::count(mistake.acceptedBy, driver.toStdString()) == 1);
        QCOMPARE(!found.fixes.empty(), mistake.isFixable);
        for (const Fix& fix : found.fixes) {
            const Report mended = build(test::withFix(mistake.kernel, fix), driver, mistake.options);
            QVERIFY2(mended.status == Status::Ok && mended.diagnostics.empty(),
                     test::withFix(mistake.kernel, fix).c_str());
        }
    }

    void explainsWhatOtherCompilersSay_data()
    {
        QTest::addColumn<int>("index");
        for (int index = 0; const Mistake& mistake : mistakeCatalogue()) {
            if (!mistake.log.empty())
                QTest::newRow(mistake.id.c_str()) << index;
            ++index;
        }
    }

    void explainsWhatOtherCompilersSay()
    {
        QFETCH(int, index);
        const Mistake& mistake = mistakeCatalogue()[index];
        const Report report = explainLog(mistake.log, {.files = {m_folder.write("kernel.cl", mistake.kernel)}});
        QCOMPARE(report.diagnostics.size(), 1U);
        const Diagnostic& found = report.diagnostics[0];
        const std::size_t mark = mistake.kernel.find("// <--");
        QCOMPARE(found.location.line, mark == std::string::npos ? 0 : LineIndex(mistake.kernel).lineAt(mark));
        QVERIFY2(hasHelpOf(found, mistake), (found.message + "\n" + found.help).c_str());
        QCOMPARE(!found.fixes.empty(), mistake.isFixable);
        for (const Fix& fix : found.fixes)
            QCOMPARE(build(test::withFix(mistake.kernel, fix), "simulator", mistake.options).status, Status::Ok);
    }

    /// Both drivers have double precision, so this takes the words of one that lacks it.
    void explainsMissingDoublePrecision()
    {
        const std::string log =
            test::valueOf(readFile(test::sourcePath("tests/data/build-logs/synthetic/intel_cpu.log")));
        const Mistake& mistake = *std::ranges::find(mistakeCatalogue(), "missing-fp64", &Mistake::id);
        QCOMPARE(diagnoseForeignLog(log, {}).at(0).help, mistake.help);
        for (const std::string& driver : mistake.acceptedBy)
            QCOMPARE(build(mistake.kernel, QString::fromStdString(driver), mistake.options).status, Status::Ok);
    }

private:
    static bool hasHelpOf(const Diagnostic& found, const Mistake& mistake)
    {
        return mistake.help == "<advice>" ? found.help.find("' is from ") != std::string::npos
                                          : found.help.starts_with(mistake.help.substr(0, mistake.help.find('<')));
    }

    Report build(const std::string& source, const QString& driver, const std::string& options)
    {
        return buildProgram(*m_session, {.files = {m_folder.write("kernel.cl", source)},
                                         .overrides = {.options = options},
                                         .device = driver == "PoCL" ? "0" : "simulator"});
    }

    test::ScratchFolder m_folder;
    std::unique_ptr<Session> m_session;
};

CLYDE_TEST(CatalogueTest)
#include "catalogue_test.moc"
