#include "gui/panels/problems_panel.h"
#include "support/window/workbench.h"

#include <QPushButton>

using namespace clyde;

namespace {

void choose(test::Workbench& window, const QString& label)
{
    QPushButton* found = nullptr;
    test::waitUntil(
        [&] {
            for (QPushButton* button : window.findChild<NoticeBar*>("runBanner")->findChildren<QPushButton*>())
                if (button->isVisible() && button->text() == label)
                    found = button;
            return found != nullptr;
        },
        "the offer of a smaller check");
    QTest::mouseClick(found, Qt::LeftButton);
}

void awaitBanner(test::Workbench& window, const std::string& start)
{
    test::waitUntil([&] { return window.noticeText("runBanner").starts_with(start); }, start.c_str());
}

std::string writeReverse(const test::ScratchFolder& folder, std::string_view last, int count)
{
    folder.write("k.clyde.toml", fmt::format("sources = ['k.cl']\nparams.n = {}\n"
                                             "buffers.out = {{ type = 'int', shape = ['n'] }}\n"
                                             "steps = [{{ kernel = 'k', global = ['n'], local = [64] }}]\n",
                                             count));
    return folder.write("k.cl", fmt::format("kernel void k(global int* out, int n) {{\n"
                                            "local int t[64]; int l = get_local_id(0);\n"
                                            "t[l] = l; /* here */\n"
                                            "out[get_global_id(0)] = t[63 - l];\n{}}}\n",
                                            last));
}

} // namespace

class CheckingTest : public QObject {
    Q_OBJECT

private slots:
    void init() { test::Workbench::resetUser(); }

    void showsARaceUntilItIsCured()
    {
        const test::ScratchFolder folder;
        test::Workbench window({writeReverse(folder, "", 64)});
        window.settle();
        window.click("check");
        awaitBanner(window, "1 fault found.");
        QVERIFY(window.isInFront("problems"));
        QCOMPARE(window.widgetIn<ProblemsPanel>("problems")->problemCount(), 1);

        window.retype("/* here */", "barrier(CLK_LOCAL_MEM_FENCE);");
        window.press(Qt::Key_F7);
        awaitBanner(window, "No faults found.");
        window.settle();
        QVERIFY(window.labelText("outcome").starts_with("No faults found"));
        QCOMPARE(window.widgetIn<ProblemsPanel>("problems")->problemCount(), 0);
        QCOMPARE(window.run(), Status::Ok);
        QCOMPARE(window.valuesOf("out").front(), 63);
    }

    void aStaleVerdictLeavesWithItsFindings()
    {
        const test::ScratchFolder folder;
        test::Workbench window({writeReverse(folder, "", 64)});
        window.settle();
        window.click("check");
        awaitBanner(window, "1 fault found.");
        window.editors().current()->editor()->splice({{{0, 0}, "\n"}});
        QCOMPARE(window.noticeText("runBanner"), "Stale: 1 fault found.");
        window.settle();
        QCOMPARE(window.findChild<ProblemsPanel*>()->problemCount(), 0);
        QCOMPARE(window.noticeText("runBanner"), "");
    }

    void keepsTheFindingsOfABareKernel()
    {
        const test::ScratchFolder folder;
        const std::string kernel = writeReverse(folder, "", 64);
        QVERIFY(QFile::remove(folder.path("k.clyde.toml").c_str()));
        test::Workbench window({kernel});
        window.settle();
        const std::string draft = window.context().experimentText();
        window.click("check");
        awaitBanner(window, "1 fault found.");
        window.settle();
        QCOMPARE(window.context().experimentText(), draft);
        QCOMPARE(window.widgetIn<ProblemsPanel>("problems")->problemCount(), 1);
    }

    void stopsAndOffersASmallerSize()
    {
        const test::ScratchFolder folder;
        test::Workbench window({writeReverse(folder, "while (n > 1000) {}", 4096)});
        window.settle();
        window.click("check");
        awaitBanner(window, "Still checking");
        window.click("stop");
        test::waitUntil([&] { return !window.noticeText("runBanner").starts_with("Still"); }, "the end of the check");
        window.click("check");
        choose(window, "Check with n = 256");
        awaitBanner(window, "1 fault found with n = 256.");
    }
};

CLYDE_TEST(CheckingTest)
#include "checking_test.moc"
