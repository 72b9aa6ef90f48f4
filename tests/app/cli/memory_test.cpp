#include "app/cli/cli.h"
#include "support/test.h"
#include "system/files.h"

#include <QDirIterator>

#include <sys/resource.h>

using namespace clyde;
using namespace clyde::test;

namespace {

std::string hungryKernel(const std::string& name)
{
    return valueOf(readFile(sourcePath("tests/data/limits/" + name + ".cl")));
}

/// Only the driver knows that this branch counts, so the macros reach it.
std::string macrosThatOnlyTheDriverSees()
{
    return "#ifdef POCL_DEVICE_ADDRESS_BITS\n" + hungryKernel("macro") + "#endif\n";
}

/// With a cache and a TMPDIR of its own in `folder`. The system's limit guards the machine should Clyde's fail.
CliResult runGuarded(const ScratchFolder& folder, const QStringList& arguments, const char* gibibytes = "0.3")
{
    folder.write("tmp/.keep", "");
    QProcessEnvironment environment = withDrivers({"pocl"});
    environment.insert("POCL_CACHE_DIR", folder.path("cache").c_str());
    environment.insert("POCL_MAX_PTHREAD_COUNT", "2");
    environment.insert("TMPDIR", folder.path("tmp").c_str());
    environment.insert("CLYDE_MEMORY_GIB", gibibytes);
    return runClyde(folder, arguments + QStringList{"--json"}, environment, [] {
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
        const rlimit capped{6ULL << 30, 6ULL << 30};
        setrlimit(RLIMIT_DATA, &capped);
#endif
    });
}

QStringList filesBelow(const ScratchFolder& folder, const char* name, const QStringList& patterns = {})
{
    QStringList files;
    for (QDirIterator file(folder.path(name).c_str(), patterns, QDir::Files, QDirIterator::Subdirectories);
         file.hasNext();)
        files << file.next();
    return files;
}

} // namespace

class MemoryTest : public QObject {
    Q_OBJECT

private slots:
    void aRunawayMacroNeverReachesTheDriver()
    {
        const ScratchFolder folder;
        folder.write("k.cl", hungryKernel("macro"));
        for (const QStringList& command : {QStringList{"run", "k.cl"}, {"build", "k.cl", "--emit", "preprocessed"}}) {
            const CliResult result = runGuarded(folder, command);
            CLYDE_VERIFY_STATUS(result, "build-failed");
            CLYDE_VERIFY_CONTAINS(result.messages(), "the macro 'A39' expands to more than 100,000,000 tokens");
            QCOMPARE(result.firstError()["line"].toInt(), 41);
        }
    }

    void aKilledBuildLeavesNoFiles_data()
    {
        QTest::addColumn<QString>("timeout");
        QTest::addColumn<QString>("status");
        QTest::newRow("needed more than 307.4 MiB of memory") << "0"
                                                              << "build-failed";
        QTest::newRow("did not finish within 1 s") << "1"
                                                   << "timed-out";
    }

    void aKilledBuildLeavesNoFiles()
    {
        QFETCH(QString, timeout);
        QFETCH(QString, status);
        const ScratchFolder folder;
        folder.write("k.cl", macrosThatOnlyTheDriverSees());
        const std::string anothers = folder.write("cache/tempfile_others.cl", "another program is building this");
        const CliResult result = runGuarded(folder, {"build", "k.cl", "--timeout", timeout});
        CLYDE_VERIFY_STATUS(result, status.toStdString());
        CLYDE_VERIFY_CONTAINS(result.messages(), QTest::currentDataTag());
        QCOMPARE(filesBelow(folder, "cache") + filesBelow(folder, "tmp"), QStringList{anothers.c_str()});
    }

    void aHungrySubmissionFailsAndTheRestAreMarked()
    {
        const ScratchFolder folder;
        const std::string head = "kernel void k(global const float* x, global float* y, int n) {";
        folder.write("k.cl", head + "}");
        folder.write("k.toml",
                     "sources = 'k.cl'\nparams.n = 16\nbuffers.x = { shape = 'n', type = 'float', formula = 'i' }\n"
                     "buffers.y = { shape = 'n', type = 'float' }\nsteps = [{ kernel = 'k', global = 'n' }]\n"
                     "checks = [{ buffer = 'y', formula = '2 * i' }]\n");
        const std::string right = head + "y[get_global_id(0)] = 2 * x[get_global_id(0)]; }";
        const std::vector answers{
            right, hungryKernel("const"), hungryKernel("macro"), macrosThatOnlyTheDriverSees(), hungryKernel("priv"),
            right};
        for (std::size_t index = 0; index < answers.size(); ++index)
            folder.write(fmt::format("class/{}.cl", index), answers[index]);
        const auto grade = [&](const char* device) {
            return runGuarded(folder, {"grade", "k.toml", "class", "--timeout", "0", "-j", "1", "--device", device});
        };
        const auto statusesOf = [](const CliResult& result) {
            QStringList statuses;
            for (const auto& entry : result.json["submissions"].toArray())
                statuses << entry.toObject()["status"].toString();
            return statuses.join(' ');
        };
        QCOMPARE(statusesOf(grade("simulator")), "ok build-failed build-failed build-failed driver-error ok");
        const CliResult result = grade("cpu");
        QCOMPARE(statusesOf(result), "ok crashed build-failed build-failed crashed ok");
        CLYDE_VERIFY_CONTAINS(result.out, "kernel 'k' (step 1) needed more than");
        QCOMPARE(filesBelow(folder, "cache", {"tempfile*"}), QStringList());
    }

    void buffersLargerThanTheFixedAllowanceRun()
    {
        const ScratchFolder folder;
        folder.write(
            "k.cl", "kernel void k(global const int* x, global int* y) { y[get_global_id(0)] = x[get_global_id(0)]; }");
        folder.write(
            "k.toml",
            "sources = 'k.cl'\nparams.n = 50_000_000\nbuffers.x = { shape = 'n', type = 'int', formula = 'i' }\n"
            "buffers.y = { shape = 'n', type = 'int' }\nsteps = [{ kernel = 'k', global = 'n' }]\n"
            "checks = [{ buffer = 'y', formula = 'i' }]\n");
        CLYDE_VERIFY_STATUS(runGuarded(folder, {"run", "k.toml"}), "ok");
    }

    void aLimitThatIsNoNumberIsRefused()
    {
        const ScratchFolder folder;
        folder.write("k.cl", "kernel void k() {}");
        const CliResult result = runGuarded(folder, {"build", "k.cl"}, "8GB");
        CLYDE_VERIFY_STATUS(result, "invalid");
        CLYDE_VERIFY_CONTAINS(result.messages(), "CLYDE_MEMORY_GIB is '8GB'");
    }
};

CLYDE_TEST(MemoryTest)
#include "memory_test.moc"
