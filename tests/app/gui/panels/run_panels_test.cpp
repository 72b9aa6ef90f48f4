#include "gui/panels/output_panel.h"
#include "gui/panels/timeline_view.h"
#include "gui/panels/timing_panel.h"
#include "support/test.h"

#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QLabel>
#include <QPlainTextEdit>
#include <QTreeView>

#include <rapidcheck.h>

using namespace clyde;

namespace {

ReportPointer timedReport()
{
    Plan plan;
    plan.steps = {{.kernel = "setup", .timed = false}, {.kernel = "blur"}};
    Report report{.build = BuildSummary{.timeNs = 81'000'000}, .plan = std::make_shared<Plan>(plan)};
    report.run = RunResult{.launchesDone = 5,
                           .steps = {{1, 900'000, 900'000, 900'000, 0}, {4, 40'000, 5'000, 20'000, 380'000'000}},
                           .commands = {{CommandTiming::Kind::Upload, "in", 1'000'000, 0, 100, 1'000, 51'000},
                                        {CommandTiming::Kind::Kernel, "blur", 0, 52'000, 53'000, 80'000, 100'000}},
                           .commandsLeftOut = 3};
    return std::make_shared<Report>(report);
}

QString rowText(const QAbstractItemModel& model, int row)
{
    QStringList cells;
    for (int column = 0; column < model.columnCount(); ++column)
        cells << model.index(row, column).data().toString();
    return cells.join('|');
}

} // namespace

class RunPanelsTest : public QObject {
    Q_OBJECT

private slots:
    void timingKeepsOtherCostsApartFromKernelTime()
    {
        TimingPanel panel;
        const auto* table = panel.findChild<QTreeView*>();
        const QAbstractItemModelTester tester(table->model());
        panel.setReport(timedReport());
        panel.show();
        const std::string summary = panel.findChild<QLabel*>("timingSummary")->text().toStdString();
        for (const char* part :
             {"Kernel time 40.0 µs", "transfers 50.0 µs", "first-launch cost 380 ms", "build 81.0 ms"})
            CLYDE_VERIFY_CONTAINS(summary, part);
        CLYDE_VERIFY_CONTAINS(rowText(*table->model(), 0).toStdString(),
                              "Upload in|50.0 µs||0.0 µs|0.1 µs|1.0 µs|51.0 µs|");
        QVERIFY(rowText(*table->model(), 0).endsWith("|20.00 GB/s"));

        QTest::keyClick(panel.findChild<QComboBox*>(), Qt::Key_Down);
        QCOMPARE(rowText(*table->model(), 0), "1. setup (not timed)|1|||||");
        QCOMPARE(rowText(*table->model(), 1), "2. blur|4|40.0 µs|10.0 µs|5.00 µs|20.0 µs|380 ms");

        auto* timeline = panel.findChild<TimelineView*>();
        QTest::mouseClick(timeline, Qt::LeftButton, {},
                          timeline->barOf(timedReport()->run->commands[1]).center().toPoint());
        QCOMPARE(table->currentIndex().data(), "Kernel blur");
    }

    void aLongWaitDoesNotCrowdOutTheCommands()
    {
        const TimeAxis axis({{.start = 0, .end = 1'000}, {.start = 380'000'000, .end = 380'001'000}});
        QCOMPARE(axis.placeOf(1'000), 0.45);
        QCOMPARE(axis.placeOf(380'000'000), 0.55);
    }

    void theTimeAxisKeepsOrderAndProportion()
    {
        QVERIFY(rc::check([] {
            std::vector<CommandTiming> commands(*rc::gen::inRange(1, 12));
            for (CommandTiming& command : commands) {
                command.start = *rc::gen::inRange<std::uint64_t>(0, 1'000'000);
                command.end = command.start + *rc::gen::inRange<std::uint64_t>(1, 2'000);
            }
            const TimeAxis axis(commands);
            const auto scaleOf = [&axis](const CommandTiming& command) {
                return (axis.placeOf(command.end) - axis.placeOf(command.start)) / double(command.end - command.start);
            };
            for (const CommandTiming& command : commands) {
                RC_ASSERT(axis.placeOf(command.start) >= 0 && axis.placeOf(command.end) < 1.000001);
                RC_ASSERT(std::abs(scaleOf(command) / scaleOf(commands[0]) - 1) < 1e-6);
                RC_ASSERT((command.start < commands[0].start) ==
                          (axis.placeOf(command.start) < axis.placeOf(commands[0].start)));
            }
        }));
    }

    void outputIsBounded_data()
    {
        QTest::addColumn<QByteArray>("output");
        QTest::addColumn<int>("bytesCut");
        QTest::addColumn<int>("lines");
        QTest::addColumn<bool>("saysCut");
        QTest::newRow("short") << QByteArray("a\n\nb\n") << 0 << 3 << false;
        QTest::newRow("not UTF-8") << QByteArray("\xff\xfe\0x", 4) << 0 << 1 << false;
        QTest::newRow("one 1 MiB line") << QByteArray(1 << 20, 'x') << 0 << 1049 << false;
        QTest::newRow("wide characters") << QByteArray("€").repeated(1500) << 0 << 2 << false;
        QTest::newRow("many lines") << QByteArray("1\n").repeated(50'000) << 0 << OutputPanel::maxLines << true;
        QTest::newRow("cut by the engine") << QByteArray("1\n") << 99 << 1 << true;
    }

    void outputIsBounded()
    {
        QFETCH(QByteArray, output);
        QFETCH(int, bytesCut);
        OutputPanel panel;
        panel.setReport(std::make_shared<Report>(
            Report{.output = output.toStdString(), .outputBytesCut = static_cast<std::uint64_t>(bytesCut)}));
        panel.show();
        QTEST(panel.findChild<QPlainTextEdit*>()->blockCount(), "lines");
        QTEST(panel.findChild<QLabel*>("outputNote")->text().contains("Output cut"), "saysCut");
    }
};

CLYDE_TEST(RunPanelsTest)
#include "run_panels_test.moc"
