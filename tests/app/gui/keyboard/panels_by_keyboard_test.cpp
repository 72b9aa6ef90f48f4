#include "base/text.h"
#include "gui/course/tutor.h"
#include "gui/debugger/debugger.h"
#include "gui/views/data_panel.h"
#include "support/window/gestures.h"

#include <QAccessible>
#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QFileInfo>
#include <QTableView>

using namespace clyde;
using namespace clyde::test;

namespace {

/// As a screen reader says it. Of a combo box, Qt would give the present choice.
QString spokenNameOf(QWidget* widget)
{
    if (qobject_cast<QComboBox*>(widget))
        return widget->accessibleName();
    return widget->accessibleName().isEmpty() ? QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name)
                                              : widget->accessibleName();
}

void hit(const char* keys)
{
    const QKeyCombination key = QKeySequence(keys)[0];
    QTest::keyClick(QApplication::focusWidget(), key.key(), key.keyboardModifiers());
    QCoreApplication::processEvents();
}

QString focused()
{
    return spokenNameOf(QApplication::focusWidget());
}

/// Presses Tab until the keyboard is on `name`, and gives the names on the way. Each stop must have one.
QStringList tabTo(const QString& name, const char* keys = "Tab")
{
    QStringList passed;
    while (!focused().startsWith(name)) {
        const QWidget* before = QApplication::focusWidget();
        passed << focused();
        if (passed.back().isEmpty())
            qFatal("a %s has no name, after: %s", before->metaObject()->className(), qPrintable(passed.join(", ")));
        hit(keys);
        if (QApplication::focusWidget() == before || passed.size() > 30)
            qFatal("Tab does not reach '%s': %s", qPrintable(name), qPrintable(passed.join(", ")));
    }
    return passed;
}

void awaitIdle(Workbench& window)
{
    waitUntil([&] { return !window.context().isWorking(); }, "the work's end");
}

void awaitDialog()
{
    waitUntil([] { return qobject_cast<QDialog*>(QApplication::activeWindow()) != nullptr; }, "the dialog");
}

} // namespace

class PanelsByKeyboardTest : public QObject {
    Q_OBJECT

private slots:
    void init() { Workbench::resetUser(); }

    void goesThroughEachDataViewAndAsksAboutACornerPixel()
    {
        const ScratchFolder folder;
        folder.write("k.clyde.toml", "sources = ['k.cl']\nbuffers.y = { type = 'int2', shape = [4, 4] }\n"
                                     "steps = [{ kernel = 'k', global = [16] }]\n");
        Workbench window({folder.write("k.cl", "kernel void k(global int2* y)\n{\n"
                                               "    y[get_global_id(0)] = get_global_id(0) + 1;\n}\n")});
        QCOMPARE(window.run(), Status::Ok);
        const auto* data = window.findChild<DataPanel*>();
        command(window, "panels data");
        tabTo("View");
        hit("Left");
        hit("Left");
        for (const char* body : {"Elements", "Chart", "Picture", "Chart", "Chart", "Picture", "Fields and"}) {
            tabTo(body);
            tabTo("View", "Shift+Tab");
            hit("Right");
        }
        for (int presses = 0; presses < 4; ++presses)
            hit("Left");
        tabTo("Picture");
        QTRY_VERIFY(!data->isBusy());
        for (const char* key : {"Up", "Up", "Up", "Left", "Left", "Left"})
            hit(key);
        QCOMPARE(window.labelText("bufferMessage"), "y[0, 0] = (1, 1)");
        hit("F4");
        awaitIdle(window);
        CLYDE_VERIFY_CONTAINS(window.labelText("originAnswer"), "y[0, 0]");
        QVERIFY(!window.findChild<QWidget*>("originReads")->isVisible());
        QVERIFY(window.findChild<QWidget*>("originEnd")->isVisible());
        CLYDE_VERIFY_CONTAINS(window.labelText("originEnd"), "no read of memory fed it");
    }

    void checksTracesAndPicksAWorkItem()
    {
        const ScratchFolder folder;
        Workbench window({writeScale(folder)});
        window.settle();
        window.press(Qt::Key_F7);
        awaitIdle(window);
        CLYDE_VERIFY_CONTAINS(window.noticeText("runBanner"), "No fault");
        window.press(Qt::CTRL | Qt::Key_T);
        const Debugger& debugger = *window.context().findChild<Debugger*>();
        waitUntil([&] { return debugger.frameState() != nullptr; }, "the trace");
        window.press(Qt::Key_F10);
        QCOMPARE(debugger.cursor().stop, 1U);

        command(window, "panels work-items");
        tabTo("Map of the NDRange");
        hit("End");
        hit("Return");
        QCOMPARE(debugger.pickedItem()[0], 3U);
        tabTo("Work-group");

        command(window, "panels memory");
        tabTo("Work-items against addresses");
        const QWidget* map = QApplication::focusWidget();
        QTRY_COMPARE(map->accessibleDescription(), "Accesses: 8");
        for (const char* key : {"Up", "Up", "Right"})
            hit(key);
        QCOMPARE(map->accessibleDescription(), "Line 4: work-item 2 writes y[2] = 6");
        hit("Return");
        QCOMPARE(debugger.pickedItem()[0], 2U);

        command(window, "panels variables");
        QTRY_VERIFY(debugger.frameState()->cursor() == debugger.cursor());
        QCOMPARE(focused(), "Variables");
        hit("Home");
        hit("Return");
        QTRY_VERIFY_WITH_TIMEOUT(!debugger.chain().empty(), patienceMs);
        CLYDE_VERIFY_CONTAINS(window.labelText("originAnswer"), "x[2] = 3 is as declared");
    }

    void benchesPinsTunesAndApplies()
    {
        const ScratchFolder folder;
        const std::string kernel =
            writeScale(folder, "[[checks]]\nbuffer = 'y'\nformula = 'gain * x[i]'\n[tune.values]\ngain = [5, 7]\n");
        folder.write("scale.clyde.toml",
                     replaceAll(folder.read("scale.clyde.toml"), "[buffers.y]", "[buffers.y]\ncompare = false"));
        Workbench window({kernel});
        window.settle();
        window.press(Qt::CTRL | Qt::Key_M);
        awaitIdle(window);
        command(window, "panels bench");
        QVERIFY(tabTo("Chart").contains("Timed entries"));
        window.press(Qt::CTRL | Qt::ALT | Qt::Key_H);
        QTRY_COMPARE(focused(), "Earlier runs");
        tabTo("Pin");
        hit("Space");
        QTRY_COMPARE(focused(), "Unpin");
        tabTo("Changes to the source");

        window.press(Qt::CTRL | Qt::Key_U);
        awaitIdle(window);
        command(window, "panels tune");
        tabTo("Configurations");
        const QAbstractItemModel* trials = window.findChild<QTableView*>("tuneTable")->model();
        QTRY_COMPARE(trials->rowCount(), 2);
        hit("Down");
        const std::string slower = trials->index(1, 0).data().toString().toStdString();
        tabTo("Apply Selected", "Shift+Tab");
        hit("Space");
        CLYDE_VERIFY_CONTAINS(window.context().experimentText(), "gain = " + slower + " # chosen");
    }

    void takesALesson()
    {
        const ScratchFolder folder;
        Workbench window({folder.write("notes.h", "")});
        command(window, "take the course");
        QTRY_VERIFY(window.isInFront("lesson"));
        window.settle();
        const Tutor& tutor = *window.context().findChild<Tutor*>();
        QCOMPARE(window.run(), Status::CheckFailed);
        waitUntil([&] { return tutor.phase() == Tutor::Phase::Judged; }, "the verdict");
        // The goals say it, once.
        QVERIFY(window.noticeText("runBanner").empty() && !window.isInFront("problems"));

        command(window, "panels lesson");
        QCOMPARE(tabTo("Why").join(", "), "Lesson, Next Lesson, Reset Lesson…, Lesson text, Diagram of the launch, "
                                          "Goals, Show the Mismatch, Trace It");
        hit("Space");
        QCOMPARE(focused(), "Show the Mismatch");
        window.retype("// TODO", "int i = get_global_id(0); y[i] = x[i] * x[i]; //");
        command(window, "panels lesson");
        tabTo("Run (F5)");
        hit("Space");
        waitUntil([&] { return tutor.hasPassed(); }, "the pass");
        QCOMPARE(focused(), "Next Lesson");
    }

    void exportsAndGrades()
    {
        const ScratchFolder folder;
        Workbench window({writeScale(folder, "[[checks]]\nbuffer = 'y'\nformula = 'gain * x[i]'\n")});
        const std::string submission = folder.write("class/a.cl", folder.read("scale.cl"));
        window.settle();
        command(window, "export host");
        awaitDialog();
        QVERIFY(!tabTo("Export").contains("Close"));
        hit("Space");
        QCOMPARE(focused(), "Export");
        waitUntil([] { return findButton(*QApplication::activeWindow(), "Copy Command") != nullptr; }, "the export");
        QVERIFY(QFileInfo::exists(folder.path("scale-cpp/main.cpp").c_str()));
        tabTo("Copy Command", "Shift+Tab");
        tabTo("Close");
        hit("Space");
        QTRY_VERIFY(!QApplication::activeModalWidget());

        command(window, "grade submissions");
        awaitDialog();
        QCOMPARE(focused(), "Submissions");
        QTest::keyClicks(QApplication::focusWidget(), folder.path("class").c_str());
        hit("Return");
        waitUntil([] { return focused() == "Marks"; }, "the marks");
        QVERIFY(!tabTo("Save Marks").contains("Close"));
        tabTo("Marks", "Shift+Tab");
        hit("Return");
        QCOMPARE(window.editors().current()->path(), submission);
        QCOMPARE(window.labelText("gradeStatus"), "1 of 1 submission passes");
    }
};

CLYDE_TEST(PanelsByKeyboardTest)
#include "panels_by_keyboard_test.moc"
