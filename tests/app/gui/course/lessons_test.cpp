#include "gui/course/course.h"
#include "gui/course/lesson_diagram.h"
#include "gui/course/playback_view.h"
#include "gui/course/tutor.h"
#include "gui/debugger/cell_grid.h"
#include "gui/debugger/debugger.h"
#include "gui/views/data_panel.h"
#include "support/window/gestures.h"

#include <QComboBox>
#include <QMessageBox>
#include <QProgressBar>

using namespace clyde;
using test::Workbench;

namespace {

void writeCopyLesson(const test::ScratchFolder& folder, const std::string& name)
{
    const auto kernel = [](std::string_view body) {
        return fmt::format("kernel void copy(global int* x, global int* y, int n)\n{{\n"
                           "    int i = get_global_id(0);\n    {}\n}}\n",
                           body);
    };
    folder.write(name + "/starter.cl", kernel("y[i] = x[i];"));
    folder.write(name + "/solution.cl", kernel("if (i < n) y[i] = x[i];"));
    folder.write(name + "/lesson.md", "# Copy <b>" + name +
                                          "</b>\n\n<!-- diagram: trace -->\n\nText.\n\n## Task\n\nCopy.\n\n"
                                          "## Hint\n\nGently.\n\n## Hint\n\nBluntly.\n");
    folder.write(name + "/lesson.toml", R"toml(format = 1
sources = ["starter.cl"]
params.n = 6
buffers.x = { type = "int", shape = ["n"], random = [1, 99] }
buffers.y = { type = "int", shape = ["n"] }
steps = [{ kernel = "copy", global = ["round_up(n, 4)"], local = [4] }]
checks = [{ buffer = "y", formula = "x[i]" }]

[goals]
solution = "solution.cl"
cases = [{ n = 9 }]
clean = true
budgets = [{ global_reads = 1 }, { global_sectors = 2, per = "work-group" }]
)toml");
}

} // namespace

/// A window with a lecturer's course of two lessons open.
class Classroom : public Workbench {
public:
    explicit Classroom(const test::ScratchFolder& folder) : Workbench({folder.write("notes.h", "")})
    {
        writeCopyLesson(folder, "1-first");
        writeCopyLesson(folder, "2-second");
        test::command(*this, "open lesson folder");
        test::chooseInDialog(*this, folder.path());
        test::waitUntil([this] { return isInFront("lesson"); }, "the lesson");
    }

    const Tutor& tutor() { return *context().findChild<Tutor*>(); }
    const Debugger& debugger() { return *context().findChild<Debugger*>(); }

    void runAndBeJudged()
    {
        run();
        test::waitUntil([this] { return tutor().phase() == Tutor::Phase::Judged; }, "the verdict");
    }

    /// As a screen reader hears them.
    std::string goals() const
    {
        std::string heard;
        for (const QWidget* row : findChildren<QWidget*>("goal"))
            if (row->isVisible())
                heard += row->accessibleName().toStdString() + '\n';
        return heard;
    }

    void awaitTrace()
    {
        test::waitUntil([this] { return debugger().recording() && !debugger().isBusy(); }, "the trace");
    }
};

class LessonsTest : public QObject {
    Q_OBJECT

private slots:
    void init() { Workbench::resetUser(); }

    void takesTheFirstBundledLessonFromTheWelcomePage()
    {
        const test::ScratchFolder folder;
        Workbench window({folder.write("notes.h", "")});
        QVERIFY(!window.isInFront("lesson"));
        window.press(Qt::Key_F1);
        test::clickButton(window, "Start the Course");
        QTRY_VERIFY(window.isInFront("lesson"));
        window.settle();
        QVERIFY(!window.context().newestAttempt());
        CLYDE_VERIFY_CONTAINS(window.labelText("diagramTitle"), "16 work-items");

        const std::string kernel = window.editors().current()->path();
        window.retype("// TODO", "int i = get_global_id(0); y[i] = x[i] * x[i]; //");
        test::clickButton(*window.findChild<QDockWidget*>("lesson"), "Run (F5)");
        test::waitUntil([&] { return window.findChild<QWidget*>("goOn")->isVisible(); }, "the pass");
        QTest::mouseClick(window.findChild<QWidget*>("goOn"), Qt::LeftButton);
        QTRY_COMPARE(window.findChild<QComboBox*>("lessonChoice")->currentIndex(), 1);
        QCOMPARE(window.findChild<QProgressBar*>("courseProgress")->value(), 1);
        QVERIFY(!window.editors().find(kernel));
        CLYDE_VERIFY_CONTAINS(test::valueOf(readFile(kernel)), "x[i] * x[i]");

        window.clickTab("notes.h");
        window.editors().newKernel();
        QTRY_VERIFY(!window.isInFront("lesson"));
        window.press(Qt::Key_F1);
        test::clickButton(window, "Continue the Course");
        QTRY_VERIFY(window.isInFront("lesson"));
        QCOMPARE(window.findChild<QComboBox*>("lessonChoice")->currentIndex(), 1);
    }

    void leadsFromEachFailedGoalToItsCause()
    {
        const test::ScratchFolder folder;
        Classroom window(folder);
        CLYDE_VERIFY_CONTAINS(window.goals(), "Not tried: Builds");
        window.settle();
        const CellGrid::Contents& launch = window.widgetIn<CellGrid>("lesson")->contents();
        QCOMPARE(launch.grid.count, 8U);
        QVERIFY(!launch.isMarked(5) && launch.isMarked(6));
        QCOMPARE(launch.describe(5), "global id 5, group 1, local id 1");

        window.runAndBeJudged();
        CLYDE_VERIFY_CONTAINS(window.goals(), "Fails: Check finds no faults");
        window.press(QKeySequence("Ctrl+Shift+G"));
        test::waitUntil([&] { return window.context().newestAnswer()->check.faults > 0; }, "the faults");

        window.retype("y[i] = x[i];", "if (i < n) y[i] = i < 6 ? x[i] : 0;");
        QCOMPARE(window.tutor().phase(), Tutor::Phase::Stale);
        QVERIFY(!test::findButton(window, "Show the Fault"));
        window.runAndBeJudged();
        CLYDE_VERIFY_CONTAINS(window.goals(), "Fails: Right values with n = 9");
        QVERIFY(window.findChild<QWidget*>("goalDisagreement")->isVisible());
        test::clickButton(window, "Show the Mismatch");
        const auto* data = window.findChild<DataPanel*>();
        test::waitUntil([&] { return data->currentView() == DataPanel::View::Diff; }, "the mismatch");
        QCOMPARE(data->currentBuffer(), "y");
        QCOMPARE(window.valuesOf("y").size(), 9U);
        test::clickButton(window, "Trace It");
        window.awaitTrace();
        QCOMPARE(window.debugger().pickedItem()[0], 6U);
        window.press(QKeySequence("Ctrl+Shift+T"));

        window.retype("i < 6 ? x[i] : 0", "i == 2 ? (x[i] + x[i]) / 2 : x[i]");
        window.runAndBeJudged();
        test::clickButton(window, "Trace the Work-item");
        window.awaitTrace();
        QCOMPARE(window.debugger().pickedItem()[0], 2U);
        QVERIFY(window.isInFront("traceItems") && !window.findChild<QWidget*>("goalDisagreement")->isVisible());
        QCOMPARE(window.findChild<QProgressBar*>("courseProgress")->value(), 0);
    }

    void showsMemoryForASectorBudgetAndSavesOnLeaving()
    {
        const test::ScratchFolder folder;
        Classroom window(folder);
        window.retype("y[i] = x[i];", "if (i < n) { y[n - 1 - i] = x[n - 1 - i]; }");
        window.runAndBeJudged();
        CLYDE_VERIFY_CONTAINS(window.goals(), "Fails: At most 2 memory sectors");
        test::clickButton(window, "Trace the Work-item");
        window.awaitTrace();
        QVERIFY(window.isInFront("traceMemory"));
        QTRY_VERIFY(window.debugger().frameState());

        const Document* kernel = window.editors().current();
        window.editors().newKernel();
        QTRY_VERIFY(!window.isInFront("lesson"));
        CLYDE_VERIFY_CONTAINS(test::valueOf(readFile(kernel->path())), "n - 1 - i");
    }

    void drawsWhatEachWorkItemReadAndWrote()
    {
        const test::ScratchFolder folder;
        Classroom window(folder);
        window.retype("y[i] = x[i];", "local int t[4]; t[i % 4] = x[i % n]; barrier(CLK_LOCAL_MEM_FENCE); "
                                      "if (i < n) y[i] = t[3 - i % 4];");
        window.run();
        test::waitUntil([&] { return window.widgetIn<PlaybackView>("lesson") != nullptr; }, "the diagram");
        QCOMPARE(window.labelText("diagramCaption"), "Work-item 0 reads x[0] and writes t[0].");
        test::clickButton(*window.findChild<LessonDiagram*>(), "After the next barrier");
        auto* view = window.widgetIn<PlaybackView>("lesson");
        QTest::keyClick(view, Qt::Key_Right);
        QCOMPARE(window.labelText("diagramCaption"), "Work-item 1 reads t[2] and writes y[1].");
        QTest::keyClick(view, Qt::Key_Return);
        window.awaitTrace();
        QCOMPARE(window.debugger().pickedItem()[0], 1U);
    }

    void playsTheMatrixProductTileByTile()
    {
        const test::ScratchFolder folder;
        Workbench window({folder.write("notes.h", "")});
        const std::string lesson = bundledCourseFolder() + "/12-matrix-product";
        const StudentWork work(test::valueOf(readLesson(lesson)));
        QVERIFY(work.start());
        QVERIFY(writeFile(work.kernelPath(), test::valueOf(readFile(lesson + "/solution.cl"))));
        window.context().findChild<Course*>()->openLesson(lesson);
        test::waitUntil([&] { return window.isInFront("lesson"); }, "the lesson");
        window.run();
        test::waitUntil([&] { return window.widgetIn<PlaybackView>("lesson") != nullptr; }, "the diagram");
        QCOMPARE(window.labelText("diagramCaption"),
                 "Work-item (0, 0) reads a[0, 0], b[0, 0] and writes ta[0, 0], tb[0, 0].");
        auto* view = window.widgetIn<PlaybackView>("lesson");
        QCOMPARE(view->rectOf({0, 16}).topLeft(), view->rectOf({0, 0}).bottomLeft());

        test::clickButton(*window.findChild<LessonDiagram*>(), "Play or pause");
        test::waitUntil([&] { return window.labelText("diagramTitle") == "Group (0, 0), after barrier 2"; }, "a tile");
        test::clickButton(*window.findChild<LessonDiagram*>(), "Play or pause");
        CLYDE_VERIFY_CONTAINS(window.labelText("diagramCaption"), "reads a[0, 8], b[8, 0]");
        test::clickButton(*window.findChild<LessonDiagram*>(), "After the next barrier");
        QTest::mouseClick(view, Qt::RightButton, {}, view->rectOf({1, 3}).center().toPoint());
        CLYDE_VERIFY_CONTAINS(window.labelText("diagramCaption"), "is read by 8 work-items.");
    }

    void aLessonBorrowsTheSimulator()
    {
        const test::ScratchFolder folder;
        Workbench window({folder.write("notes.h", "")});
        QTRY_VERIFY(window.devices().isKnown());
        const std::string usual = window.devices().currentId();
        Course& course = *window.context().findChild<Course*>();
        course.openLesson(bundledCourseFolder() + "/16-sub-groups");
        QTRY_COMPARE(window.devices().currentId(), "simulator");
        course.openNeighbour(1);
        QTRY_COMPARE(window.devices().currentId(), usual);
    }

    void keepsHintsAndWorkAndAsksBeforeAReset()
    {
        const test::ScratchFolder folder;
        Classroom window(folder);
        const auto hints = [&] { return window.findChildren<QWidget*>("hint").size(); };
        const auto* choice = window.findChild<QComboBox*>("lessonChoice");
        QCOMPARE(choice->currentText(), "1. Copy <b>1-first</b>");
        QCOMPARE(hints(), 0);
        test::clickButton(window, "Hint 1 of 2");
        QCOMPARE(hints(), 1);
        window.retype("x[i];", "42;");

        window.press(QKeySequence("Alt+PgDown"));
        QTRY_COMPARE(choice->currentIndex(), 1);
        QCOMPARE(hints(), 0);
        window.press(QKeySequence("Alt+PgUp"));
        QTRY_COMPARE(choice->currentIndex(), 0);
        QCOMPARE(hints(), 1);
        for (int presses = 0; presses < 3; ++presses)
            window.press(QKeySequence("Ctrl+Shift+H"));
        QCOMPARE(hints(), 2);

        const Document* kernel = window.editors().current();
        window.retype("42;", "43;");
        test::clickButton(window, "Reset Lesson");
        QTest::keyClick(window.findChild<QMessageBox*>(), Qt::Key_Return);
        QTRY_VERIFY(!window.findChild<QMessageBox*>());
        CLYDE_VERIFY_CONTAINS(kernel->text(), "43;");
        test::clickButton(window, "Reset Lesson");
        test::clickButton(*window.findChild<QMessageBox*>(), "&Reset");
        QTRY_COMPARE(kernel->text(), folder.read("1-first/starter.cl"));
        QCOMPARE(hints(), 0);
        const std::string kept = window.editors().notice()->text().section(" is in ", 1).toStdString();
        CLYDE_VERIFY_CONTAINS(test::valueOf(readFile(kept + "/first.cl")), "43;");
    }

    void saysWhenAFolderHasNoLesson()
    {
        const test::ScratchFolder folder;
        Workbench window({folder.write("notes.h", "")});
        test::command(window, "open lesson folder");
        test::chooseInDialog(window, folder.path());
        QTRY_VERIFY(window.editors().notice()->text().contains("there is no lesson"));
        QVERIFY(!window.isInFront("lesson"));
    }
};

CLYDE_TEST(LessonsTest)
#include "lessons_test.moc"
