#include "gui/editor/marker_layer.h"
#include "gui/panels/defines_dialog.h"
#include "support/window/gestures.h"

#include <QLineEdit>

using namespace clyde;
using namespace clyde::test;

namespace {

void fillInDefines(Workbench& window, const QString& button, const QStringList& values)
{
    clickButton(window, button);
    waitUntil([&window] { return window.findChild<DefinesDialog*>() != nullptr; }, "the form");
    const QList<QLineEdit*> fields = window.findChild<DefinesDialog*>()->findChildren<QLineEdit*>();
    QCOMPARE(fields.size(), values.size());
    for (qsizetype i = 0; i < fields.size(); ++i)
        fields[i]->setText(values[i]);
    QTest::keyClick(fields.front(), Qt::Key_Return);
    waitUntil([&window] { return window.findChild<DefinesDialog*>() == nullptr; }, "the form to close");
    window.activateWindow();
    window.settle();
}

} // namespace

class WindowSourcesTest : public QObject {
    Q_OBJECT

private slots:
    void init() { Workbench::resetUser(); }

    void worksInAHostFile()
    {
        const ScratchFolder folder;
        folder.write("other/keep", "");
        Workbench window(
            {folder.write("solver.py", "seven = 7\nsrc = '''\nkernel void k(global int* y)\n{\n"
                                       "    const int value = 7;\n    y[get_global_id(0)] = value;\n}'''\n")});
        window.settle();
        QCOMPARE(window.run(), Status::Ok);
        QCOMPARE(window.valuesOf("y").front(), 7);
        QVERIFY(!window.context().isStale());
        CodeEditor* editor = window.editors().current()->editor();
        QVERIFY(editor->isCommentOrString(editor->bytes().find("'''")) &&
                !editor->isCommentOrString(editor->bytes().find("value")));

        window.retype("= value", "= valeu");
        QVERIFY(window.context().isStale());
        QCOMPARE(window.run(), Status::BuildFailed);
        QCOMPARE(editor->markers()->onLine(6).size(), 1U);
        QVERIFY(window.editors().applyFix(window.editors().diagnostics().front().fixes.at(0)));
        CLYDE_VERIFY_CONTAINS(editor->bytes(), "] = value;\n}'''\n");

        window.context().editExperiment(window.context().experimentText() + "# mine\n");
        QVERIFY(window.editors().current()->saveAs(folder.path("other/copy.py")));
        QCOMPARE(window.run(), Status::Ok);
        CLYDE_VERIFY_CONTAINS(folder.read("other/copy.clyde.toml"), "[\"copy.py\"]");
    }

    void aHostWithNoKernelLeavesTheExperimentActive()
    {
        const ScratchFolder folder;
        Workbench window({writeScale(folder)});
        window.settle();
        const std::string active = window.context().experimentPath();
        window.editors().openForUser(folder.write("plot.py", "print('the kernel is done')\n"));
        QCOMPARE(window.run(), Status::Ok);
        QCOMPARE(window.context().experimentPath(), active);
    }

    void asksForMissingDefines()
    {
        const ScratchFolder folder;
        Workbench window(
            {folder.write("k.cl", "kernel void k(global DATA* y)\n{\n    y[get_global_id(0)] = VALUE;\n}\n")});
        window.settle();
        QCOMPARE(window.editors().diagnostics().size(), 1U);
        fillInDefines(window, "Fill In Defines", {"int", "1 +"});
        fillInDefines(window, "Change Defines", {"int", "7"});
        QCOMPARE(window.run(), Status::Ok);
        QCOMPARE(window.valuesOf("y").front(), 7);

        // Now the experiment is the user's own.
        window.context().editExperiment(window.context().experimentText() + "# mine\n");
        window.retype("= VALUE", "= VALUE + MORE");
        QCOMPARE(window.run(), Status::BuildFailed);
        fillInDefines(window, "Fill In Defines", {"2"});
        CLYDE_VERIFY_CONTAINS(window.context().experimentText(), "MORE = 2");
        QCOMPARE(window.run(), Status::Ok);
        QCOMPARE(window.valuesOf("y").front(), 9);
    }
};

CLYDE_TEST(WindowSourcesTest)
#include "sources_test.moc"
