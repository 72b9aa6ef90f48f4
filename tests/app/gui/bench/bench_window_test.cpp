#include "bench/exports.h"
#include "gui/bench/bench_panel.h"
#include "gui/views/chart.h"
#include "gui/views/data_panel.h"
#include "support/drivers.h"
#include "support/window/workbench.h"

#include <QComboBox>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSignalSpy>
#include <QTabBar>
#include <QTableView>

using namespace clyde;
using namespace clyde::test;

namespace {

std::string cellOf(const QTableView* table, int row, int column)
{
    return table->model()->index(row, column).data().toString().trimmed().toStdString();
}

} // namespace

class BenchWindowTest : public QObject {
    Q_OBJECT

private slots:
    void init()
    {
        qputenv("OCL_ICD_VENDORS", driverRegistry({"pocl"}).toUtf8());
        Workbench::resetUser();
    }

    void benchComparesVariantsAndSweeps()
    {
        const ScratchFolder folder;
        Workbench window({writeScale(folder, "[variants.other]\noptions = '-cl-mad-enable'\n")});
        window.settle();
        QVERIFY(!window.findChild<BenchPanel*>());
        window.press(Qt::CTRL | Qt::Key_M);
        QVERIFY(window.context().isWorking() && window.isInFront("benchDock"));
        waitUntil([&] { return !window.context().isWorking(); }, "the bench");
        const auto* table = window.findChild<QTableView*>("benchTable");
        QCOMPARE(table->model()->rowCount(), 2);
        QCOMPARE(cellOf(table, 1, 0), "other");
        CLYDE_VERIFY_CONTAINS(cellOf(table, 0, 4), "baseline");
        QCOMPARE(window.widgetIn<Chart>("benchDock")->series().front().kind, Chart::Series::Kind::Bars);
        window.findChild<BenchPanel*>()->save(folder.path("b.csv").c_str(), benchAsCsv);
        waitUntil([&] { return window.labelText("benchMessage") == "Saved b.csv."; }, "the export");
        CLYDE_VERIFY_CONTAINS(folder.read("b.csv"), "\"other\"");

        window.retype("gain * x[i]", "x[i] * gain");
        CLYDE_VERIFY_CONTAINS(window.labelText("benchStale"), "Stale");
        QVERIFY(table->findChild<QWidget*>("veil"));
        window.findChild<QComboBox*>("benchSweepName")->setCurrentText("Sweep gain");
        auto* values = window.findChild<QLineEdit*>("benchSweepValues");
        values->setText("4..1");
        QTest::keyClick(values, Qt::Key_Return);
        CLYDE_VERIFY_CONTAINS(window.labelText("benchMessage"), "before its start");
        values->setText("1..64:+1");
        QTest::keyClick(values, Qt::Key_Return);
        QSignalSpy progress(&window.engines().device, &Engine::progressed);
        waitUntil([&] { return !progress.empty() && progress.back()[1].toDouble() >= 1.0 / 64; }, "the second value");
        window.press(Qt::SHIFT | Qt::Key_F5);
        waitUntil([&] { return cellOf(table, 0, 0) == "default, gain = 1"; }, "what was measured before the stop");
        QVERIFY(table->model()->rowCount() < 128 && !window.context().isWorking());
        QCOMPARE(window.findChild<QTabBar*>("benchViews")->currentIndex(), int(BenchPanel::View::Scaling));
        QCOMPARE(window.widgetIn<Chart>("benchDock")->series().at(1).x.front(), 1.0);
    }

    void resultsOutlastAMistakeAndTheSweepAnotherExperiment()
    {
        const ScratchFolder folder;
        Workbench window({writeScale(folder)});
        window.settle();
        const auto bench = [&] {
            window.press(Qt::CTRL | Qt::Key_M);
            waitUntil([&] { return !window.context().isWorking(); }, "the bench");
        };
        bench();
        const auto* table = window.findChild<QTableView*>("benchTable");
        const std::string median = cellOf(table, 0, 1);
        auto* sweep = window.findChild<QComboBox*>("benchSweepName");
        auto* values = window.findChild<QLineEdit*>("benchSweepValues");
        sweep->setCurrentText("Sweep gain");
        values->setText("3, 5");
        window.editors().newKernel();
        QTRY_COMPARE(sweep->currentText(), "No sweep");
        window.clickTab("scale.cl");
        QTRY_COMPARE(sweep->currentText(), "Sweep gain");
        QCOMPARE(values->text(), "3, 5");

        window.context().editExperiment(window.context().experimentText() + "\n[oops");
        bench();
        CLYDE_VERIFY_CONTAINS(window.labelText("benchMessage"), "earlier results: invalid TOML");
        QCOMPARE(cellOf(table, 0, 1), median);
    }

    void theHistoryShowsADiffAndRestoresItUndoably()
    {
        const ScratchFolder folder;
        Workbench window({writeScale(folder)});
        QCOMPARE(window.run(), Status::Ok);
        QCOMPARE(window.run(), Status::Ok);
        window.retype("gain * x[i]", "gain + x[i]");
        QCOMPARE(window.run(), Status::Ok);
        window.press(Qt::CTRL | Qt::ALT | Qt::Key_H);
        auto* table = window.findChild<QTableView*>("historyTable");
        waitUntil([&] { return table->model()->rowCount() == 2; }, "the history");
        QCOMPARE(cellOf(table, 0, 3), "+1 -1");
        QTRY_VERIFY(
            window.findChild<QPlainTextEdit*>("historyDiff")->toPlainText().contains("+    y[i] = gain + x[i];"));
        table->selectRow(1);
        window.findChild<QPushButton*>("historyPin")->click();
        waitUntil([&] { return cellOf(table, 1, 2) == "pinned"; }, "the pin");
        window.findChild<QPushButton*>("historyRestore")->click();
        Document* kernel = window.editors().current();
        CLYDE_VERIFY_CONTAINS(kernel->text(), "gain * x[i]");
        table->setFocus();
        window.press(QKeySequence::Undo);
        CLYDE_VERIFY_CONTAINS(kernel->text(), "gain + x[i]");
        window.press(QKeySequence("Ctrl+Shift+Z"));
        CLYDE_VERIFY_CONTAINS(kernel->text(), "gain * x[i]");
    }

    void theHistoryMarksRunsThatFailedOrBrokeOff()
    {
        const ScratchFolder folder;
        Workbench window({writeScale(folder, "[[checks]]\nbuffer = 'y'\nformula = 'gain * x[i]'\n")});
        QCOMPARE(window.run(), Status::Ok);
        window.retype("gain * x[i]", "x[i]");
        QCOMPARE(window.run(), Status::CheckFailed);
        window.retype("y[i]", "y[i + (1L << 45)]");
        QCOMPARE(window.run(), Status::Crashed);
        window.press(Qt::CTRL | Qt::ALT | Qt::Key_H);
        const auto* table = window.findChild<QTableView*>("historyTable");
        QTRY_COMPARE(table->model()->rowCount(), 3);
        QCOMPARE(cellOf(table, 0, 1), "");
        QCOMPARE(cellOf(table, 0, 4), "run, crashed");
        for (const int row : {0, 1, 2})
            QCOMPARE(table->model()->index(row, 1).data(Qt::DecorationRole).isValid(), row < 2);
    }

    void runBringsItsDataBackInFrontOfBench()
    {
        const ScratchFolder folder;
        Workbench window({writeScale(folder)});
        window.settle();
        window.findChild<QDockWidget*>("benchDock")->show();
        window.findChild<QDockWidget*>("benchDock")->raise();
        QTRY_VERIFY(!window.isInFront("data"));
        QCOMPARE(window.run(), Status::Ok);
        QTRY_VERIFY(window.isInFront("data"));
    }

    void listsTheTimeOfEachStep()
    {
        const ScratchFolder folder;
        Workbench window({writeScale(folder, "[[steps]]\nkernel = 'scale'\nglobal = [4]\ntimed = false\n")});
        window.settle();
        window.press(Qt::CTRL | Qt::Key_M);
        waitUntil([&] { return !window.context().isWorking(); }, "the bench");
        window.findChild<QTabBar*>("benchViews")->setCurrentIndex(int(BenchPanel::View::Steps));
        const auto* steps = window.findChild<QTableView*>("benchSteps");
        QCOMPARE(cellOf(steps, 0, 3), "100.0%");
        QCOMPARE(cellOf(steps, 1, 2), "not timed");
    }

    void theShownBufferArrivesBeforeTheRest()
    {
        const ScratchFolder folder;
        Workbench window({writeScale(folder, "[buffers.large]\ntype = 'float'\nshape = [9_000_000]\n")});
        window.settle();
        window.findChild<DataPanel*>()->showBuffer("y");
        QString shownEarly;
        connect(&window.context(), &ExperimentContext::ranInPart, &window, [&] {
            QVERIFY(!window.context().lastRun());
            const QAbstractItemModel* model = window.widgetIn<QTableView>("data")->model();
            shownEarly = model->index(3, model->columnCount() - 1).data().toString();
        });
        QCOMPARE(window.run(), Status::Ok);
        QCOMPARE(shownEarly, "8");
    }
};

CLYDE_TEST(BenchWindowTest)
#include "bench_window_test.moc"
