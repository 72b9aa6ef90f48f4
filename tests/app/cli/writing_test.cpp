// Every command that writes, where it cannot.

#include "cli.h"
#include "support/test.h"

#include <QDirIterator>
#include <QScopeGuard>

#include <fcntl.h>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

using namespace clyde::test;

namespace {

/// Its buffer fits in a page, and the same as text does not.
void writeThirds(const ScratchFolder& folder)
{
    const std::string kernel = "kernel void k(global float* y, int spare) { y[get_global_id(0)] = -1e-3f / 3; }\n";
    folder.write("out/bare.cl", kernel);
    folder.write("k.cl", kernel);
    folder.write("k.toml", "sources = ['k.cl']\nparams.spare = 0\nbuffers.y = { type = 'float', shape = [512] }\n"
                           "steps = [{ kernel = 'k', global = [512] }]\ntune.values.spare = [0, 1]\n"
                           "checks = [{ buffer = 'y', formula = '-1e-3f / 3' }]\n");
    for (int student = 0; student < 30; ++student)
        folder.write(fmt::format("class/{}.cl", student), std::string(1, '\0'));
    for (const char* name : {"old.bin", "old.csv", "old.html", "old.json", "old.xml", "main.cpp"})
        folder.write(std::string("out/") + name, "earlier");
}

QMap<QString, QByteArray> filesIn(const std::string& folder)
{
    QMap<QString, QByteArray> files;
    for (QDirIterator found(folder.c_str(), QDir::Files | QDir::Hidden, QDirIterator::Subdirectories); found.hasNext();)
        if (QFile file(found.next()); file.open(QIODevice::ReadOnly))
            files[file.fileName()] = file.readAll();
    return files;
}

/// A row for each command, with a size that its helpers' files stay within, and its own does not.
void addWritingCommands()
{
    QTest::addColumn<int>("room");
    QTest::newRow("new out/bare.cl") << 128;
    QTest::newRow("build k.toml --emit ir -o out/old.bin") << 512;
    QTest::newRow("run k.toml --save y=out/old.csv") << 4096;
    QTest::newRow("run k.toml --report out/old.html") << 4096;
    QTest::newRow("bench k.toml --warm-up 0 --budget 0 --no-history --csv out/old.csv") << 128;
    QTest::newRow("tune k.toml -o out/old.json") << 512;
    QTest::newRow("tune k.toml --t4 out/old.json") << 512;
    QTest::newRow("grade k.toml class --csv out/old.csv") << 4096;
    QTest::newRow("grade k.toml class --junit out/old.xml") << 4096;
    QTest::newRow("export k.toml --to cpp --force -o out") << 4096;
    QTest::newRow("capture --device simulator -o out -- prlimit --fsize=unlimited HOST tiny") << 128;
}

/// The simulator keeps no cache, which would be the first thing to fill the disk.
void verifyRefusal(const ScratchFolder& folder, const char* cause, const std::function<void()>& inChild)
{
    QStringList words = QString(QTest::currentDataTag()).split(' ');
    words.replaceInStrings("HOST", buildPath("tests/clyde_test_host").c_str()).insert(1, "--json");
    const auto before = filesIn(folder.path("out"));
    const CliResult result =
        runClyde(folder, words, withDrivers({words[0] == "capture" ? "pocl" : "simulator"}), inChild);
    CLYDE_VERIFY_STATUS(result, "invalid");
    QCOMPARE(result.exitCode, 2);
    CLYDE_VERIFY_CONTAINS(result.messages(), cause);
    QCOMPARE(filesIn(folder.path("out")), before);
}

} // namespace

class WritingTest : public QObject {
    Q_OBJECT

private slots:
    void aFullDiskLeavesEarlierFilesWhole_data() { addWritingCommands(); }
    void aFullDiskLeavesEarlierFilesWhole()
    {
        QFETCH(int, room);
        const ScratchFolder folder;
        writeThirds(folder);
        verifyRefusal(folder, "File too large", [room] {
            const rlimit limit{rlim_t(room), RLIM_INFINITY};
            setrlimit(RLIMIT_FSIZE, &limit);
            std::signal(SIGXFSZ, SIG_IGN);
        });
    }

    void aReadOnlyFolderIsRefused_data() { addWritingCommands(); }
    void aReadOnlyFolderIsRefused()
    {
        const ScratchFolder folder;
        writeThirds(folder);
        QFile out(folder.path("out").c_str());
        const auto restore = qScopeGuard([&out, permissions = out.permissions()] { out.setPermissions(permissions); });
        QVERIFY(out.setPermissions(QFile::ReadOwner | QFile::ExeOwner));
        // Root could write there all the same.
        verifyRefusal(folder, "Permission denied", [] { prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE); });
    }

    void aFullStandardOutputIsAnError()
    {
        const CliResult result =
            runClyde({}, {"--help"}, withDrivers({}), [] { dup2(open("/dev/full", O_WRONLY), STDOUT_FILENO); });
        QCOMPARE(result.exitCode, 2);
        CLYDE_VERIFY_CONTAINS(result.err, "No space left");
    }
};

CLYDE_TEST(WritingTest)
#include "writing_test.moc"
