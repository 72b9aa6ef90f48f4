#include "gui/theme/empty_state.h"
#include "gui/tune/tune_controller.h"
#include "support/drivers.h"
#include "support/window/workbench.h"

#include <QAbstractItemModelTester>
#include <QFileDialog>
#include <QLabel>
#include <QPushButton>
#include <QTableView>

using namespace clyde;

namespace {

/// `passes` of 0 writes nothing, and a negative number never ends.
std::string writePasses(const test::ScratchFolder& folder, const std::string& values, const std::string& firstLine = "")
{
    folder.write("k.clyde.toml", "sources = [\"k.cl\"]\nparams.passes = 90000 # slow\n"
                                 "buffers.y = { type = \"int\", shape = [64] }\n"
                                 "steps = [{ kernel = \"k\", global = [64], local = [8] }]\ntune.values = " +
                                     values + '\n');
    return folder.write("k.cl", firstLine +
                                    "\nkernel void k(global volatile int* y, int passes)\n"
                                    "{ for (int i = 0; passes < 0 || i < passes; ++i) y[get_global_id(0)] = 1; }\n");
}

QString columnOf(const QTableView& table, int column)
{
    QStringList texts;
    for (int row = 0; row < table.model()->rowCount(); ++row)
        texts << table.model()->index(row, column).data().toString();
    return texts.join(' ');
}

class TuningBench : public test::Workbench {
public:
    explicit TuningBench(const std::string& kernel) : Workbench({kernel})
    {
        settle();
        controller = engine().findChild<TuneController*>();
    }

    void finish()
    {
        test::waitUntil([this] { return !controller->isBusy(); }, "the search's end");
    }

    void push(const char* name) { QTest::mouseClick(findChild<QPushButton*>(name), Qt::LeftButton); }

    TuneController* controller;
};

} // namespace

class TuneWindowTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { qputenv("OCL_ICD_VENDORS", test::driverRegistry({"pocl"}).toUtf8()); }
    void init() { test::Workbench::resetUser(); }

    void tunesSortsAppliesAndExports()
    {
        const test::ScratchFolder folder;
        TuningBench window(writePasses(folder, "{ passes = [0, 30000, 1] }"));
        const std::string before = window.context().experimentText();
        window.press(Qt::CTRL | Qt::Key_U);
        QVERIFY(window.isInFront("tune"));
        auto* table = window.findChild<QTableView*>("tuneTable");
        auto* heatMap = window.findChild<QTableView*>("tuneHeatMap");
        const QAbstractItemModelTester rows(table->model()), cells(heatMap->model());
        window.finish();
        CLYDE_VERIFY_CONTAINS(window.labelText("tuneSummary"), "Best: passes=1 ");
        QCOMPARE(columnOf(*table, 0), "1 30000 0");
        QVERIFY(columnOf(*heatMap, 0).startsWith("No output") && columnOf(*heatMap, 0).contains("★"));
        table->selectRow(1);
        table->sortByColumn(0, Qt::DescendingOrder);
        QCOMPARE(columnOf(*table, 0), "30000 1 0");

        window.push("applySelectedButton");
        CLYDE_VERIFY_CONTAINS(window.context().experimentText(), "passes = 30000 # slow");
        window.context().undo();
        window.push("applyBestButton");
        CLYDE_VERIFY_CONTAINS(window.context().experimentText(), "passes = 1 # slow");
        window.findChild<QPushButton*>("applyBestButton")->setFocus();
        window.press(QKeySequence::Undo);
        QCOMPARE(window.context().experimentText(), before);

        const std::string tuned = window.context().experimentPath();
        window.editors().openForUser(test::writeScale(folder));
        QTRY_VERIFY(window.context().experimentPath() != tuned);
        QVERIFY(!table->isVisible() && !window.findChild<QAction*>("exportT4")->isEnabled());
        window.clickTab("k.cl");
        QTRY_VERIFY(table->isVisible() && window.findChild<QAction*>("applyBest")->isEnabled());
        QCOMPARE(columnOf(*table, 0), "1 30000 0");

        window.findChild<QAction*>("exportT4")->trigger();
        emit window.findChild<QFileDialog*>()->fileSelected(QString::fromStdString(folder.path("t4.json")));
        window.findChild<QFileDialog*>()->reject();
        CLYDE_VERIFY_CONTAINS(folder.read("t4.json"), R"("configuration":{"passes":30000})");

        window.retype("= 1;", "= 2;");
        QVERIFY(!window.findChild<QAction*>("applyBest")->isEnabled());
        CLYDE_VERIFY_CONTAINS(window.labelText("tuneDetail"), "other text");
    }

    void stopsInAnEndlessConfigurationAndResumes()
    {
        const test::ScratchFolder folder;
        TuningBench window(writePasses(folder, "{ passes = [-1, 1, 2] }"));
        window.controller->settings().timeout = std::chrono::hours(1);
        window.press(Qt::CTRL | Qt::Key_U);
        const QLabel* detail = window.findChild<QLabel*>("tuneDetail");
        test::waitUntil([detail] { return detail->text().startsWith("Tuning: "); }, "progress");
        window.press(Qt::SHIFT | Qt::Key_F5);
        window.finish();
        CLYDE_VERIFY_CONTAINS(window.labelText("tuneDetail"), "Stopped");

        window.controller->settings().timeout = std::chrono::seconds(2);
        window.push("resumeTuningButton");
        window.finish();
        QCOMPARE(window.labelText("tuneDetail"), "3 configurations tried, 1 failed");
    }

    void pointsAtADefineThatOverridesATunedValue()
    {
        const test::ScratchFolder folder;
        TuningBench window(writePasses(folder, "{ TILE = [1, 2] }", "\n#define TILE 4"));
        window.press(Qt::CTRL | Qt::Key_U);
        window.finish();
        CLYDE_VERIFY_CONTAINS(window.widgetIn<EmptyState>("tune")->hint().toStdString(),
                              "k.cl:2: this line overrides 'TILE'");
    }
};

CLYDE_TEST(TuneWindowTest)
#include "tune_window_test.moc"
