#include "base/text.h"
#include "cli.h"
#include "support/test.h"

#include <QDirIterator>

#include <csignal>

using namespace clyde;

namespace {

QString hostProgram()
{
    return QString::fromStdString(test::buildPath("tests/clyde_test_host"));
}

test::CliResult captureScene(const test::ScratchFolder& folder, const QString& scene, const QStringList& options = {})
{
    return test::runClyde(folder, QStringList{"capture", "--json", "-o", "out"} + options +
                                      QStringList{"--", hostProgram()} + scene.split(' '));
}

/// "shift 1 verified; shift 2 ..."
QString launchesOf(const test::CliResult& result)
{
    QStringList launches;
    for (const auto& entry : result.json["launches"].toArray()) {
        const QJsonObject launch = entry.toObject();
        launches << QString("%1 %2 %3")
                        .arg(launch["kernel"].toString())
                        .arg(launch["launch"].toInt())
                        .arg(launch["status"].toString());
    }
    return launches.join("; ");
}

QString outputAlone(const QString& scene)
{
    const test::ScratchFolder folder;
    QProcess process;
    process.setWorkingDirectory(QString::fromStdString(folder.path()));
    process.setProcessEnvironment(test::withDrivers({"pocl"}));
    process.start(hostProgram(), {scene});
    process.waitForFinished(-1);
    return process.readAllStandardOutput();
}

/// The Python of an environment in the build folder, with PyOpenCL's wheel, which has an ICD loader of its own.
/// Empty if that cannot be installed.
QString pythonWithWheel()
{
    const QString folder = test::buildPath("tests/pyopencl-wheel").c_str();
    if (!QFile::exists(folder + "/bin/pip"))
        QProcess::execute("/usr/bin/python3", {"-m", "venv", folder});
    const QStringList install{
        "install",           "--quiet", "--disable-pip-version-check", "--retries=1", "--only-binary=pyopencl",
        "pyopencl==2026.1.5"};
    return QProcess::execute(folder + "/bin/pip", install) == 0 ? folder + "/bin/python" : QString();
}

} // namespace

class CaptureTest : public QObject {
    Q_OBJECT

private slots:
    void recordsPyOpenCl_data()
    {
        QTest::addColumn<bool>("isWheel");
        QTest::newRow("Debian's package") << false;
        QTest::newRow("the wheel") << true;
    }

    void recordsPyOpenCl()
    {
#ifdef __SANITIZE_ADDRESS__
        QSKIP("Python has no sanitizer");
#endif
        QFETCH(bool, isWheel);
        const QString python = isWheel ? pythonWithWheel() : "/usr/bin/python3";
        if (python.isEmpty())
            QSKIP("pip cannot install pyopencl");
        const test::ScratchFolder folder;
        const test::CliResult result =
            test::runClyde(folder, {"capture", "--json", "-o", "out", "--", python,
                                    test::sourcePath("tests/data/capture/letters.py").c_str()});
        QVERIFY2(launchesOf(result) == "letters 1 verified", (result.out + result.err).c_str());
        QCOMPARE(result.json["output"].toString(), "97 24930 10 7\n");
        CLYDE_VERIFY_CONTAINS(folder.read("out/letters-1/letters.clyde.toml"), "'ab'");
    }

    void liftsKernelsOutOfAProgram()
    {
        const test::ScratchFolder folder;
        const test::CliResult result = captureScene(folder, "ordinary 42");
        QCOMPARE(result.exitCode, 42);
        QCOMPARE(result.json["output"].toString(), outputAlone("ordinary"));
        QCOMPARE(launchesOf(result), "shift 1 verified; shift 2 verified; shift 3 verified; blend 1 verified");
        const std::string text = folder.read("out/blend-1/blend.clyde.toml");
        for (const char* part : {"GROUP = 8", "-cl-mad-enable", "offset = [8]", "local = [8]", "shelf = { local = 8 }",
                                 "absent = { null = true }", "\"scale.x\" = 0.1,", "\"18446744073709551615\""})
            CLYDE_VERIFY_CONTAINS(text, part);
        QCOMPARE(
            QDir(folder.path("out").c_str()).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot).size(),
            4);

        QVERIFY(QDir(folder.path().c_str()).rename("out/shift-2", "moved"));
        const test::CliResult moved = test::runClyde(folder, {"run", "moved/shift.cl", "--json", "--print", "out"});
        CLYDE_VERIFY_STATUS(moved, "ok");
        QCOMPARE(moved.values("out").at(10), 12);
        folder.write("moved/shift.cl", replaceAll(folder.read("moved/shift.cl"), "+ amount", "- amount"));
        CLYDE_VERIFY_STATUS(test::runClyde(folder, {"run", "moved/shift.cl", "--json"}), "check-failed");
    }

    void filters_data()
    {
        QTest::addColumn<QString>("launches");
        QTest::newRow("--kernel bl*") << "blend 1 unverified";
        QTest::newRow("--launch 1") << "shift 1 unverified; blend 1 unverified";
        QTest::newRow("--kernel shift --launch 1,3-") << "shift 1 unverified; shift 3 unverified";
        QTest::newRow("--max-launches 2") << "shift 1 unverified; shift 2 unverified";
        QTest::newRow("--kernel shif") << "";
    }

    void filters()
    {
        QFETCH(QString, launches);
        const auto result = captureScene({}, "ordinary", QString(QTest::currentDataTag()).split(' ') << "--no-verify");
        QCOMPARE(launchesOf(result), launches);
        QCOMPARE(result.json["launches_seen"].toInt(), 4);
    }

    void staysWithinItsDiskLimit()
    {
        const test::ScratchFolder folder;
        const test::CliResult result = captureScene(folder, "ordinary", {"--max-size", "40K", "--no-verify"});
        QCOMPARE(launchesOf(result), "shift 1 unverified; shift 2 not-captured; blend 1 not-captured");
        CLYDE_VERIFY_CONTAINS(result.out, "limit of 40 KiB");
        qint64 size = 0;
        for (QDirIterator file(folder.path("out").c_str(), QDir::Files, QDirIterator::Subdirectories); file.hasNext();)
            size += file.nextFileInfo().size();
        QVERIFY(size > 0 && size <= 40 << 10);
    }

    void handlesAliasesSubBuffersAndImages()
    {
        const test::ScratchFolder folder;
        const test::CliResult result = captureScene(folder, "memories");
        QCOMPARE(result.json["output"].toString(), outputAlone("memories"));
        QCOMPARE(launchesOf(result),
                 "shift 1 verified; shift 2 verified; shift 3 verified; shift 4 verified; soften 1 verified");
        CLYDE_VERIFY_CONTAINS(folder.read("out/shift-1/shift.clyde.toml"), "out = \"in\"");
        QCOMPARE(folder.read("out/shift-2/out.expected.bin").size(), 1024U);
        QCOMPARE(folder.read("out/shift-3/in.expected.bin").size(), 3072U);
        CLYDE_VERIFY_CONTAINS(folder.read("out/shift-3/sub-buffers.cl"), "out + 1024");
        CLYDE_VERIFY_CONTAINS(folder.read("out/soften-1/soften.clyde.toml"), "file = \"to.expected.bin\"");
    }

    void findsTheSourceOfABinaryOnlyIfItSawIt()
    {
        const test::ScratchFolder folder;
        for (int run = 0; run < 2; ++run)
            QCOMPARE(launchesOf(captureScene(folder, "cached")), "shift 1 verified");
        CLYDE_VERIFY_CONTAINS(folder.read("out/shift-1/shift.clyde.toml"), "sources = [\"shift.cl\"]");
        CLYDE_VERIFY_CONTAINS(folder.read("out/shift-1.2/shift.clyde.toml"), "binary = ");
    }

    void keepsLinkedUnitsAndTheirHeaders()
    {
        const test::ScratchFolder folder;
        QCOMPARE(launchesOf(captureScene(folder, "linked")), "use 1 verified");
        CLYDE_VERIFY_CONTAINS(folder.read("out/use-1/use.clyde.toml"), "link = true");
    }

    void namesWhatItCannotCapture()
    {
        const test::CliResult result = captureScene({}, "obstacles");
        QCOMPARE(result.json["output"].toString(), outputAlone("obstacles"));
        QCOMPARE(launchesOf(result),
                 "shift 1 not-captured; shift 2 not-captured; shift 3 not-captured; shift 4 not-captured");
        for (const char* reason : {"user event", "callback", "error -54", "shared virtual memory"})
            CLYDE_VERIFY_CONTAINS(result.out, reason);
    }

    void keepsTheLaunchThatCrashedTheProgram()
    {
        const test::ScratchFolder folder;
        const test::CliResult result = captureScene(folder, "crash");
        CLYDE_VERIFY_STATUS(result, "crashed");
        QCOMPARE(result.exitCode, 128 + SIGSEGV);
        QCOMPARE(launchesOf(result), "shift 1 unverified");
        CLYDE_VERIFY_STATUS(test::runClyde(folder, {"run", "out/shift-1/shift.cl", "--json"}), "crashed");
    }

    void aTimeLimitEndsTheProgramAndKeepsItsLaunches()
    {
        const auto result =
            test::runClyde({}, {"capture", "--json", "-o", "out", "--timeout", "3", "--", hostProgram(), "endless"});
        CLYDE_VERIFY_STATUS(result, "timed-out");
        QCOMPARE(result.exitCode, 3);
        QCOMPARE(result.json["launches"][0]["experiment"], "out/shift-1/shift.clyde.toml");
    }

    void checksOfSmallValuesNoticeAChange()
    {
        const test::ScratchFolder folder;
        QCOMPARE(launchesOf(captureScene(folder, "tiny", {"--device", "cpu"})), "charge 1 verified");
        folder.write("out/charge-1/charge.cl", replaceAll(folder.read("out/charge-1/charge.cl"), "1.6e", "1.7e"));
        CLYDE_VERIFY_STATUS(test::runClyde(folder, {"run", "out/charge-1/charge.cl", "--json"}), "check-failed");
    }

    void leavesStandardOutputToTheProgram()
    {
        const auto result =
            test::runClyde({}, {"capture", "-o", "out", "--", "sh", "-c", "echo \"$0\"; exit 3", "--json"});
        QCOMPARE(result.out, "--json\n");
        QCOMPARE(result.exitCode, 3);
        CLYDE_VERIFY_CONTAINS(result.err, "never loaded");
    }

    void refusesBadRequests_data()
    {
        QTest::addColumn<QString>("complaint");
        QTest::newRow("-o out -- ./absent") << "cannot start './absent'";
        QTest::newRow("-o /dev/null/out -- true") << "cannot make the folder";
        QTest::newRow("-o out --device absent -- true") << "no device matches";
        QTest::newRow("-o out --launch 0 -- true") << "from 1";
        QTest::newRow("-o out --launch 5-2 -- true") << "'5-2'";
        QTest::newRow("-o out --max-size 5X -- true") << "not a size";
    }

    void refusesBadRequests()
    {
        QFETCH(QString, complaint);
        const auto result =
            test::runClyde({}, QStringList{"capture", "--json"} + QString(QTest::currentDataTag()).split(' '));
        QCOMPARE(result.exitCode, 2);
        CLYDE_VERIFY_CONTAINS(result.messages(), complaint.toStdString());
    }
};

CLYDE_TEST(CaptureTest)
#include "capture_test.moc"
