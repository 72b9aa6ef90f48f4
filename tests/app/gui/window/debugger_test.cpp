#include "gui/debugger/access_map.h"
#include "gui/debugger/cell_grid.h"
#include "gui/debugger/debugger.h"
#include "gui/debugger/step_bar.h"
#include "gui/debugger/trace_layer.h"
#include "gui/views/data_panel.h"
#include "gui/views/image_canvas.h"
#include "support/window/workbench.h"

#include <QApplication>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QMenu>
#include <QPushButton>
#include <QSlider>
#include <QTableView>
#include <QToolButton>
#include <QTreeWidget>

using namespace clyde;
using namespace clyde::test;

namespace {

/// Line 5 spoils one pixel, which the second kernel then moves to another place through local memory.
constexpr auto spoiltKernels = R"(kernel void shade(global const float* in, global float* lit)
{
    size_t i = get_global_id(1) * 32 + get_global_id(0);
    if (i == 3 * 32 + 20)
        lit[i] = -in[i];
    else
        lit[i] = 2 * in[i];
}

kernel void flip(global const float* lit, global float* out)
{
    local float tile[16][16];
    size_t x = get_local_id(0), y = get_local_id(1);
    size_t left = get_group_id(0) * 16, top = get_group_id(1) * 16;
    tile[y][x] = lit[(top + y) * 32 + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[(left + y) * 32 + top + x] = tile[x][y];
}
)";

constexpr auto spoiltExperiment = R"toml(buffers.in = { type = "float", shape = [32, 32], formula = "i" }
buffers.lit = { type = "float", shape = [32, 32] }
buffers.out = { type = "float", shape = [32, 32] }
steps = [{ kernel = "shade", global = [32, 32], local = [16, 16] },
         { kernel = "flip", global = [32, 32], local = [16, 16] }]
checks = [{ buffer = "out", formula = "2 * (i % 32 * 32 + i / 32)" }]
)toml";

constexpr auto loopKernel = R"(typedef struct { int count; float2 at; } Tally;
int square(int n)
{
    int result = n * n;
    return result;
}
kernel void sums(global int* total)
{
    int me = get_global_id(0);
    Tally tally = {0, (float2)(1, 2)};
    for (int k = 1; k <= 3; ++k) {
        tally.count += square(me + k);
    }
    if (me % 4 == 0)
        tally.count = -tally.count;
    total[me] += tally.count;
}
)";

constexpr auto loopExperiment = R"(buffers.total = { type = "int", shape = [16] }
steps = [{ kernel = "sums", global = [16], local = [8], repeat = 3 }]
)";

} // namespace

class DebuggerTest : public QObject {
    Q_OBJECT

    std::unique_ptr<ScratchFolder> m_folder;
    std::unique_ptr<Workbench> m_window;

    void open(std::string_view kernel, const std::string& experiment)
    {
        m_folder->write("k.clyde.toml", "format = 1\nsources = [\"k.cl\"]\n" + experiment);
        m_window = std::make_unique<Workbench>(std::vector{m_folder->write("k.cl", kernel)});
        m_window->settle();
    }

    template <typename Widget>
    Widget& find(const char* name = nullptr) const
    {
        waitUntil([&] { return m_window->findChild<Widget*>(name) != nullptr; }, "a widget");
        return *m_window->findChild<Widget*>(name);
    }

    Debugger& debugger() const { return *m_window->context().findChild<Debugger*>(); }
    CodeEditor& editor() const { return *m_window->editors().current()->editor(); }
    TraceLayer& layer() const { return *m_window->editors().current()->findChild<TraceLayer*>(); }

    /// The line that the editor shows, once the debugger has caught up.
    int line() const
    {
        const Debugger& shown = debugger();
        waitUntil(
            [&] {
                return !shown.isBusy() && shown.frameState() && shown.frameState()->stack[0].cursor == shown.cursor();
            },
            "the trace");
        return editor().lineAt(editor().caret());
    }

    int lineAfter(const QKeySequence& keys) const
    {
        m_window->press(keys);
        return line();
    }

    void clickGutter(int line) const
    {
        const QPoint point(8, editor().rectAt(editor().lineRange(line).start).center().y());
        QTest::mouseClick(editor().viewport(), Qt::LeftButton, {}, point);
    }

    void clickButton(const QString& text) const
    {
        const QList<QPushButton*> buttons = m_window->findChildren<QPushButton*>();
        const auto isWanted = [&text](const QPushButton* button) {
            return button->text() == text && button->isVisible();
        };
        waitUntil([&] { return std::ranges::any_of(buttons, isWanted); }, "a button");
        QTest::mouseClick(*std::ranges::find_if(buttons, isWanted), Qt::LeftButton);
    }

    QTreeWidgetItem* variable(const QString& name) const
    {
        return find<QTreeWidget>("variables").findItems(name, Qt::MatchExactly | Qt::MatchRecursive).value(0);
    }

    void expectOrigin(const std::string& answer) const
    {
        find<QWidget>("originAnswer");
        QTRY_COMPARE_WITH_TIMEOUT(QString::fromStdString(m_window->labelText("originAnswer")),
                                  QString::fromStdString(answer), patienceMs);
    }

    void watch(const QString& expression) const
    {
        auto& field = find<QLineEdit>("watchField");
        QTest::keyClicks(&field, expression);
        QTest::keyClick(&field, Qt::Key_Return);
        waitUntil([&] { return variable(expression) != nullptr; }, "the watch");
    }

    void followNewestRead() const { QTest::keyClick(&find<QTableView>("originReads"), Qt::Key_Return); }

    void expectCaption(const char* widget, const QString& text) const
    {
        QTRY_COMPARE_WITH_TIMEOUT(find<QWidget>(widget).accessibleDescription(), text, patienceMs);
    }

    void choose(const char* comboBox, const QString& start) const
    {
        auto& choice = find<QComboBox>(comboBox);
        const int index = choice.findText(start, Qt::MatchStartsWith);
        QVERIFY(index >= 0);
        choice.setCurrentIndex(index);
        emit choice.activated(index);
    }

private slots:
    void init()
    {
        Workbench::resetUser();
        m_folder = std::make_unique<ScratchFolder>();
    }

    void cleanup() { m_window.reset(); }

    void aWatchFollowsTheStepsUntilItIsRemoved()
    {
        open(loopKernel, loopExperiment);
        QCOMPARE(lineAfter(Qt::CTRL | Qt::Key_T), 9);
        clickGutter(12);
        watch("tally.count + k");
        QCOMPARE(variable("tally.count + k")->text(1), "tally is not in scope here");
        QCOMPARE(lineAfter(Qt::Key_F6), 12);
        QCOMPARE(variable("tally.count + k")->text(1), "1");
        QCOMPARE(lineAfter(Qt::Key_F6), 12);
        QCOMPARE(variable("tally.count + k")->text(1), "3");
        auto& list = find<QTreeWidget>("variables");
        list.setCurrentItem(variable("tally.count + k"));
        QCOMPARE(debugger().surveyed(), "tally.count + k");
        list.actions().front()->trigger();
        QTRY_VERIFY(!variable("tally.count + k"));
    }

    void followsAWrongPixelBackToItsLine()
    {
        open(spoiltKernels, spoiltExperiment);
        QCOMPARE(m_window->run(), Status::CheckFailed);
        auto& data = find<DataPanel>();
        data.showBuffer("out");
        data.showView(DataPanel::View::Image);
        auto* canvas = m_window->widgetIn<ImageCanvas>("data");
        waitUntil([&] { return canvas->hasPicture() && !data.isBusy(); }, "the picture");
        const QPoint pixel = canvas->toWidget({3.5, 20.5}).toPoint();
        QContextMenuEvent rightClick(QContextMenuEvent::Mouse, pixel, canvas->mapToGlobal(pixel));
        QApplication::sendEvent(canvas, &rightClick);
        auto* menu = canvas->findChild<QMenu*>();
        QVERIFY(menu->actions().front()->text().contains("Where Did This Value Come From?"));
        const QPoint entry = menu->actionGeometry(menu->actions().front()).center();
        for (int step = 10; step >= 0; --step) // a menu ignores a click from a mouse that has not moved
            QTest::mouseMove(menu->windowHandle(), entry - QPoint(step, 0));
        QTest::mouseClick(menu, Qt::LeftButton, {}, entry);

        expectOrigin("out[20, 3] = -116 was written by work-item (19, 4) of kernel 'flip' (step 2) at k.cl:17.");
        QCOMPARE(line(), 17);
        QVERIFY(m_window->isInFront("traceOrigin") && m_window->isInFront("data"));
        followNewestRead();
        expectOrigin("tile[3, 4] = -116 was written by work-item (20, 3) of kernel 'flip' (step 2) at k.cl:15.");
        QCOMPARE(line(), 15);
        followNewestRead();
        expectOrigin("lit[3, 20] = -116 was written by work-item (20, 3) of kernel 'shade' (step 1) at k.cl:5.");
        QCOMPARE(line(), 5);
        QCOMPARE(m_window->labelText("originCode"), "lit[i] = -in[i];");
        QCOMPARE(layer().valuesAfter(5), "i = 116 → lit[3, 20] = -116");
        followNewestRead();
        expectOrigin("in[3, 20] = 116 is as declared: no launch had written it.");

        QCOMPARE(find<QTabBar>("originChain").count(), 4);
        find<QTabBar>("originChain").setCurrentIndex(0);
        QCOMPARE(line(), 17);
        QCOMPARE(m_window->size(), QSize(1366, 700));
    }

    void aFailedCheckLinksToItsOrigin()
    {
        open(spoiltKernels, spoiltExperiment);
        m_window->run();
        clickButton("Where Did It Come From?");
        expectOrigin("out[20, 3] = -116 was written by work-item (19, 4) of kernel 'flip' (step 2) at k.cl:17.");
    }

    void asksAboutACellAsTheScrubberLeftIt()
    {
        open(loopKernel, loopExperiment);
        m_window->context().run(2);
        waitUntil([&] { return m_window->context().lastRun() != nullptr; }, "the run");
        find<DataPanel>().showElement("total", 1);
        m_window->press(Qt::Key_F4);
        expectOrigin("total[1] = 58 was written by work-item 1 of kernel 'sums' (step 1, iteration 1) at k.cl:16.");
        followNewestRead();
        expectOrigin("total[1] = 29 was written by work-item 1 of kernel 'sums' (step 1, iteration 0) at k.cl:16.");
    }

    void stepsInBothDirections()
    {
        open(loopKernel, loopExperiment);
        clickGutter(12);
        QCOMPARE(lineAfter(Qt::CTRL | Qt::Key_T), 12);
        QCOMPARE(variable("k")->text(1), "1");
        QCOMPARE(lineAfter(Qt::Key_F6), 12);
        QCOMPARE(variable("k")->text(2), "int, was 1");
        QCOMPARE(variable("tally")->text(1), "{count = 1, at = (1, 2)}");
        QVERIFY(variable("tally")->font(0).bold() && !variable("me")->font(0).bold());
        variable("tally")->setExpanded(true);
        QTRY_VERIFY(variable("at"));
        QCOMPARE(variable("at")->text(1), "(1, 2)");
        QCOMPARE(layer().valuesAfter(9), "me = 0");

        QCOMPARE(lineAfter(Qt::Key_F11), 4);
        QCOMPARE(lineAfter(Qt::Key_F10), 5);
        QCOMPARE(layer().valuesAfter(4), "result = 4");
        auto& stack = find<QTreeWidget>("callStack");
        QCOMPARE(stack.topLevelItem(0)->text(0), "square, line 5");
        stack.setCurrentItem(stack.topLevelItem(1));
        QTRY_COMPARE(line(), 12);
        QCOMPARE(variable("k")->text(1), "2");
        QCOMPARE(lineAfter(Qt::CTRL | Qt::Key_F10), 4);
        QCOMPARE(lineAfter(Qt::SHIFT | Qt::Key_F11), 12);
        QCOMPARE(lineAfter(Qt::CTRL | Qt::Key_F11), 5);
        QCOMPARE(lineAfter(Qt::CTRL | Qt::SHIFT | Qt::Key_F11), 12);
        QCOMPARE(lineAfter(Qt::CTRL | Qt::Key_F6), 12);
        QCOMPARE(variable("k")->text(1), "1");

        m_window->press(Qt::Key_F9);
        QVERIFY(lineAfter(Qt::Key_F6) >= 16);
        QCOMPARE(variable("count")->text(1), "-14");
        QTest::keyClick(&find<QSlider>("traceSlider"), Qt::Key_Home);
        QVERIFY(line() <= 9);
    }

    void foldsALongArrayIntoRuns()
    {
        open("kernel void k(global int* y)\n{\n    int a[200];\n    a[y[0] + 150] = 7;\n    y[0] = a[150];\n}\n",
             "buffers.y = { type = 'int', shape = [1] }\nsteps = [{ kernel = 'k', global = [1] }]\n");
        clickGutter(5);
        QCOMPARE(lineAfter(Qt::CTRL | Qt::Key_T), 5);
        variable("a")->setExpanded(true);
        QTRY_VERIFY(variable("[128] … [191]"));
        QVERIFY(variable("[63]") && !variable("[150]"));
        variable("[128] … [191]")->setExpanded(true);
        QTRY_VERIFY(variable("[150]"));
        QCOMPARE(variable("[150]")->text(1), "7");
    }

    void showsBranchesAndAVariableAcrossTheGroup()
    {
        open(loopKernel, loopExperiment);
        clickGutter(14);
        QCOMPARE(lineAfter(Qt::CTRL | Qt::Key_T), 14);
        expectCaption("groupGrid", "true: 2  ·  false: 6");
        QCOMPARE(lineAfter(Qt::Key_F10), 15);
        expectCaption("groupGrid", "here: 2  ·  not on this line: 6");
        QCOMPARE(lineAfter(Qt::Key_F10), 16);
        choose("groupChoice", "tally.count");
        expectCaption("groupGrid", "-110 (dark) to 245 (bright)");

        QTest::keyClick(&find<CellGrid>("groupGrid"), Qt::Key_Right);
        QVERIFY(!debugger().isBusy());
        QCOMPARE(line(), 16);
        QCOMPARE(variable("me")->text(1), "1");

        // Another group, then another iteration, each on the same line.
        auto& map = find<CellGrid>("rangeMap");
        QTest::mouseClick(&map, Qt::LeftButton, {}, map.rectOf(9).center().toPoint());
        QCOMPARE(line(), 16);
        QCOMPARE(layer().valuesAfter(16), "me = 9, tally = {count = 365, at = (1, 2)} → total[9] = 365");
        find<QDoubleSpinBox>("traceIteration").setValue(2);
        QCOMPARE(line(), 16);
        QVERIFY(layer().valuesAfter(16).endsWith("total[9] = 1095"));
    }

    void picksFromAMillionWorkItemsWithTheKeys()
    {
        open("kernel void ids(global int* out)\n{\n    int z = get_global_id(2);\n    out[z] = z;\n}\n",
             "buffers.out = { type = \"int\", shape = [4] }\n"
             "steps = [{ kernel = \"ids\", global = [512, 512, 4], local = [8, 4, 2], offset = [100, 0, 0] }]\n");
        lineAfter(Qt::CTRL | Qt::Key_T);
        expectCaption("rangeMap", "16,384 groups of 8 x 4 x 2");
        find<QDoubleSpinBox>("traceZ").setValue(3);
        auto& map = find<CellGrid>("rangeMap");
        QTest::keyClick(&map, Qt::Key_End);
        QTest::keyClick(&map, Qt::Key_Up, Qt::ControlModifier);
        expectCaption("rangeMap", "(611, 507, 3) in group (63, 126, 1)");
        QTest::keyClick(&map, Qt::Key_Return);
        line();
        QVERIFY(m_window->labelText("tracePosition").starts_with("work-item (611, 507, 3)"));
    }

    void showsMemoryFromBarrierToBarrier()
    {
        open(spoiltKernels, spoiltExperiment);
        const int plainGutter = editor().gutterWidth();
        lineAfter(Qt::CTRL | Qt::Key_T);
        choose("traceStep", "Step 2");
        line();
        QVERIFY(editor().gutterWidth() > plainGutter);
        // Each of 8 warps reads 2 columns of 16 words. A column lies in 2 banks, so it takes 8 passes in place of 1.
        const QString conflicts = "Local: 256 reads, 0 writes; passes 64, at best 8: 56 bank conflicts.";
        for (const QString& part : QStringList{"ran 256 times", "100% coalesced", conflicts, "32 banks"})
            QVERIFY2(layer().describeHeat(17).contains(part), qPrintable(layer().describeHeat(17)));

        find<QDockWidget>("traceMemory").raise();
        expectCaption("accessMap", "Accesses: 1,024");
        choose("memoryLine", "k.cl:17");
        expectCaption("accessMap", "Accesses: 512");
        QVERIFY(QString::fromStdString(m_window->labelText("memoryCost")).endsWith(conflicts));

        find<QTabBar>("memoryTabs").setCurrentIndex(1);
        expectCaption("localGrid", "Hatched: not written yet");
        QTest::mouseClick(&find<QToolButton>("playBarrier"), Qt::LeftButton);
        QTRY_COMPARE_WITH_TIMEOUT(m_window->labelText("memoryPhase"), "Phase 2 of 2", patienceMs);
        QTRY_VERIFY(find<CellGrid>("localGrid").accessibleDescription().startsWith("0 (dark) to 990"));
        QTest::keyClick(&find<CellGrid>("localGrid"), Qt::Key_Down);
        expectCaption("localGrid", "tile[1, 0] = 64, from work-item (0, 1) on line 15");

        find<QTabBar>("memoryTabs").setCurrentIndex(0);
        auto& map = find<AccessMap>();
        // Accesses that share a pixel share a mark, so which one is last depends on the map's size.
        QRegularExpressionMatch write;
        const auto reachesWrite = [&] {
            QTest::keyClick(&map, Qt::Key_Right);
            write = QRegularExpression(R"(\((\d+), (\d+)\) writes out\[\2, \1\])").match(map.accessibleDescription());
            return write.hasMatch();
        };
        QVERIFY2(QTest::qWaitFor(reachesWrite, 10'000), qPrintable(map.accessibleDescription()));
        QTest::keyClick(&map, Qt::Key_Return);
        QCOMPARE(line(), 17);
        QVERIFY(
            m_window->labelText("tracePosition")
                .starts_with(QString("work-item (%1, %2)").arg(write.captured(1), write.captured(2)).toStdString()));
        QCOMPARE(m_window->size(), QSize(1366, 700));
    }

    void saysWhenAnEditHasMadeItStale()
    {
        open(loopKernel, loopExperiment);
        clickGutter(14);
        lineAfter(Qt::CTRL | Qt::Key_T);
        m_window->retype("k <= 3", "k <= 1");
        QVERIFY(m_window->noticeText("traceNotice").starts_with("This trace is stale"));
        QCOMPARE(layer().valuesAfter(9), "");
        QVERIFY(!find<QAction>("step-over").isEnabled() && !find<QTreeWidget>("variables").isEnabled());
        clickButton("Trace Again");
        QCOMPARE(line(), 14);
        QCOMPARE(variable("tally")->text(1), "{count = 1, at = (1, 2)}");

        m_window->retype("int me", "in me");
        m_window->press(Qt::CTRL | Qt::Key_T);
        waitUntil([&] { return !debugger().isBusy(); }, "the refusal");
        QVERIFY(m_window->noticeText("traceNotice").starts_with("No trace."));
    }

    void canBeStopped()
    {
        // The first step never ends, and a trace of the second must run it first.
        open("kernel void spin(global volatile int* flag) { while (flag[0] == 0) {} }\n"
             "kernel void after(global int* flag) { flag[0] = 1; }\n",
             "buffers.flag = { type = \"int\", shape = [1] }\n"
             "steps = [{ kernel = \"spin\", global = [1] }, { kernel = \"after\", global = [1] }]\n");
        m_window->press(Qt::CTRL | Qt::Key_T);
        choose("traceStep", "Step 2");
        QVERIFY(debugger().isBusy() && find<QAction>("stop").isEnabled());
        m_window->press(Qt::SHIFT | Qt::Key_F5);
        QCOMPARE(m_window->noticeText("traceNotice"), "The trace was stopped.");
        m_window->settle();
    }

    void appearsOnlyWhileItIsUsed()
    {
        open(loopKernel, loopExperiment);
        QVERIFY(!m_window->findChild<CellGrid*>() && !m_window->findChild<StepBar*>());
        const int plainGutter = editor().gutterWidth();
        lineAfter(Qt::CTRL | Qt::Key_T);
        QVERIFY(m_window->isInFront("traceItems") && m_window->isInFront("traceVariables"));
        m_window->press(Qt::CTRL | Qt::SHIFT | Qt::Key_T);
        QTRY_VERIFY(m_window->isInFront("data") && m_window->isInFront("launch"));
        QVERIFY(!find<StepBar>().isVisible());
        QCOMPARE(editor().gutterWidth(), plainGutter);

        lineAfter(Qt::CTRL | Qt::Key_T);
        m_window->close();
        m_window.reset();
        open(loopKernel, loopExperiment);
        QVERIFY(find<QDockWidget>("traceItems").isHidden() && m_window->isInFront("data"));
        QVERIFY(!m_window->findChild<CellGrid*>());
    }
};

CLYDE_TEST(DebuggerTest)
#include "debugger_test.moc"
