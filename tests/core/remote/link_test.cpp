#include "device/device_choice.h"
#include "support/drivers.h"
#include "support/ssh_server.h"
#include "support/test.h"
#include "system/files.h"
#include "workflows/run.h"

#include <QScopeGuard>

#include <csignal>
#include <filesystem>
#include <future>
#include <numeric>

using namespace clyde;
using namespace clyde::test;

class LinkTest : public QObject {
    Q_OBJECT

    static constexpr int patienceMs = 120'000;
    static constexpr std::uint64_t count = 1 << 20;

    /// y = x + 1, twice. With `mode` 1 it never ends, and with 2 it crashes.
    Request addition(int mode = 0) const
    {
        return {.files = {m_folder.path("add.toml")},
                .overrides = {.settings = {{"mode", std::to_string(mode)}}},
                .host = SshServer::host};
    }

    static double valueAt(const Report& report, std::uint64_t index)
    {
        const Array& y = *report.run->buffers.at(1).after;
        return y.valueAt(index, columnsOf(y.type).front()).toDouble();
    }

    /// Runs the endless kernel, and calls `interrupt` once it has been launched.
    Report runEndlessly(Session& session, const std::function<void()>& interrupt) const
    {
        session.control().progressed = [&interrupt](const std::string& activity, double) {
            if (activity == "Running add")
                interrupt();
        };
        Report report = runExperiment(session, addition(1));
        session.control().progressed = [](const std::string&, double) {};
        session.control().stopRequested = false;
        return report;
    }

    ScratchFolder m_folder;
    SshServer m_server;

private slots:
    void initTestCase()
    {
        qputenv("OCL_ICD_VENDORS", driverRegistry({}).toUtf8()); // so that nothing can run here
        std::vector<int> x(count);
        std::iota(x.begin(), x.end(), 0);
        m_folder.write("x.bin", {reinterpret_cast<const char*>(x.data()), count * sizeof(int)});
        m_folder.write("add.cl", R"(kernel void add(global const int* x, global int* y, int mode) {
            size_t i = get_global_id(0);
            for (volatile int endless = mode == 1; endless;) {}
            y[mode == 2 ? i + (1ul << 31) : i] += x[i] + 1;
        })");
        m_folder.write("add.toml", R"(format = 1
            sources = ["add.cl"]
            params = { mode = 0 }
            buffers.x = { type = "int", file = "x.bin" }
            buffers.y = { type = "int", shape = [1048576] }
            steps = [{ kernel = "add", global = [1048576], local = [64], repeat = 2 }]
            checks = [{ buffer = "y", formula = "2 * x[i] + 2" }])");
    }

    void cleanup()
    {
        m_server.setLoginScript("");
        QTRY_VERIFY_WITH_TIMEOUT(m_server.isClean(), patienceMs);
    }

    void runsThereAndMovesTheSameDataOnce()
    {
        m_server.setLoginScript("printf 'Welcome\\nno line end'; echo noise >&2");
        Session session;
        std::string activities;
        session.control().progressed = [&activities](const std::string& activity, double) { activities += activity; };
        const Report first = runExperiment(session, addition());
        QCOMPARE(first.status, Status::Ok);
        QCOMPARE(hostOf(first.device->id), SshServer::host);
        QVERIFY(first.run->buffers.at(1).after->stored.isHere());
        QCOMPARE(valueAt(first, count - 1), 2.0 * count);
        CLYDE_VERIFY_CONTAINS(activities, "Sending data to gpu-box");
        CLYDE_VERIFY_CONTAINS(activities, "Fetching data from gpu-box");

        activities.clear();
        QCOMPARE(valueAt(runExperiment(session, addition()), 5), 12.0);
        QVERIFY2(activities.find(" data ") == std::string::npos, activities.c_str());
    }

    void fetchesDeferredResultsByRangeEvenAfterACrash()
    {
        Session session;
        session.deferData(true);
        Request half = addition();
        half.stopAfter = 1;
        const auto early = std::make_shared<const Report>(runExperiment(session, half));
        const Bytes& y = early->run->buffers.at(1).after->stored;
        QVERIFY(!y.slice(0, 4).isHere());

        const Report crashed = runExperiment(session, addition(2));
        QCOMPARE(crashed.status, Status::Crashed);
        CLYDE_VERIFY_CONTAINS(crashed.diagnostics.back().message, "kernel 'add' (step 1) crashed");
        QVERIFY(!session.hasLostLink());

        Request rest = addition();
        rest.resumeFrom = early;
        QCOMPARE(runExperiment(session, rest).status, Status::Ok);
        QCOMPARE(valueAt(*early, count / 2), count / 2.0 + 1);
        QVERIFY(y.slice(y.size() / 2, 4).isHere() && !y.slice(0, 4).isHere());
    }

    void sessionsShareOneConnectionAndNeedOnlyTheDeviceId()
    {
        const int before = m_server.connections();
        Session session;
        Request request = addition();
        request.device = devicesFor(session, request).devices.at(0).id;
        request.host.clear();
        const auto run = [&request] {
            Session own;
            return runExperiment(own, request).status;
        };
        for (auto& status :
             std::array{std::async(std::launch::async, run).share(), std::async(std::launch::async, run).share()})
            QCOMPARE(status.get(), Status::Ok);
        QCOMPARE(m_server.connections(), before + 1);
    }

    void stopEndsTheKernelThereAndKeepsTheLink()
    {
        Session session;
        QCOMPARE(runEndlessly(session, [&session] { session.control().stopRequested = true; }).status, Status::Stopped);
        QTRY_COMPARE_WITH_TIMEOUT(m_server.processes().size(), 1U, patienceMs); // the agent
        const int before = m_server.connections();
        QCOMPARE(runExperiment(session, addition()).status, Status::Ok);
        QCOMPARE(m_server.connections(), before);
    }

    void aDroppedLinkIsNamedLeavesNothingAndIsMadeAgain()
    {
        Session session;
        session.deferData(true);
        Request half = addition();
        half.stopAfter = 1;
        const auto early = std::make_shared<const Report>(runExperiment(session, half));
        QCOMPARE(valueAt(*early, 3), 4.0);

        const Report dropped = runEndlessly(session, [this] { kill(m_server.client(), SIGKILL); });
        QCOMPARE(dropped.status, Status::DriverError);
        CLYDE_VERIFY_CONTAINS(dropped.diagnostics.back().message, "the link to gpu-box was lost");
        QVERIFY(session.hasLostLink());
        QTRY_VERIFY_WITH_TIMEOUT(m_server.isClean(), patienceMs);

        QCOMPARE(valueAt(*early, 3), 4.0);
        CLYDE_VERIFY_CONTAINS(early->run->buffers.at(1).after->stored.fetch().error().message, "was lost");
        Request rest = addition();
        rest.resumeFrom = early;
        QCOMPARE(runExperiment(session, rest).status, Status::Ok);
    }

    void bothEndsGiveUpOnASilentLink()
    {
        qputenv("CLYDE_LINK_TIMEOUT", "6");
        const auto restore = qScopeGuard([] { qunsetenv("CLYDE_LINK_TIMEOUT"); });
        Session session;
        const Report silenced = runEndlessly(session, [this] { kill(m_server.client(), SIGSTOP); });
        CLYDE_VERIFY_CONTAINS(silenced.diagnostics.back().message,
                              "the link to gpu-box was lost: it was silent for 6 s");

        // The agent alone, whose input stays open.
        QProcess agent;
        agent.start(m_server.runnerFiles().at(0).c_str(), {"--agent", "1"});
        QVERIFY(agent.waitForFinished(patienceMs));
        CLYDE_VERIFY_CONTAINS(agent.readAll().toStdString(), "clyde-agent-ready");
    }

    void replacesARunnerOfAnotherVersion()
    {
        QVERIFY(!Session().devicesOf(SshServer::host).devices.empty());
        const std::string runner = m_server.runnerFiles().at(0);
        const std::string ours = valueOf(readFile(buildPath("bin/clyde-remote")));
        for (const std::string& other : {ours + "a later build", ours.substr(0, 5000)}) {
            QVERIFY(writeFile(runner, other));
            QVERIFY(!Session().devicesOf(SshServer::host).devices.empty());
            QVERIFY(valueOf(readFile(runner)) == ours);
        }
        const auto written = std::filesystem::last_write_time(runner);
        QVERIFY(!Session().devicesOf(SshServer::host).devices.empty());
        QVERIFY(std::filesystem::last_write_time(runner) == written);
        QCOMPARE(m_server.runnerFiles().size(), 1U);
    }

    void theRunnerNeedsOnlyTheCLibraryAndALoader()
    {
        QProcess ldd;
        ldd.start("ldd", {buildPath("bin/clyde-remote").c_str()});
        QVERIFY(ldd.waitForFinished(patienceMs));
        QStringList needed;
        for (const QString& line : QString(ldd.readAll()).split('\n').filter("=>"))
            needed << line.trimmed().section(".so", 0, 0);
        needed.sort();
        QCOMPARE(needed, QStringList({"libOpenCL", "libc", "libm"}));
    }

    void saysWhyAMachineIsOfNoUse_data()
    {
        QTest::addColumn<QString>("host");
        QTest::addColumn<QString>("login");
        QTest::addColumn<QString>("message");
        QTest::newRow("unknown key") << SshServer::hostWithUnknownKey << ""
                                     << "cannot connect to stranger: Host key verification failed";
        QTest::newRow("option") << "-V"
                                << ""
                                << "'-V' is not an ssh destination";
        QTest::newRow("no driver") << SshServer::host << "export OCL_ICD_VENDORS=$TMPDIR"
                                   << "on gpu-box, no OpenCL device";
        QTest::newRow("no cache") << SshServer::host << "export XDG_CACHE_HOME=/dev/null"
                                  << "cannot start the runner on gpu-box: mkdir";
        QTest::newRow("other processor") << SshServer::host
                                         << "cd; printf '#!/bin/sh\\necho Linux vax' >uname; chmod +x uname; "
                                            "export PATH=$HOME:$PATH XDG_CACHE_HOME=$HOME/vax"
                                         << "gpu-box is Linux vax, and this Clyde's runner is for";
    }

    void saysWhyAMachineIsOfNoUse()
    {
        QFETCH(QString, host);
        QFETCH(QString, login);
        QFETCH(QString, message);
        m_server.setLoginScript(login.toStdString());
        Session session;
        Request request = addition();
        request.host = host.toStdString();
        const Report report = runExperiment(session, request);
        QCOMPARE(report.status, Status::Invalid);
        CLYDE_VERIFY_CONTAINS(report.diagnostics.front().message, message.toStdString());
    }
};

CLYDE_TEST(LinkTest)
#include "link_test.moc"
