#include "app/cli/cli.h"
#include "support/ssh_server.h"
#include "support/test.h"

#include <csignal>

using namespace clyde::test;

class RemoteCommandsTest : public QObject {
    Q_OBJECT

    /// This machine has no driver, so whatever runs, runs there.
    CliResult there(const QStringList& arguments) const
    {
        return runClyde(m_folder, arguments + QStringList{"--json", "--host", SshServer::host}, withDrivers({}));
    }

    ScratchFolder m_folder;
    SshServer m_server;

private slots:
    void initTestCase()
    {
        m_folder.write("step.h", "#define STEP 3\n");
        m_folder.write("k.cl", R"(#include "step.h"
            kernel void k(global int* y) { int i = get_global_id(0); y[i] = STEP * i; if (i == 0) printf("far\n"); })");
        m_folder.write("k.toml", R"(format = 1
            sources = ["k.cl"]
            params = { n = 65536, group = 16 }
            buffers.y = { type = "int", shape = ["n"] }
            steps = [{ kernel = "k", global = ["n"], local = ["group"] }]
            checks = [{ buffer = "y", formula = "3 * i" }]
            tune.values.group = [16, 32])");
    }

    void cleanup() { QTRY_VERIFY_WITH_TIMEOUT(m_server.isClean(), 120'000); }

    void listsItsDevicesBesideTheLocalOnes()
    {
        const CliResult result = runClyde(m_folder, {"devices", "--json", "--host", SshServer::host});
        CLYDE_VERIFY_STATUS(result, "ok");
        QCOMPARE(result.json["devices"][0]["host"].toString(), SshServer::host);
        QVERIFY(result.json["local_devices"][0]["host"].isNull());
    }

    void runsPrintsAndSaves()
    {
        const CliResult result = there({"run", "k.toml", "--device", "cpu", "--print", "y", "--save", "y=y.bin"});
        CLYDE_VERIFY_STATUS(result, "ok");
        QCOMPARE(result.json["host"].toString(), SshServer::host);
        QCOMPARE(result.json["output"].toString(), "far\n");
        QCOMPARE(result.values("y").at(65535), 3.0 * 65535);
        QCOMPARE(m_folder.read("y.bin").substr(4 * 65535), std::string("\xfd\xff\x02\0", 4));
    }

    void placesBuildErrorsInLocalFiles()
    {
        m_folder.write("bad.h", "\nint f() { return absent; }\n");
        m_folder.write("bad.cl", "#include \"bad.h\"\nkernel void k() {}\n");
        const CliResult result = there({"build", "bad.cl"});
        CLYDE_VERIFY_STATUS(result, "build-failed");
        QVERIFY(result.firstError()["file"].toString().endsWith("bad.h"));
        QCOMPARE(result.firstError()["line"].toInt(), 2);
    }

    void checksHereWithTheLimitsOfThere() { CLYDE_VERIFY_STATUS(there({"check", "k.toml", "--set", "n=32"}), "ok"); }

    void benches() { CLYDE_VERIFY_STATUS(there({"bench", "k.toml", "--warm-up", "0", "--budget", "0.1"}), "ok"); }

    void tunesOverOneConnection()
    {
        const int before = m_server.connections();
        const CliResult result = there({"tune", "k.toml"});
        CLYDE_VERIFY_STATUS(result, "ok");
        QCOMPARE(result.json["results"].toArray().size(), 2);
        QCOMPARE(m_server.connections(), before + 1);
    }

    void refusesAHostThatLooksLikeAnOption()
    {
        const int before = m_server.connections();
        for (const QStringList& naming : {QStringList{"--host=-V"}, {"--device", "ssh:-V any"}}) {
            const CliResult result = runClyde(m_folder, QStringList{"run", "k.toml", "--json"} + naming);
            QCOMPARE(result.exitCode, 2);
            CLYDE_VERIFY_CONTAINS(result.messages(), "'-V' is not an ssh destination");
        }
        QCOMPARE(m_server.connections(), before);
    }

    void takesNoHostFromAnExperiment()
    {
        const int before = m_server.connections();
        m_folder.write("far.toml", "host = \"gpu-box\"\n" + m_folder.read("k.toml"));
        CLYDE_VERIFY_STATUS(runClyde(m_folder, {"run", "far.toml", "--json"}), "invalid");
        QCOMPARE(m_server.connections(), before);
    }

    void aDroppedLinkEndsASearchAndBlamesNoConfiguration()
    {
        m_folder.write("wait.cl",
                       "kernel void k(global int* y, int spin) { for (volatile int on = spin; on;) {} y[0] = 1; }");
        m_folder.write("wait.toml",
                       "sources = ['wait.cl']\nparams.spin = 0\nbuffers.y = { type = 'int', shape = [1] }\n"
                       "steps = [{ kernel = 'k', global = [1] }]\ntune.values.spin = [0, 1]");
        QProcess clyde;
        clyde.setWorkingDirectory(m_folder.path().c_str());
        clyde.start(buildPath("bin/clyde").c_str(),
                    {"tune", "wait.toml", "--timeout", "0", "-o", "kept.json", "--json", "--host", SshServer::host});
        QTRY_VERIFY_WITH_TIMEOUT(QFile::exists(m_folder.path("kept.json").c_str()), 120'000);
        kill(m_server.client(), SIGKILL);
        QVERIFY(clyde.waitForFinished(120'000));
        QCOMPARE(clyde.exitCode(), 3);
        const std::string said = clyde.readAllStandardOutput().toStdString();
        CLYDE_VERIFY_CONTAINS(said, "the link to gpu-box was lost");
        QVERIFY(m_folder.read("kept.json").find("driver-error") == std::string::npos);
    }

    void leavesNoRunnerWhenKilled()
    {
        m_folder.write("spin.cl", "kernel void spin() { for (volatile int on = 1; on;) {} }");
        QProcess clyde;
        clyde.start(buildPath("bin/clyde").c_str(),
                    {"run", m_folder.path("spin.cl").c_str(), "--host", SshServer::host});
        QTRY_VERIFY_WITH_TIMEOUT(m_server.processes().size() >= 2, 120'000);
        clyde.kill();
        QVERIFY(clyde.waitForFinished());
    }
};

CLYDE_TEST(RemoteCommandsTest)
#include "remote_test.moc"
