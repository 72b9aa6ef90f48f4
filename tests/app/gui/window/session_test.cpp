#include "gui/forms/controls.h"
#include "gui/panels/device_dialog.h"
#include "gui/panels/device_picker.h"
#include "support/window/workbench.h"

#include <QLineEdit>
#include <QPushButton>
#include <QScopeGuard>
#include <QSettings>
#include <QSignalSpy>
#include <QTabBar>
#include <QTreeWidget>

using namespace clyde;
using test::Workbench;

class SessionTest : public QObject {
    Q_OBJECT

private slots:
    void init() { Workbench::resetUser(); }

    void startsOnAnExampleThatOnePressRuns()
    {
        Workbench window({});
        const std::string copy = window.editors().current()->path();
        QVERIFY(copy.starts_with(qgetenv("XDG_DATA_HOME").toStdString()));
        QCOMPARE(fileNameOf(copy), "mandelbrot.cl");
        QCOMPARE(window.run(), Status::Ok);

        QVERIFY(writeFile(copy, "// mine\n"));
        window.findChild<QAction*>("mandelbrot")->trigger();
        QCOMPARE(test::valueOf(readFile(copy)), "// mine\n");
    }

    void remembersFilesAndLayout()
    {
        const test::ScratchFolder folder;
        const std::string kernel = test::writeScale(folder);
        {
            Workbench window({kernel, folder.write("gone.h", "")});
            window.findChild<QDockWidget*>("launch")->close();
            QVERIFY(window.close());
        }
        QVERIFY(QFile::remove(folder.path("gone.h").c_str()));
        Workbench window({});
        QCOMPARE(window.editors().current()->path(), kernel);
        QVERIFY(!window.editors().find(folder.path("gone.h")));
        QVERIFY(!window.isInFront("launch"));
        window.findChild<QAction*>("resetLayout")->trigger();
        QTRY_VERIFY(window.isInFront("launch") && window.isInFront("problems"));
    }

    void givesCaptionsAndTabsJustTheRoomThatTheyNeed()
    {
        const test::ScratchFolder folder;
        Workbench window({test::writeScale(folder)});
        window.settle();
        const auto captionOf = [&](const QString& name) {
            const QList<Caption*> all = window.findChildren<Caption*>();
            return *std::ranges::find(all, name, &Caption::accessibleName);
        };
        const Caption* longest = captionOf("gain float");
        QTRY_VERIFY(longest->width() >= longest->fullWidth() && longest->width() < longest->fullWidth() + 10);
        QCOMPARE(captionOf("x float*")->width(), longest->width());
        QCOMPARE(window.findChild<QTabBar*>({}, Qt::FindDirectChildrenOnly)->elideMode(), Qt::ElideNone);
    }

    void fallsBackWhenTheRememberedDeviceIsGone()
    {
        QSettings().setValue("device/id", "a card that was sold");
        QSettings().setValue("device/name", "Old Card");
        const test::ScratchFolder folder;
        Workbench window({test::writeScale(folder)});
        QCOMPARE(window.run(), Status::Ok);
        CLYDE_VERIFY_CONTAINS(window.noticeText("deviceNotice"), "Old Card, the device that you last used, is gone");
        QCOMPARE(window.context().lastRun()->device->type, DeviceType::Cpu);
        QVERIFY(window.findChild<DevicePicker*>()->currentText().startsWith("CPU: "));
    }

    void usesTheSimulatorWithNoDriverAndFindsOneLater()
    {
        const test::ScratchFolder folder;
        const QByteArray vendors = qgetenv("OCL_ICD_VENDORS");
        auto restore = qScopeGuard(
            [&] { vendors.isEmpty() ? qunsetenv("OCL_ICD_VENDORS") : qputenv("OCL_ICD_VENDORS", vendors); });
        qputenv("OCL_ICD_VENDORS", folder.path().c_str());
        Workbench window({test::writeScale(folder)});
        window.settle();
        QCOMPARE(window.run(), Status::Ok);
        CLYDE_VERIFY_CONTAINS(window.noticeText("deviceNotice"), "No OpenCL device was found");
        QVERIFY(window.findChild<DevicePicker*>()->currentText().startsWith("Simulator"));

        folder.write("pocl.icd", test::valueOf(readFile("/etc/OpenCL/vendors/pocl.icd")));
        window.click("device");
        auto* sheet = window.findChild<DeviceDialog*>();
        CLYDE_VERIFY_CONTAINS(window.labelText("driverProblems"), "pocl-opencl-icd");
        QTest::mouseClick(sheet->findChild<QPushButton*>("refreshDevices"), Qt::LeftButton);
        QTRY_COMPARE_WITH_TIMEOUT(window.noticeText("deviceNotice"), "", test::patienceMs);

        const auto* rows = sheet->findChild<QTreeWidget*>();
        QVERIFY(rows->topLevelItemCount() > 1);
        QTest::keyClicks(sheet->findChild<QLineEdit*>(), "LOCAL_MEM_size");
        QCOMPARE(rows->topLevelItemCount(), 1);
        QCOMPARE(rows->topLevelItem(0)->child(0)->text(2), "CL_DEVICE_LOCAL_MEM_SIZE");
        sheet->close();
        QCOMPARE(window.run(), Status::Ok);
    }

    void stopKeepsAWaitingSearchForDevices()
    {
        const test::ScratchFolder folder;
        Workbench window(
            {folder.write("endless.cl", "kernel void k(global volatile int* y) { while (y[0] != -1) {} }")});
        window.startEndlessRun();
        const QSignalSpy answers(&window.devices(), &DeviceSelection::changed);
        window.devices().refresh();
        window.click("stop");
        test::waitUntil([&] { return !window.engines().device.isBusy(); }, "the end of all work");
        QCOMPARE(answers.size(), 1);
    }

    void marksResultsOfAnotherDeviceStale()
    {
        qputenv("POCL_DEVICES", "pthread basic");
        const auto restore = qScopeGuard([] { qunsetenv("POCL_DEVICES"); });
        const test::ScratchFolder folder;
        Workbench window({test::writeScale(folder)});
        QCOMPARE(window.run(), Status::Ok);
        auto* picker = window.findChild<DevicePicker*>();
        QTest::keyClick(picker, picker->currentIndex() == 0 ? Qt::Key_Down : Qt::Key_Up);
        QVERIFY(window.context().isStale());
        QCOMPARE(window.run(), Status::Ok);
        QCOMPARE(window.context().lastRun()->device->id, picker->currentData().toString().toStdString());
        QCOMPARE(QSettings().value("device/id"), picker->currentData());
    }
};

CLYDE_TEST(SessionTest)
#include "session_test.moc"
