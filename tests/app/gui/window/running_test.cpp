#include "gui/forms/scrubber.h"
#include "support/window/workbench.h"

#include <QLabel>
#include <QPlainTextEdit>
#include <QSignalSpy>
#include <QSlider>
#include <QTreeView>

using namespace clyde;
using test::Workbench;
using Values = std::vector<double>;

class RunningTest : public QObject {
    Q_OBJECT

private slots:
    void init() { Workbench::resetUser(); }

    void goesFromMistakeToResultThroughCrashAndStop()
    {
        const test::ScratchFolder folder;
        const std::string kernel = test::writeScale(folder);
        Workbench window({kernel});
        window.settle();
        QVERIFY(window.context().prepared()->plan);
        QVERIFY(!window.context().newestAttempt());

        window.retype("gain * x", "gian * x");
        QCOMPARE(window.run(), Status::BuildFailed);
        const SourceLocation marked = window.editors().diagnostics().front().location;
        QVERIFY(marked == (SourceLocation{kernel, 4, 12, 4}));
        QVERIFY(window.isInFront("problems"));
        CLYDE_VERIFY_CONTAINS(window.labelText("outcome"), "Build failed");
        window.press(Qt::CTRL | Qt::Key_Home);
        window.press(Qt::Key_F8);
        CLYDE_VERIFY_CONTAINS(window.labelText("caret"), "Ln 4,");

        window.retype("gian", "gain");
        window.settle();
        QTRY_VERIFY_WITH_TIMEOUT(window.editors().diagnostics().empty(), test::patienceMs);

        window.editCell("x", 2, "10");
        QCOMPARE(window.run(), Status::Ok);
        QCOMPARE(window.valuesOf("y"), (Values{2, 4, 20, 8}));
        QCOMPARE(window.shownOutput("y", 2).toDouble(), 20);
        QVERIFY(window.isInFront("timing"));
        CLYDE_VERIFY_CONTAINS(window.labelText("timingSummary"), "Kernel time");
        CLYDE_VERIFY_CONTAINS(window.labelText("outcome"), "Kernel time");
        const QAbstractItemModel* times = window.findChild<QTreeView*>("timingTable")->model();
        QCOMPARE(times->match(times->index(0, 0), Qt::DisplayRole, "Kernel scale").size(), 1);

        window.retype("y[i] =", "y[i + 4000000000000] =");
        QCOMPARE(window.run(), Status::Crashed);
        CLYDE_VERIFY_CONTAINS(window.noticeText("runBanner"), "Kernel 'scale' (step 1) crashed");

        window.retype("y[i + 4000000000000] =", "while (*(global volatile float*)y == 0); y[i] =");
        QTRY_VERIFY_WITH_TIMEOUT(window.noticeText("runBanner").starts_with("Stale: Kernel"), test::patienceMs);
        window.startEndlessRun();
        QTRY_VERIFY_WITH_TIMEOUT(window.findChild<QLabel*>("activity")->isVisible(), test::patienceMs);
        window.click("stop");
        window.settle();
        CLYDE_VERIFY_CONTAINS(window.noticeText("runBanner"), "was stopped");
        QVERIFY(!window.findChild<QAction*>("stop")->isEnabled());

        window.retype("while (*(global volatile float*)y == 0); y[i] =", "y[i] = 1 +");
        QCOMPARE(window.run(), Status::Ok);
        QCOMPARE(window.valuesOf("y"), (Values{3, 5, 21, 9}));
        QCOMPARE(window.noticeText("runBanner"), "");
    }

    void reportsWhatARunFinds_data()
    {
        QTest::addColumn<QString>("store");
        QTest::addColumn<QString>("banner");
        QTest::newRow("failed check") << "y[i] = 1 +"
                                      << "Check of 'y' failed";
        QTest::newRow("overrun") << "y[i + 1] ="
                                 << "Fault found";
    }

    void reportsWhatARunFinds()
    {
        QFETCH(QString, store);
        QFETCH(QString, banner);
        const test::ScratchFolder folder;
        Workbench window({test::writeScale(folder, "[[checks]]\nbuffer = \"y\"\nvalues = [2, 4, 6, 8]\n")});
        window.retype("y[i] =", store);
        QVERIFY(window.run() != Status::Ok);
        CLYDE_VERIFY_CONTAINS(window.noticeText("runBanner"), banner.toStdString());
        QVERIFY(window.isInFront("problems"));

        window.retype(store.toStdString(), "y[i] =");
        QCOMPARE(window.run(), Status::Ok);
        CLYDE_VERIFY_CONTAINS(window.labelText("outcome"), "1 check passes");
    }

    void showsWhatKernelsPrint()
    {
        const test::ScratchFolder folder;
        Workbench window({test::writeScale(folder)});
        window.retype("y[i] =", R"(if (i == 3) printf("<b>%d\n", 42); y[i] =)");
        QCOMPARE(window.run(), Status::Ok);
        QVERIFY(window.isInFront("output"));
        QCOMPARE(window.findChild<QPlainTextEdit*>("outputText")->toPlainText(), "<b>42");
    }

    void marksResultsOfOlderTextStale()
    {
        const test::ScratchFolder folder;
        const std::string kernel = test::writeScale(folder);
        const std::string header = folder.write("bias.h", "#define BIAS 1\n");
        folder.write("scale.cl", "#include \"bias.h\"\n" + folder.read("scale.cl"));
        Workbench window({kernel});
        QCOMPARE(window.run(), Status::Ok);
        QVERIFY(!window.context().isStale());

        QTest::keyClick(window.editors().current()->editor(), ' ');
        QVERIFY(window.context().isStale());
        CLYDE_VERIFY_CONTAINS(window.labelText("outcome"), "stale");
        CLYDE_VERIFY_CONTAINS(window.labelText("timingSummary"), "Stale");
        window.press(Qt::CTRL | Qt::Key_Z);
        QVERIFY(!window.context().isStale());

        folder.write("bias.h", "#define BIAS 2\n");
        QTRY_VERIFY_WITH_TIMEOUT(window.context().isStale(), test::patienceMs);
        QCOMPARE(window.run(), Status::Ok);
        QVERIFY(!window.context().isStale());
    }

    void marksResultsOfAChangedDataFileStale()
    {
        const test::ScratchFolder folder;
        const std::string kernel = test::writeScale(folder, "[buffers.extra]\ntype = \"int\"\nfile = \"extra.csv\"\n");
        folder.write("extra.csv", "1\n2\n");
        Workbench window({kernel});
        QCOMPARE(window.run(), Status::Ok);
        folder.write("extra.csv", "3\n4\n");
        QTRY_VERIFY_WITH_TIMEOUT(window.context().isStale(), test::patienceMs);
        QCOMPARE(window.run(), Status::Ok);
        QCOMPARE(window.valuesOf("extra"), (Values{3, 4}));
    }

    void putsMarkersOfAnOlderTextWhereItHasMoved()
    {
        const test::ScratchFolder folder;
        Workbench window({test::writeScale(folder)});
        window.settle();
        window.retype("gain * x", "gian * x");
        const QSignalSpy answers(&window.context(), &WorkbenchContext::answered);
        window.press(Qt::CTRL | Qt::Key_B);
        window.editors().current()->editor()->splice({{{0, 0}, "\n\n"}});
        test::waitUntil([&] { return !answers.isEmpty(); }, "the build");
        window.press(Qt::CTRL | Qt::Key_Home);
        window.press(Qt::Key_F8);
        CLYDE_VERIFY_CONTAINS(window.labelText("caret"), "Ln 6,");
    }

    void followsASliderWhileLive()
    {
        const test::ScratchFolder folder;
        Workbench window({test::writeScale(folder)});
        window.settle();
        window.click("live");
        test::waitUntil([&] { return window.context().lastRun() != nullptr; }, "the first live run");

        const QSignalSpy runs(&window.context(), &WorkbenchContext::runChanged);
        auto* slider = window.widgetIn<QSlider>("launch");
        QVERIFY(slider);
        for (int press = 0; press < 5; ++press)
            QTest::keyClick(slider, Qt::Key_Right);
        test::waitUntil([&] { return window.valuesOf("y") == Values{7, 14, 21, 28}; }, "the slider's last value");
        window.settle();
        QVERIFY(!window.context().isStale());
        QVERIFY(runs.size() <= 2);
        QVERIFY(window.context().lastRun()->build->cached);
        CLYDE_VERIFY_CONTAINS(window.context().experimentText(), "# chosen with care");
    }

    void leavesAnEndlessLiveRunOnceItIsFixed()
    {
        const test::ScratchFolder folder;
        Workbench window({test::writeScale(folder)});
        const QString loop = "while (*(global volatile float*)y == 0); y[i] =";
        window.retype("y[i] =", loop);
        window.startEndlessRun();
        window.click("live");
        window.retype(loop.toStdString(), "y[i] =");
        test::waitUntil([&] { return window.context().lastRun() != nullptr; }, "the run of the fixed text");
        QCOMPARE(window.valuesOf("y"), (Values{2, 4, 6, 8}));
    }

    void scrubsThroughIterations()
    {
        const test::ScratchFolder folder;
        Workbench window({test::writeScale(folder, "repeat = 5\nswap = [\"x\", \"y\"]\n")});
        QCOMPARE(window.run(), Status::Ok);
        QCOMPARE(window.valuesOf("x").front(), 32);

        auto* slider = window.findChild<Scrubber*>()->findChild<QSlider*>();
        QVERIFY(slider->isVisible());
        const auto stepTo = [&](Qt::Key key, std::uint64_t launches) {
            QTest::keyClick(slider, key);
            test::waitUntil([&] { return window.context().lastRun()->run->launchesDone == launches; }, "the scrubber");
            return window.valuesOf("x").front();
        };
        QCOMPARE(stepTo(Qt::Key_Left, 4), 16);
        QCOMPARE(stepTo(Qt::Key_Left, 3), 8);
        QCOMPARE(stepTo(Qt::Key_Right, 4), 16);
    }

    void survivesClosingInTheMiddleOfARun()
    {
        const test::ScratchFolder folder;
        const std::string kernel = test::writeScale(folder);
        const std::string endless = folder.write(
            "endless.cl", "kernel void endless(global volatile int* out) { while (out[0] != -12345) {} }\n");
        Workbench window({endless, kernel});
        window.startEndlessRun();
        window.press(Qt::CTRL | Qt::Key_W);
        test::waitUntil([&] { return !window.context().isWorking(); }, "the closed tab's run to end");
        window.clickTab("scale.cl");
        QCOMPARE(window.run(), Status::Ok);

        window.editors().openForUser(endless);
        window.startEndlessRun();
        QVERIFY(window.close());
    }
};

CLYDE_TEST(RunningTest)
#include "running_test.moc"
