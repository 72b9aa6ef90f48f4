#include "gui/theme/empty_state.h"
#include "gui/tune/tune_controller.h"
#include "gui/tune/tune_results.h"
#include "support/drivers.h"
#include "support/window/gestures.h"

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
        controller = context().findChild<TuneController*>();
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

    void timesStayInViewHoweverManyNames()
    {
        const test::ScratchFolder folder;
        std::string values = "{ passes = [2, 1]";
        std::string uses = "enum { total = 0";
        for (int name = 0; name < 20; ++name) {
            values += fmt::format(", SETTING_{} = [1]", name);
            uses += fmt::format(" + SETTING_{}", name);
        }
        TuningBench window(writePasses(folder, values + " }", "#ifdef SETTING_0\n" + uses + " };\n#endif"));
        window.press(Qt::CTRL | Qt::Key_U);
        window.finish();
        const auto* times = window.findChild<QTableView*>("tuneTimes");
        QTRY_VERIFY(times->isVisible());
        for (const int column : {21, 24})
            QVERIFY(times->viewport()->rect().contains(times->visualRect(times->model()->index(0, column)).center()));
    }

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
        QTRY_COMPARE(columnOf(*table, 0), "1 30000 0");
        window.findChild<TuneResults*>()->setCurrentIndex(1);
        QTRY_VERIFY(columnOf(*heatMap, 0).startsWith("No output") && columnOf(*heatMap, 0).contains("★"));
        window.findChild<TuneResults*>()->setCurrentIndex(0);
        table->selectRow(1);
        table->sortByColumn(0, Qt::DescendingOrder);
        QTRY_COMPARE(columnOf(*table, 0), "30000 1 0");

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
        QTRY_COMPARE(columnOf(*table, 0), "1 30000 0");

        window.findChild<QAction*>("exportT4")->trigger();
        emit window.findChild<QFileDialog*>()->fileSelected(QString::fromStdString(folder.path("t4.json")));
        window.findChild<QFileDialog*>()->reject();
        QTRY_VERIFY(window.editors().notice()->text().startsWith("Saved"));
        CLYDE_VERIFY_CONTAINS(folder.read("t4.json"), R"("configuration":{"passes":30000})");

        window.retype("= 1;", "= 2;");
        QVERIFY(!window.findChild<QAction*>("applyBest")->isEnabled());
        CLYDE_VERIFY_CONTAINS(window.labelText("tuneDetail"), "Stale");
        QVERIFY(window.findChild<TuneResults*>()->findChild<QWidget*>("veil"));
    }

    void aGrowingSearchKeepsTheChosenTrialAndShowsOnlyTriedValues()
    {
        TuneRecord record{.space = {.grid = Grid({1000, 1000})}, .key = "one"};
        for (const char* name : {"A", "B"}) {
            Axis& axis = record.space.axes.emplace_back();
            axis.name.text = name;
            for (int value = 0; value < 1000; ++value)
                axis.choices.push_back({std::to_string(value)});
        }
        TuneResults results;
        results.setCurrentIndex(1);
        results.show();
        const auto add = [&](ConfigIndex index, std::uint64_t timeNs) {
            record.trials.emplace_back(TuneTrial{index}).setSamples({timeNs});
            results.setRecord(std::make_shared<const TuneRecord>(record));
            test::waitUntil([&] { return !results.isBusy(); }, "the views");
        };
        auto* heatMap = results.findChild<QTableView*>("tuneHeatMap");
        add(500'700, 90);
        heatMap->setCurrentIndex(heatMap->model()->index(0, 0));
        add(2'003, 40);
        QCOMPARE(columnOf(*results.findChild<QTableView*>("tuneTable"), 0), "2 500");
        QCOMPARE(results.selected()->index, 500'700U);
        QCOMPARE(heatMap->model()->rowCount(), 2);
        QCOMPARE(heatMap->model()->headerData(1, Qt::Vertical), "700");
        QCOMPARE(heatMap->currentIndex().data(), "90 ns");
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

    void aRunThatWaitsForTheSearchSaysSoAndCanEndIt()
    {
        const test::ScratchFolder folder;
        TuningBench window(writePasses(folder, "{ passes = [-1, 1, 2] }"));
        window.controller->settings().timeout = std::chrono::hours(1);
        window.press(Qt::CTRL | Qt::Key_U);
        window.press(Qt::Key_F5);
        QTRY_COMPARE_WITH_TIMEOUT(window.noticeText("waitNotice"), "Running will start when tuning ends.",
                                  test::patienceMs);
        test::clickButton(window, "Stop Tuning");
        QTRY_VERIFY_WITH_TIMEOUT(window.context().lastRun(), test::patienceMs);
        QCOMPARE(window.context().lastRun()->status, Status::Ok);
        QVERIFY(!window.controller->isBusy() && window.noticeText("waitNotice").empty());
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
