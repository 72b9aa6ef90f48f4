#include "gui/grading/grade_dialog.h"
#include "gui/theme/empty_state.h"
#include "support/window/workbench.h"

#include <QAction>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSpinBox>
#include <QTreeWidget>

using namespace clyde;

class GradingTest : public QObject {
    Q_OBJECT

private slots:
    void gradesAFolderAgainstTheOpenExperiment()
    {
        const test::ScratchFolder folder;
        const std::string kernel =
            test::writeScale(folder, "[[checks]]\nbuffer = 'y'\nformula = 'gain * x[i]'\n[goals]\nclean = true\n");
        folder.write("class/ann.cl", folder.read("scale.cl"));
        const std::string wrong =
            folder.write("class/bob.cl", "kernel void scale(global const float* x, global float* y, float gain) {}");
        test::Workbench::resetUser();
        test::Workbench window({kernel});
        window.settle();

        window.findChild<QAction*>("gradeSubmissions")->trigger();
        auto* dialog = window.findChild<GradeDialog*>();
        auto* field = dialog->findChild<QLineEdit*>("gradeFolder");
        QTest::keyClicks(field, QString::fromStdString(folder.path("class")));
        QTest::keyClick(field, Qt::Key_Return);
        test::waitUntil([&] { return window.labelText("gradeStatus") == "1 of 2 submissions passes"; }, "the marks");

        auto* table = dialog->findChild<QTreeWidget*>();
        QTest::keyClick(table, Qt::Key_Down);
        CLYDE_VERIFY_CONTAINS(dialog->findChild<QPlainTextEdit*>()->toPlainText().toStdString(), "'y' still holds");
        dialog->save(QString::fromStdString(folder.path("marks.xml")));
        QTRY_VERIFY(window.labelText("gradeStatus").ends_with("Saved as marks.xml"));
        CLYDE_VERIFY_CONTAINS(folder.read("marks.xml"), "failures=\"1\"");
        emit table->itemDoubleClicked(table->currentItem(), 0);
        QCOMPARE(window.findChild<EditorArea*>()->current()->path(), wrong);

        field->setFocus();
        field->setText(folder.path("absent").c_str());
        QTest::keyClick(field, Qt::Key_Return);
        QTRY_VERIFY(dialog->findChild<EmptyState*>()->hint().startsWith("There is no folder"));
    }

    void stopEndsAnEndlessSubmission()
    {
        const test::ScratchFolder folder;
        test::writeScale(folder, "[[checks]]\nbuffer = 'y'\nformula = 'gain * x[i]'\n[goals]\nclean = true\n");
        folder.write("class/a.cl", folder.read("scale.cl"));
        folder.write(
            "class/b.cl",
            "kernel void scale(global const float* x, volatile global float* y, float gain) { while (y[0] == 0) {} }");
        GradeDialog dialog([] { return Request(); }, nullptr);
        dialog.suggestExercise(folder.path("scale.clyde.toml"));
        dialog.findChild<QLineEdit*>("gradeFolder")->setText(QString::fromStdString(folder.path("class")));
        dialog.findChild<QSpinBox*>()->setValue(test::patienceMs / 1000);
        const auto* status = dialog.findChild<QLabel*>("gradeStatus");
        dialog.findChild<QPushButton*>("grade")->click();
        test::waitUntil([&] { return status->text() == "Graded 1 of 2"; }, "the first mark");
        dialog.findChild<QPushButton*>("grade")->click();
        test::waitUntil([&] { return status->text().contains("stopped with 1 to go"); }, "the stop");
    }
};

CLYDE_TEST(GradingTest)
#include "grading_test.moc"
