#include "engine/engine.h"
#include "gui/editor/editor_area.h"
#include "gui/panels/all_devices_dialog.h"
#include "gui/panels/paste_log_dialog.h"
#include "support/drivers.h"
#include "support/paths.h"
#include "support/test.h"

#include <QPlainTextEdit>
#include <QPushButton>
#include <QTreeWidget>

using namespace clyde;

class ReportDialogTest : public QObject {
    Q_OBJECT

private slots:
    void marksAPastedLogInUnsavedText()
    {
        EditorArea editors;
        Document* document = test::valueOf(editors.open(m_folder.write("pasted.cl", "")));
        document->replaceText("kernel void k(global float* gain)\n{ gian[0] = 1; }\n");
        auto* dialog = new PasteLogDialog({.files = {document->path()}, .unsaved = editors.overlay()}, editors);
        dialog->show();
        QVERIFY(!dialog->markButton()->isEnabled());
        dialog->log()->setPlainText("<program source>:2:3: error: use of undeclared identifier 'gian'\n");
        QTRY_VERIFY_WITH_TIMEOUT(dialog->markButton()->isEnabled(), 120'000);

        QTest::mouseClick(dialog->markButton(), Qt::LeftButton);
        QVERIFY(editors.applyFix(editors.diagnostics().at(0).fixes.at(0)));
        CLYDE_VERIFY_CONTAINS(document->text(), "{ gain[0] = 1; }");
    }

    void showsWhichDeviceRejectsTheProgram()
    {
        qputenv("OCL_ICD_VENDORS", test::driverRegistry({"simulator", "pocl"}).toLocal8Bit());
        Engine engine;
        EditorArea editors;
        const std::string path = m_folder.write(
            "picky.cl", "#ifdef POCL_DEVICE_ADDRESS_BITS\n#error not here\n#endif\nkernel void k() {}\n");
        auto* dialog = new AllDevicesDialog({.files = {path}}, engine, editors);
        dialog->show();
        QTRY_COMPARE_WITH_TIMEOUT(dialog->devices()->topLevelItemCount(), 2, 120'000);
        QCOMPARE(dialog->devices()->topLevelItem(0)->text(1), "accepts");
        QCOMPARE(dialog->devices()->currentItem()->text(2), "picky.cl:2: not here");

        QTest::keyClick(dialog->devices(), Qt::Key_Return);
        QCOMPARE(editors.current()->path(), path);
        QCOMPARE(editors.diagnostics().at(0).location.line, 2);
    }

private:
    test::ScratchFolder m_folder;
};

CLYDE_TEST(ReportDialogTest)
#include "report_dialog_test.moc"
