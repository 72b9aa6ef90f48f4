#include "gui/host_code/capture_dialog.h"
#include "gui/host_code/export_dialog.h"
#include "support/drivers.h"
#include "support/window/gestures.h"

#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTabBar>
#include <QTreeWidget>

using namespace clyde;

namespace {

void fill(QWidget& dialog, const QString& name, const std::string& text)
{
    for (QLineEdit* field : dialog.findChildren<QLineEdit*>())
        if (field->accessibleName() == name)
            return field->setText(QString::fromStdString(text));
    qFatal("no field is named %s", qPrintable(name));
}

void awaitNotice(QWidget& dialog, const char* part)
{
    test::waitUntil([&] { return dialog.findChild<NoticeBar*>()->text().contains(part); }, part);
}

} // namespace

class HostCodeTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { qputenv("OCL_ICD_VENDORS", test::driverRegistry({"pocl"}).toUtf8()); }
    void init() { test::Workbench::resetUser(); }

    void paneFollowsEdits()
    {
        const test::ScratchFolder folder;
        test::writeScale(folder);
        test::Workbench window({folder.path("scale.clyde.toml")});
        window.settle();
        QVERIFY(window.findChild<QDockWidget*>("hostCode")->findChildren<CodeEditor*>().isEmpty());
        window.findChild<QAction*>("showHostCode")->trigger();
        const auto awaitCode = [&](const char* part) {
            test::waitUntil(
                [&] {
                    const auto* code = window.widgetIn<CodeEditor>("hostCode");
                    return code && code->bytes().find(part) != std::string::npos;
                },
                part);
        };
        awaitCode("gain = 2.0;");
        window.retype("gain = 2.0", "gain = 35");
        awaitCode("gain = 35;");
        window.widgetIn<QTabBar>("hostCode")->setCurrentIndex(1);
        awaitCode("cl.enqueue_nd_range_kernel");

        window.retype("gain = 35", "gain = x");
        test::waitUntil([&] { return window.labelText("hostCodeNotice").starts_with("Stale"); }, "a notice");
        awaitCode("gain = 35\n");
    }

    void exportsUnsavedTextAndGuardsEdits()
    {
        const test::ScratchFolder folder;
        test::Workbench window({test::writeScale(folder)});
        window.settle();
        window.retype("kernel", "/* unsaved */ kernel");
        window.findChild<QAction*>("exportHostProgram")->trigger();
        ExportDialog& dialog = *window.findChild<ExportDialog*>();
        test::clickButton(dialog, "&Export");
        awaitNotice(dialog, "Exported.");
        CLYDE_VERIFY_CONTAINS(folder.read("scale-cpp/kernels/scale.cl"), "unsaved");

        folder.write("scale-cpp/main.cpp", "my work");
        test::clickButton(dialog, "&Export");
        awaitNotice(dialog, "would be lost");
        QCOMPARE(folder.read("scale-cpp/main.cpp"), "my work");
        test::clickButton(dialog, "Overwrite");
        awaitNotice(dialog, "Exported.");
        CLYDE_VERIFY_CONTAINS(folder.read("scale-cpp/main.cpp"), "enqueueNDRangeKernel");
    }

    void stopsAProgramAndOpensWhatItCaptured()
    {
        const test::ScratchFolder folder;
        test::Workbench window({test::writeScale(folder)});
        window.findChild<QAction*>("capture")->trigger();
        CaptureDialog& dialog = *window.findChild<CaptureDialog*>();
        fill(dialog, "Folder for the experiments", folder.path("out"));
        fill(dialog, "Command", "./absent");
        test::clickButton(dialog, "&Start");
        awaitNotice(dialog, "cannot start");

        fill(dialog, "Command", '"' + test::buildPath("tests/clyde_test_host") + "\" endless");
        test::clickButton(dialog, "&Start");
        test::waitUntil([&] { return dialog.findChild<QPlainTextEdit*>()->toPlainText().startsWith("sum"); }, "output");
        test::clickButton(dialog, "&Stop");
        awaitNotice(dialog, "Captured 1 of 1 launch");
        awaitNotice(dialog, "The program was stopped.");
        QCOMPARE(dialog.findChild<QTreeWidget*>()->topLevelItem(0)->text(2), "Verified");

        test::clickButton(dialog, "&Open Experiment");
        window.activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&window));
        QCOMPARE(window.run(), Status::Ok);
        QCOMPARE(window.valuesOf("in").at(9), 10);
    }
};

CLYDE_TEST(HostCodeTest)
#include "host_code_test.moc"
