#include "cli.h"
#include "support/test.h"

#include <QProcess>

using namespace clyde;
using test::CliResult;

namespace {

QString sampleLog(const std::string& name)
{
    return QString::fromStdString(test::sourcePath("tests/data/build-logs/" + name));
}

} // namespace

class ExplainCommandTest : public QObject {
    Q_OBJECT

private slots:
    void keepsTheLogsColumnsWithoutASource()
    {
        const CliResult result = test::runClyde(
            m_folder, {"explain", sampleLog("recorded/nvidia_tab_and_utf8.log"), "--json"}, test::withDrivers({}));
        CLYDE_VERIFY_STATUS(result, "build-failed");
        QVERIFY(result.firstError()["file"].isNull());
        QCOMPARE(result.firstError()["column"].toInt(), 31);
    }

    void marksTheSource()
    {
        m_folder.write(
            "scale.cl",
            "kernel void scale(global float* data, float factor)\n{\n\t/* größe → */ data[0] *= factr;\n}\n");
        const CliResult result = test::runClyde(
            m_folder, {"explain", sampleLog("recorded/nvidia_tab_and_utf8.log"), "--source", "scale.cl"});
        QCOMPARE(result.exitCode, 1);
        CLYDE_VERIFY_CONTAINS(result.err, "scale.cl:3:27: error: use of undeclared identifier 'factr'");
        CLYDE_VERIFY_CONTAINS(result.err, "fix: Use 'factor'");
        QVERIFY(result.err.find("another version") == std::string::npos);
    }

    void saysWhenTheSourceIsNotTheLogs()
    {
        m_folder.write("other.cl", "\n\nint different;\n");
        const CliResult result = test::runClyde(
            m_folder, {"explain", sampleLog("recorded/nvidia_missing_semicolon.log"), "--source", "other.cl"});
        CLYDE_VERIFY_CONTAINS(result.err, "another version of the file");
    }

    void readsStandardInput()
    {
        QProcess clyde;
        clyde.setStandardInputFile(sampleLog("synthetic/intel_cpu_success.log"));
        clyde.start(QString::fromStdString(test::buildPath("bin/clyde")), {"explain", "-"});
        QVERIFY(clyde.waitForFinished(120'000));
        QCOMPARE(clyde.exitCode(), 0);
        QCOMPARE(clyde.readAllStandardOutput(), "The log holds no problems.\n");
    }

    void refusesMissingFiles()
    {
        CLYDE_VERIFY_STATUS(test::runClyde(m_folder, {"explain", "absent.log", "--json"}), "invalid");
        CLYDE_VERIFY_STATUS(
            test::runClyde(m_folder, {"explain", sampleLog("synthetic/apple.log"), "--source", "absent.cl", "--json"}),
            "invalid");
    }

    void buildsOnAllDevices()
    {
        m_folder.write(
            "picky.cl",
            "#ifdef POCL_DEVICE_ADDRESS_BITS\n#error not here\n#endif\nkernel void k(global int* o) { o[0] = 1; }\n");
        const QProcessEnvironment both = test::withDrivers({"pocl", "simulator"});
        const CliResult result = test::runClyde(m_folder, {"build", "picky.cl", "--all-devices", "--json"}, both);
        CLYDE_VERIFY_STATUS(result, "build-failed");
        const QJsonArray devices = result.json["devices"].toArray();
        QCOMPARE(devices.size(), 2);
        QCOMPARE(devices[0]["reason"].toString(), "picky.cl:2: not here");
        QCOMPARE(devices[1]["status"].toString(), "ok");
        CLYDE_VERIFY_CONTAINS(test::runClyde(m_folder, {"build", "picky.cl", "--all-devices"}, both).out, "accepts");
        CLYDE_VERIFY_STATUS(
            test::runClyde(m_folder, {"build", "picky.cl", "--all-devices", "--json"}, test::withDrivers({})),
            "invalid");
    }

private:
    test::ScratchFolder m_folder;
};

CLYDE_TEST(ExplainCommandTest)
#include "explain_test.moc"
