// The check that follows Run, and Profile, in the window.

#include "gui/editor/document.h"
#include "gui/editor/editor_area.h"
#include "gui/profile/cost_layer.h"
#include "support/drivers.h"
#include "support/window/gestures.h"
#include "support/window/workbench.h"

#include <QTableView>

using namespace clyde;
using namespace clyde::test;

namespace {

std::string writeLookup(const ScratchFolder& folder, int count)
{
    folder.write(
        "k.clyde.toml",
        fmt::format(
            "format = 1\nsources = 'k.cl'\nbuffers.x = {{ type = 'float', shape = {0}, random = [0, 1] }}\n"
            "buffers.y = {{ type = 'float', shape = {0} }}\nsteps = [{{ kernel = 'k', global = {0}, local = 64 }}]\n",
            count));
    return folder.write("k.cl", "kernel void k(global const float* x, global float* y)\n{\n    int i = "
                                "get_global_id(0);\n    float v = x[i + 1] > 5;\n"
                                "    for (int k = 0; k < 99; ++k) v += x[i] * k;\n    y[i] = v;\n}\n");
}

void runAndAwaitCheck(Workbench& window)
{
    window.settle();
    QCOMPARE(window.run(), Status::Ok);
    waitUntil([&] { return !window.backgroundCheck().isBusy(); }, "the check");
}

} // namespace

class ExplainingTest : public QObject {
    Q_OBJECT

private slots:
    void init()
    {
        qputenv("OCL_ICD_VENDORS", driverRegistry({"pocl"}).toUtf8());
        Workbench::resetUser();
    }

    void everyRunIsChecked()
    {
        const ScratchFolder folder;
        Workbench window({writeLookup(folder, 256)});
        runAndAwaitCheck(window);
        QCOMPARE(window.editors().diagnostics().at(0).location.line, 4);
        CLYDE_VERIFY_CONTAINS(window.noticeText("runBanner"), "line 4: work-item 255 reads x[256]");
        CLYDE_VERIFY_CONTAINS(window.labelText("outcome"), "Checked: 1 fault");

        window.retype("i + 1", "i");
        runAndAwaitCheck(window);
        QVERIFY(window.editors().diagnostics().empty());
        CLYDE_VERIFY_CONTAINS(window.labelText("outcome"), "Checked: no faults");

        window.backgroundCheck().action()->trigger();
        window.retype("x[i] >", "x[i + 1] >");
        runAndAwaitCheck(window);
        QVERIFY(window.editors().diagnostics().empty());
        QVERIFY(window.labelText("outcome").find("Checked") == std::string::npos);
    }

    void aLargeLaunchIsSampledFromItsEdges()
    {
        const ScratchFolder folder;
        Workbench window({writeLookup(folder, 1 << 24)});
        runAndAwaitCheck(window);
        CLYDE_VERIFY_CONTAINS(window.noticeText("runBanner"), "work-item 16777215 reads x[16777216]");
        CLYDE_VERIFY_CONTAINS(window.labelText("outcome"), "% of the work: 1 fault");

        QCOMPARE(window.run(), Status::Ok);
        QVERIFY(window.backgroundCheck().isBusy());
        window.press(Qt::CTRL | Qt::Key_B);
        QVERIFY(!window.backgroundCheck().isBusy());
    }

    void aFixOfProfileLeadsToABench()
    {
        const ScratchFolder folder;
        Workbench window({folder.write(
            "k.cl", "kernel void k(global const float* x, global float* y)\n{\n    int i = get_global_id(0);\n"
                    "    y[i] = exp(0.3 * x[i]) * log(x[i] + 1.1);\n}\n")});
        window.settle();
        window.press(Qt::SHIFT | Qt::Key_F7);
        waitUntil([&] { return !window.context().isWorking(); }, "the profile");
        QVERIFY(window.isInFront("profileDock"));
        CLYDE_VERIFY_CONTAINS(window.labelText("adviceMessage"), "computes in double");
        CLYDE_VERIFY_CONTAINS(window.labelText("profileSources"), "Modelled");
        QCOMPARE(window.editors().diagnostics().at(0).location.line, 4);
        const auto* gutter = window.editors().current()->findChild<CostLayer*>();
        QVERIFY(gutter->costOf(4)->share > 0.9);

        clickButton(*window.findChild<QWidget*>("profileDock"), "Make the literals float");
        CLYDE_VERIFY_CONTAINS(window.editors().current()->text(), "exp(0.3f * x[i]) * log(x[i] + 1.1f)");
        QVERIFY(!gutter->costOf(4));
        CLYDE_VERIFY_CONTAINS(window.labelText("profileState"), "Stale");
        clickButton(window, "Bench Before and After");
        waitUntil([&] { return !window.context().isWorking(); }, "the bench");
        const QAbstractItemModel& table = *window.findChild<QTableView*>("benchTable")->model();
        QCOMPARE(table.index(0, 0).data().toString().trimmed(), "before");
        QCOMPARE(table.index(1, 0).data().toString().trimmed(), "after");
    }
};

CLYDE_TEST(ExplainingTest)
#include "explaining_test.moc"
