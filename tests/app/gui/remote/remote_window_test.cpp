#include "gui/panels/device_hosts_dialog.h"
#include "gui/panels/device_picker.h"
#include "gui/views/data_panel.h"
#include "gui/views/fetch_page.h"
#include "support/drivers.h"
#include "support/ssh_server.h"
#include "support/window/workbench.h"

#include <QLineEdit>
#include <QPushButton>

#include <csignal>

using namespace clyde;
using namespace clyde::test;

class RemoteWindowTest : public QObject {
    Q_OBJECT

    static DeviceHostsDialog* openDialog(Workbench& window)
    {
        window.settle();
        auto* picker = window.findChild<DevicePicker*>();
        QTest::keyClick(picker, Qt::Key_End);
        return window.findChild<DeviceHostsDialog*>();
    }

    static void enter(DeviceHostsDialog* dialog, const QString& host)
    {
        auto* field = dialog->findChild<QLineEdit*>();
        field->selectAll();
        QTest::keyClicks(field, host);
        QTest::keyClick(field, Qt::Key_Return);
    }

    static void addMachine(Workbench& window)
    {
        const QPointer dialog = openDialog(window);
        enter(dialog, SshServer::host);
        waitUntil([&dialog] { return !dialog || !dialog->isVisible(); }, "the connection");
    }

    static const Bytes& outputOf(Workbench& window, std::size_t buffer)
    {
        return window.context().lastRun()->run->buffers.at(buffer).after->stored;
    }

    ScratchFolder m_folder;
    SshServer m_server;
    std::string m_kernel;

private slots:
    void initTestCase()
    {
        qputenv("OCL_ICD_VENDORS", driverRegistry({"pocl"}).toUtf8());
        m_folder.write("two.clyde.toml", R"(format = 1
            sources = ["two.cl"]
            buffers.a = { type = "int", shape = [262144] }
            buffers.b = { type = "int", shape = [262144] }
            steps = [{ kernel = "two", global = [262144], local = [64] }])");
        m_kernel = m_folder.write(
            "two.cl",
            "kernel void two(global int* a, global int* b) { int i = get_global_id(0); a[i] = -i; b[i] = 7 * i; }");
    }

    void init()
    {
        Workbench::resetUser();
        m_server.setLoginScript("");
    }

    void cleanup() { QTRY_VERIFY_WITH_TIMEOUT(m_server.isClean(), test::patienceMs); }

    void fetchesOnlyWhatIsLookedAtAndSurvivesADroppedLink()
    {
        Workbench window({m_kernel});
        addMachine(window);
        QVERIFY(window.findChild<DevicePicker*>()->currentText().startsWith("CPU on gpu-box: "));
        QCOMPARE(window.run(), Status::Ok);
        QTRY_COMPARE_WITH_TIMEOUT(window.shownOutput("b", 3), "21", test::patienceMs);
        QVERIFY(!outputOf(window, 1).isHere());

        auto* data = window.findChild<DataPanel*>();
        const auto* page = data->findChild<FetchPage*>();
        data->showView(DataPanel::View::Histogram);
        QVERIFY(page->isVisible());
        QTRY_VERIFY_WITH_TIMEOUT(!page->isVisible(), test::patienceMs);
        QVERIFY(outputOf(window, 1).isHere() && !outputOf(window, 0).isHere());

        kill(m_server.client(), SIGKILL);
        data->showBuffer("a");
        QTRY_COMPARE_WITH_TIMEOUT(page->title(), "Cannot show a", test::patienceMs);
        CLYDE_VERIFY_CONTAINS(page->hint().toStdString(), "the link to gpu-box was lost");
        data->save(m_folder.path("a.npy").c_str(), true);
        QTRY_VERIFY_WITH_TIMEOUT(!data->isBusy(), test::patienceMs);
        QVERIFY(!QFileInfo::exists(m_folder.path("a.npy").c_str()));

        QCOMPARE(window.run(), Status::Ok);
        QTRY_VERIFY_WITH_TIMEOUT(!page->isVisible(), test::patienceMs);
        QCOMPARE(window.valuesOf("a").back(), -262143.0);
    }

    void remembersTheMachineAndFallsBackWhileItIsAway()
    {
        {
            Workbench window({m_kernel});
            addMachine(window);
        }
        m_server.setLoginScript("echo down for repairs >&2; exit 1");
        Workbench window({m_kernel});
        QTRY_VERIFY_WITH_TIMEOUT(!window.noticeText("deviceNotice").empty(), test::patienceMs);
        CLYDE_VERIFY_CONTAINS(window.noticeText("deviceNotice"), "down for repairs");
        auto* picker = window.findChild<DevicePicker*>();
        QVERIFY(picker->currentText().startsWith("CPU: "));

        m_server.setLoginScript("");
        emit picker->activated(picker->findText("Connect to gpu-box"));
        QTRY_VERIFY_WITH_TIMEOUT(picker->currentText().startsWith("CPU on gpu-box: "), test::patienceMs);

        QTest::mouseClick(openDialog(window)->findChild<QPushButton*>("removeHost"), Qt::LeftButton);
        QVERIFY(picker->currentText().startsWith("CPU: "));
        QTRY_VERIFY_WITH_TIMEOUT(m_server.isClean(), test::patienceMs);
    }

    void keepsTheDialogOpenToSayWhatFailed()
    {
        Workbench window({m_kernel});
        DeviceHostsDialog* dialog = openDialog(window);
        for (const auto& attempt : {std::pair("-V", "not an ssh destination"),
                                    std::pair(SshServer::hostWithUnknownKey, "Host key verification failed")}) {
            enter(dialog, attempt.first);
            QTRY_VERIFY_WITH_TIMEOUT(window.labelText("hostStatus").starts_with("Not added"), test::patienceMs);
            CLYDE_VERIFY_CONTAINS(window.labelText("hostStatus"), attempt.second);
        }
        QVERIFY(dialog->isVisible() && DeviceSelection::hosts().isEmpty());
    }
};

CLYDE_TEST(RemoteWindowTest)
#include "remote_window_test.moc"
