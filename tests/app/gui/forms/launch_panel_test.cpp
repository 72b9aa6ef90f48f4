#include "base/text.h"
#include "direct_context.h"
#include "gui/forms/launch_panel.h"
#include "gui/forms/scrubber.h"
#include "gui/theme/theme.h"
#include "support/test.h"

#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMimeData>
#include <QSignalSpy>
#include <QSlider>
#include <QTabBar>
#include <QTreeWidget>

#include <algorithm>

using namespace clyde;
using test::DirectContext;

namespace {

constexpr int patienceMs = 60'000;

constexpr std::string_view formKernels = R"(
#ifndef REAL
#define REAL float
#endif
kernel void saxpy(global const float* x, global float* y, float a, int count)
{
    int i = get_global_id(0);
    if (i < count)
        y[i] = a * x[i] + y[i];
}
kernel void twice(global const float* x, global float* y) { y[get_global_id(0)] = 2 * x[get_global_id(0)]; }
kernel void measure(global float* y) { y[get_global_id(0)] = sizeof(REAL); }
)";

constexpr std::string_view formExperiment = R"(format = 1
sources = ["k.cl"]

[params]
n = 100 # keep me
a = 2.0

[sliders]
a = { min = 0, max = 10, step = 0.1 }

[buffers.x]
type = "float"
shape = ["n"]
fill = 1

[buffers.y]
type = "float"
shape = ["n"]

# The first step.
[[steps]]
kernel = "saxpy"
global = ["n"]
args = { count = "n" }
)";

/// A panel on show, worked as a user would.
struct Bench {
    Bench(Session& session, std::string_view source = formKernels, std::string_view experiment = formExperiment)
        : context(session, source, std::string(experiment)), panel(context)
    {
        panel.show();
        panel.activateWindow();
        if (!QTest::qWaitForWindowActive(&panel, patienceMs))
            qFatal("the panel did not appear");
    }

    template <typename Widget>
    Widget* find(const QString& name, QWidget* top = nullptr)
    {
        QCoreApplication::processEvents();
        for (Widget* widget : (top ? top : &panel)->findChildren<Widget*>())
            if (widget->isVisible() && (widget->accessibleName() == name || widget->objectName() == name))
                return widget;
        qFatal("nothing on show is named '%s' in:\n%s", qPrintable(name), text().c_str());
    }

    void type(const QString& name, const QString& keys)
    {
        auto* field = find<QLineEdit>(name);
        field->setFocus();
        field->selectAll();
        keys.isEmpty() ? QTest::keyClick(field, Qt::Key_Delete) : QTest::keyClicks(field, keys);
    }

    void typeAndCorrect(const QString& name, const QString& typo, const QString& correction)
    {
        type(name, typo);
        QTest::keyClick(find<QLineEdit>(name), Qt::Key_Return);
        context.prepare();
        type(name, correction);
    }

    void choose(const QString& name, const QString& choice)
    {
        auto* box = find<QComboBox>(name);
        box->setCurrentText(choice);
        emit box->activated(box->currentIndex());
    }

    void click(const QString& name, QWidget* top = nullptr) { find<QAbstractButton>(name, top)->click(); }
    void openTab(int tab) { find<QTabBar>("Forms")->setCurrentIndex(tab); }
    std::string label(const QString& name) { return find<QLabel>(name)->text().toStdString(); }
    std::string text() const { return context.experimentText(); }
    void editByHand(std::string_view from, std::string_view to)
    {
        context.editExperiment(replaceAll(text(), from, to));
    }

    /// Types into the prompt that a button opens.
    void answer(const QString& button, const QString& typed)
    {
        click(button);
        auto* field = find<QLineEdit>("Name and value");
        QTest::keyClicks(field, typed);
        QTest::keyClick(field, Qt::Key_Return);
    }

    void pick(const QString& button, const QString& entry)
    {
        click(button);
        auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
        for (QAction* action : menu->actions())
            if (action->text() == entry)
                action->trigger();
        menu->close();
    }

    Experiment experiment() const { return parseExperiment("/k.toml", text()).value(); }

    void drop(const QString& file, QWidget* onto)
    {
        while (!onto->acceptDrops())
            onto = onto->parentWidget();
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(file)});
        QDragEnterEvent enter({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent drop({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QCoreApplication::sendEvent(onto, &enter);
        QCoreApplication::sendEvent(onto, &drop);
    }

    DirectContext context;
    LaunchPanel panel;
};

} // namespace

class LaunchPanelTest : public QObject {
    Q_OBJECT

    Session m_session;

private slots:
    void initTestCase() { Theme::instance().install(); }

    void typingIsOneUndoStepAndKeepsTheFocus()
    {
        Bench bench(m_session);
        auto* field = bench.find<QLineEdit>("a");
        bench.type("a", "3.");
        bench.context.prepare();
        QCOMPARE(field->text(), "3.");
        QTest::keyClicks(field, "5");
        QCOMPARE(QApplication::focusWidget(), field);
        QCOMPARE(bench.text(), replaceAll(formExperiment, "a = 2.0", "a = 3.5"));
        QCOMPARE(bench.context.runAndRead("y"), "3.5 3.5 3.5 3.5");
        QTest::keySequence(field, QKeySequence::Undo);
        QCOMPARE(bench.text(), formExperiment);
        QCOMPARE(field->text(), "2.0");
    }

    void anExpressionOfTheParamChangesTheArgumentAlone()
    {
        Bench bench(m_session);
        bench.type("count", "2 * n / 100");
        QCOMPARE(bench.text(), replaceAll(formExperiment, "count = \"n\"", "count = \"2 * n / 100\""));
        QCOMPARE(bench.find<QLineEdit>("n")->text(), "100");
        QCOMPARE(bench.context.runAndRead("y"), "2 2 0 0");
    }

    void aSliderDragIsOneUndoStep()
    {
        Bench bench(m_session);
        auto* slider = bench.find<QSlider>("Slider for a");
        for (const int last : {3, 70}) {
            slider->setSliderDown(true);
            for (const int stop : {25, 31, last})
                slider->setSliderPosition(stop);
            slider->setSliderDown(false);
        }
        CLYDE_VERIFY_CONTAINS(bench.text(), "a = 7.0\n");
        bench.context.undo();
        CLYDE_VERIFY_CONTAINS(bench.text(), "a = 0.3\n");
        QCOMPARE(slider->value(), 3);
        QCOMPARE(bench.context.undoSteps(), 1U);
    }

    void sizesAreJudgedAsTheyAreTyped()
    {
        Bench bench(m_session);
        bench.type("Local size", "48");
        CLYDE_VERIFY_CONTAINS(bench.label("launchVerdict"), "100 is not a multiple of local size 48");
        bench.click("Local 50");
        CLYDE_VERIFY_CONTAINS(bench.label("launchVerdict"), "2 groups of 50");
        bench.type("Global size", "round_up(n, 16) x 4");
        bench.type("Local size", "16x2");
        CLYDE_VERIFY_CONTAINS(bench.text(), "global = [\"round_up(n, 16)\", 4]\n");
        CLYDE_VERIFY_CONTAINS(bench.label("launchVerdict"), "14 groups of 32");
        bench.type("Local size", "");
        QVERIFY(bench.text().find("local") == std::string::npos);
    }

    void followsHandEdits()
    {
        Bench bench(m_session);
        auto* value = bench.find<QLineEdit>("Value of x");
        bench.editByHand("fill = 1", "random = [-1, \"a\"]");
        QCOMPARE(bench.find<QComboBox>("Contents of x")->currentText(), "random");
        QCOMPARE(value->text(), "-1, a");
        bench.editByHand("a = 2.0", "a = = 2");
        QVERIFY(!value->isEnabled());
        CLYDE_VERIFY_CONTAINS(bench.label("formProblem"), "line 6");
        bench.editByHand("a = = 2", "a = \"2 +\"");
        QVERIFY(value->isEnabled());
        QVERIFY(!bench.find<QLineEdit>("a")->accessibleDescription().isEmpty());
    }

    void contentsCanBeOfEveryKind()
    {
        Bench bench(m_session);
        bench.choose("Contents of x", "formula");
        bench.type("Value of x", "min(i, 2)");
        bench.type("Value of x", "i * i");
        QCOMPARE(bench.context.runAndRead("y"), "0 2 8 18");
        bench.type("count", "3");
        bench.context.prepare();
        bench.choose("Contents of x", "values");
        bench.type("Value of x", "5, 6, a");
        QCOMPARE(bench.context.runAndRead("y"), "10 12 4");
        bench.choose("Contents of x", "zeros");
        QCOMPARE(bench.context.runAndRead("y"), "0 0 0");
    }

    void aDroppedFileIsBoundAndOffersToSizeTheRun()
    {
        Bench bench(m_session);
        bench.drop(bench.context.folder.write("bad.csv", "1\n2\nthree\n4\n").c_str(),
                   bench.find<QLineEdit>("Shape of x"));
        QTRY_VERIFY_WITH_TIMEOUT(bench.panel.findChild<QLabel*>("formProblem")->isVisible(), patienceMs);
        CLYDE_VERIFY_CONTAINS(bench.label("formProblem"), "three");
        QCOMPARE(bench.text(), formExperiment);
        bench.drop(bench.context.folder.write("my \"data\"/x.csv", "1\n2\n3\n").c_str(),
                   bench.find<QLineEdit>("Shape of x"));
        QTRY_COMPARE_WITH_TIMEOUT(bench.context.undoSteps(), 1U, patienceMs);
        CLYDE_VERIFY_CONTAINS(bench.text(), "n = 100 # keep me");
        CLYDE_VERIFY_CONTAINS(bench.label("formOffer"), "used by y");
        bench.click("Set n = 3");
        CLYDE_VERIFY_CONTAINS(bench.text(), "n = 3 # keep me");
        QCOMPARE(bench.find<QLineEdit>("Shape of x")->text(), "n");
        QVERIFY(!bench.panel.findChild<QLabel*>("formOffer")->isVisible());
        QCOMPARE(bench.context.runAndRead("y"), "2 4 6");
    }

    void filesOfDifferentLengthsLeaveASharedParamAlone()
    {
        Bench bench(m_session, R"(
            kernel void spmv(global const int* row_ptr, global const int* col_idx, global const float* vals,
                             global const float* x, global float* y, int n_rows)
            {
                int row = get_global_id(0);
                if (row >= n_rows)
                    return;
                float sum = 0;
                for (int j = row_ptr[row]; j < row_ptr[row + 1]; ++j)
                    sum += vals[j] * x[col_idx[j]];
                y[row] = sum;
            })",
                    "");
        bench.type("n_rows", "4");
        bench.context.prepare();
        for (const auto& [name, numbers] : {std::pair("row_ptr", "0 2 3 4 6"),
                                            {"col_idx", "0 1 1 2 0 3"},
                                            {"vals", "1 2 3 4 5 6"},
                                            {"x", "1 10 100 1000"}}) {
            const std::string file = fmt::format("{}.txt", name);
            bench.drop(bench.context.folder.write(file, numbers).c_str(),
                       bench.find<QLineEdit>(QString("Shape of ") + name));
            QTRY_VERIFY_WITH_TIMEOUT(bench.text().find('"' + file) != std::string::npos, patienceMs);
            QCOMPARE(bench.find<QLineEdit>("n_rows")->text(), "4");
        }
        QCOMPARE(bench.context.runAndRead("y"), "21 30 400 6005");
    }

    void aMatrixResizesItsKinAndSaysSo()
    {
        const std::string experiment = replaceAll(
            replaceAll(formExperiment, "shape = [\"n\"]", "shape = [\"m\", \"n\"]"), "a = 2.0", "a = 2.0\nm = 7");
        Bench bench(m_session, formKernels, experiment);
        bench.drop(bench.context.folder.write("x.csv", "1,2,3\n4,5,6\n").c_str(), bench.find<QLineEdit>("Shape of x"));
        QTRY_COMPARE_WITH_TIMEOUT(bench.context.undoSteps(), 1U, patienceMs);
        CLYDE_VERIFY_CONTAINS(bench.label("formOffer"), "set m = 2, n = 3, which also changes y");
        CLYDE_VERIFY_CONTAINS(bench.text(), "n = 3 #");
        bench.click("Keep m = 7, n = 100");
        QCOMPARE(bench.text(), replaceAll(experiment, "shape = [\"m\", \"n\"]\nfill = 1", "file = \"x.csv\""));
    }

    void aTypoAndItsCorrectionLeaveTheArgumentWithItsParam_data()
    {
        QTest::addColumn<QString>("typo");
        for (const char* typo : {"in.size", "size", "n + size", "4096x", "", "inf"})
            QTest::addRow("'%s'", typo) << typo;
    }

    void aTypoAndItsCorrectionLeaveTheArgumentWithItsParam()
    {
        QFETCH(QString, typo);
        Bench bench(m_session);
        bench.type("count", typo);
        bench.type("a", "3");
        bench.context.prepare();
        bench.type("count", "4096");
        QCOMPARE(bench.text(), replaceAll(replaceAll(formExperiment, "n = 100", "n = 4096"), "a = 2.0", "a = 3"));
    }

    void aCorrectedTypoLeavesNoTrace()
    {
        const std::string experiment =
            replaceAll(formExperiment, "global = [\"n\"]", "global = [\"n\"]\nlocal = [\"n\"]");
        Bench bench(m_session, formKernels, experiment);
        bench.typeAndCorrect("Local size", "6r", "64");
        QCOMPARE(bench.text(), replaceAll(experiment, "n = 100", "n = 64"));
        bench.typeAndCorrect("count", "n - l", "n - 1");
        QCOMPARE(bench.text(),
                 replaceAll(replaceAll(experiment, "n = 100", "n = 64"), "count = \"n\"", "count = \"n - 1\""));
    }

    void aListOfOneMayBeItsValue()
    {
        Bench bench(m_session, formKernels,
                    "sources = 'k.cl'\ninclude = '.'\nparams = { n = 4, group = 2 }\n"
                    "buffers.y = { type = 'float', shape = 'n' }\n"
                    "[[steps]]\nkernel = 'measure'\nglobal = 4\nlocal = 'group'\noffset = 0\n");
        CLYDE_VERIFY_CONTAINS(bench.label("launchVerdict"), "2 groups of 2");
        bench.type("Local size", "4");
        CLYDE_VERIFY_CONTAINS(bench.text(), "group = 4");
        bench.drop(bench.context.folder.write("y.csv", "1\n2\n3\n4\n5\n").c_str(), bench.find<QLineEdit>("Shape of y"));
        QTRY_VERIFY_WITH_TIMEOUT(bench.text().find("n = 5") != std::string::npos, patienceMs);
        bench.openTab(3);
        QCOMPARE(bench.find<QLineEdit>("Include folder 1")->text(), ".");
        bench.click("Remove include folder 1");
        QVERIFY(bench.text().find("include") == std::string::npos);
    }

    void everyKindOfArgumentHasARow()
    {
        Bench bench(m_session, R"(
            typedef struct { int id; float2 at; } Probe;
            kernel void k(global float* out, global const Probe* probes, Probe probe, float3 v, local float* scratch,
                          read_only image2d_t picture, sampler_t sampler)
            {
                scratch[get_local_id(0)] = read_imagef(picture, sampler, (int2)(-1, -1)).x;
                out[get_global_id(0)] = probe.id + probe.at.y + v.z + probes[0].id + scratch[get_local_id(0)];
            })",
                    "");
        bench.type("probe.id", "1");
        bench.type("probe.at", "0, 20");
        bench.type("v", "1, 2, 300");
        bench.choose("Contents of picture", "fill");
        bench.click("More about probes");
        bench.choose("Contents of probes.id", "fill");
        bench.type("Value of probes.id", "4000");
        QCOMPARE(bench.context.runAndRead("out"), "4322 4322 4322 4322");
        bench.choose("Addressing of sampler", "clamp");
        bench.type("Local size", "128");
        QCOMPARE(bench.find<QLineEdit>("scratch")->text(), "group_size");
        CLYDE_VERIFY_CONTAINS(bench.text(), "group_size = 128");
        QCOMPARE(bench.context.runAndRead("out"), "4321 4321 4321 4321");
    }

    void anUnboundParameterCanBeGivenItsDefault()
    {
        Bench bench(m_session);
        bench.editByHand("args = { count = \"n\" }\n", "");
        bench.click("Give count a default");
        QCOMPARE(bench.text(), formExperiment);
    }

    void choosingAKernelKeepsTheBuffers()
    {
        Bench bench(m_session);
        bench.choose("Kernel", "twice");
        QCOMPARE(bench.context.runAndRead("y"), "2 2 2 2");
        Bench drafted(m_session, formKernels, "");
        drafted.choose("Kernel", "measure");
        QVERIFY(drafted.text().find("buffers.x") == std::string::npos);
        QCOMPARE(drafted.context.runAndRead("y"), "4 4 4 4");
    }

    void aChosenKernelGetsDefaultsForItsOwnTypes()
    {
        Bench bench(m_session, std::string(formKernels) + R"(
            typedef struct { float gain; } Knobs;
            kernel void tuned(global float* y, Knobs knobs) { y[get_global_id(0)] = knobs.gain; })");
        bench.choose("Kernel", "tuned");
        QCOMPARE(bench.context.runAndRead("y"), "2 2 2 2");
    }

    void stepsCanBeArranged()
    {
        Bench bench(m_session);
        bench.openTab(1);
        bench.click("Add a step");
        auto* menu = bench.panel.findChild<QMenu*>();
        const QList<QAction*> kernels = menu->actions();
        (*std::ranges::find(kernels, "twice", &QAction::text))->trigger();
        menu->close();
        bench.click("Move up");
        QCOMPARE(bench.context.runAndRead("y"), "4 4 4 4");

        auto* tree = bench.find<QTreeWidget>("Steps");
        bench.click("Put in a group");
        tree->setCurrentItem(tree->topLevelItem(1));
        bench.click("Put in a group");
        CLYDE_VERIFY_CONTAINS(bench.text(), "# The first step.\n[[steps.steps]]\nkernel = \"saxpy\"");
        tree->setCurrentItem(tree->topLevelItem(0));
        bench.type("Repeat", "3");
        bench.choose("First buffer to swap", "x");
        QCOMPARE(bench.context.runAndRead("x"), "64 64 64 64");
        bench.click("Run to Here");
        tree->setCurrentItem(tree->topLevelItem(0)->child(0));
        bench.click("Run to Here");
        QCOMPARE(bench.context.runsAskedFor.end()[-2], 6U);
        QCOMPARE(bench.context.runsAskedFor.back(), 1U);

        bench.click("Remove the step");
        bench.click("Take out of the group");
        QCOMPARE(bench.text(), formExperiment);
    }

    void checksCanBeAddedAndRemoved()
    {
        Bench bench(m_session);
        bench.openTab(2);
        bench.click("Add a Check");
        bench.context.runAndRead("y");
        CLYDE_VERIFY_CONTAINS(bench.label("checkOutcome"), "fails");
        QTest::keyClicks(QApplication::focusWidget(), "a * x[i]");
        CLYDE_VERIFY_CONTAINS(bench.label("checkOutcome"), "not run");
        bench.context.runAndRead("y");
        CLYDE_VERIFY_CONTAINS(bench.label("checkOutcome"), "passes");
        bench.choose("Kind of check 1", "sum");
        bench.type("Expectation of check 1", "a * n");
        QCOMPARE(bench.context.runAndRead("y"), "2 2 2 2");
        bench.click("Remove check 1");
        QCOMPARE(bench.text(), formExperiment);
    }

    void buildOptionsHaveSwitches()
    {
        Bench bench(m_session);
        bench.choose("Kernel", "measure");
        bench.openTab(3);
        bench.type("Build options", "-DNOTE=\"a -Werror b\"");
        bench.click("Fast math");
        bench.click("Warnings are errors");
        bench.choose("Language version", "CL1.2");
        bench.click("Warnings are errors");
        QCOMPARE(bench.find<QLineEdit>("Build options")->text(),
                 "-DNOTE=\"a -Werror b\" -cl-fast-relaxed-math -cl-std=CL1.2");
        bench.click("Add a define");
        QTest::keyClicks(bench.find<QLineEdit>("Name and value"), "REAL = float");
        QTest::keyClick(bench.find<QLineEdit>("Name and value"), Qt::Key_Return);
        bench.click("Set REAL to double");
        QCOMPARE(bench.context.runAndRead("y"), "8 8 8 8");
    }

    void aVariantsOwnValuesAreEdited()
    {
        Bench bench(m_session, formKernels, std::string(formExperiment) + "\n[variants.big]\nparams = { a = 9 }\n");
        bench.choose("Variant", "big");
        QCOMPARE(bench.find<QLineEdit>("a")->text(), "9");
        bench.type("a", "8");
        CLYDE_VERIFY_CONTAINS(bench.text(), "a = 2.0\n");
        QCOMPARE(bench.context.runAndRead("y"), "8 8 8 8");
    }

    void aBitonicSortIsMadeFromItsDraft()
    {
        Bench bench(m_session, test::valueOf(readFile(test::sourcePath("resources/examples/bitonic/bitonic.cl"))), "");
        bench.type("Global size", "32");
        bench.type("Shape of keys", "64");
        bench.choose("Contents of keys", "formula");
        bench.type("Value of keys", "63 - i");
        bench.openTab(LaunchPanel::Steps);
        bench.click("Put in a group");
        bench.type("Repeat", "stage + 1");
        bench.type("Counter", "pass");
        auto* steps = bench.find<QTreeWidget>("Steps");
        steps->setCurrentItem(steps->topLevelItem(0));
        bench.type("Repeat", "6");
        bench.type("Counter", "stage");
        bench.openTab(LaunchPanel::Checks);
        bench.click("Add a Check");
        bench.choose("Kind of check 1", "holds");
        QCOMPARE(bench.context.runAndRead("keys"), "0 1 2 3");
        QCOMPARE(bench.find<QTabBar>("Forms")->tabText(LaunchPanel::Checks), "Checks ✓");
    }

    void untilBringsItsRepeat()
    {
        Bench bench(m_session);
        bench.openTab(LaunchPanel::Steps);
        bench.type("Until", "y[0] > 7");
        QCOMPARE(bench.context.runAndRead("y"), "8 8 8 8");
        Scrubber scrubber(bench.context, &bench.panel);
        bench.click("One launch back");
        bench.context.finishRun();
        QCOMPARE(bench.find<QWidget>("scrubberCaption")->accessibleName(), "3 of 4 saxpy");
    }

    void anotherKernelIsComparedWithTheReferenceKept()
    {
        Bench bench(m_session, formKernels,
                    replaceAll(formExperiment, "# The first",
                               "[[steps]]\nkernel = 'measure'\nglobal = 1\ntimed = false\n# The first"));
        QSignalSpy asked(&bench.panel, &LaunchPanel::benchAsked);
        bench.openTab(LaunchPanel::Compare);
        bench.pick("Compare with Another Kernel", "twice");
        QCOMPARE(asked.size(), 1);
        QCOMPARE(bench.context.runAndRead("y"), "6 2 2 2");
        const std::vector<StepSpec> steps = *bench.experiment().variants.at(0).steps;
        QCOMPARE(steps.at(0).kernel.text + ' ' + steps.at(1).kernel.text, "measure twice");
        bench.choose("Variant", "twice");
        QCOMPARE(bench.context.runAndRead("y"), "2 2 2 2");
        bench.click("Remove twice");
        QCOMPARE(bench.context.runAndRead("y"), "6 2 2 2");
    }

    void variantsTuningAndMetricsAreMadeAndTakenAway()
    {
        Bench bench(m_session);
        bench.openTab(LaunchPanel::Compare);
        bench.answer("Add a variant", "strong");
        bench.pick("Change a param or define in strong", "a");
        bench.type("a of strong", "5");
        bench.answer("Change a param or define in strong", "REAL = double");
        bench.pick("Add values to tune", "n");
        bench.answer("Add values to tune", "REAL = float, half");
        bench.answer("Add a constraint", "n <= 100");
        bench.type("FLOP", "2 * n");
        const Experiment made = bench.experiment();
        QCOMPARE(made.variants.at(0).defines.at(0).name.text, "REAL");
        QCOMPARE(bench.find<QLineEdit>("Values of n")->text(), "50, 100, 200");
        QCOMPARE(made.tune.values.at(1).children.at(1).text, "half");
        QCOMPARE(made.tune.constraints.at(0).expression.text(), "n <= 100");
        QCOMPARE(made.flops->expression.text(), "2 * n");
        bench.choose("Variant", "strong");
        QCOMPARE(bench.context.runAndRead("y"), "5 5 5 5");

        bench.type("FLOP", "");
        for (const char* part :
             {"REAL of strong", "a of strong", "strong", "values of n", "values of REAL", "constraint 1"})
            bench.click(QString("Remove ") + part);
        QCOMPARE(bench.text(), formExperiment);
    }

    void anErrorDoesNotMoveTheFieldInUse()
    {
        Bench bench(m_session, formKernels, replaceAll(formExperiment, "global =", "local = 10\nglobal ="));
        for (const auto& [page, name] :
             {std::pair(LaunchPanel::Launch, "count"), std::pair(LaunchPanel::Steps, "Until")}) {
            bench.openTab(page);
            auto* field = bench.find<QLineEdit>(name);
            field->setFocus();
            const QPoint before = field->mapTo(&bench.panel, QPoint());
            bench.type(name, page == LaunchPanel::Launch
                                 ? "97"
                                 : "a long formula that does not fit in its field, and is none");
            bench.context.prepare();
            QVERIFY(!bench.find<QLabel>("formProblem")->geometry().contains(before));
            QCOMPARE(field->mapTo(&bench.panel, QPoint()), before);
        }
        QCOMPARE(bench.find<QLabel>("wholeText")->text(), bench.find<QLineEdit>("Until")->text());
    }

    void theScrubberDescribesTheResultsOnShow()
    {
        Bench bench(m_session, formKernels, replaceAll(formExperiment, "global =", "repeat = 400\nglobal ="));
        Scrubber scrubber(bench.context, &bench.panel);
        bench.context.runAndRead("y");
        bench.editByHand("400", "300");
        bench.context.prepare();
        QCOMPARE(bench.find<QWidget>("scrubberCaption")->accessibleName(), "Stale: 400 of 400 saxpy");
        bench.find<QSlider>("Launches done")->setValue(7);
        QCOMPARE(bench.find<QWidget>("scrubberCaption")->accessibleName(), "Stale: 400 of 400 saxpy");
        bench.context.finishRun();
        QCOMPARE(bench.find<QWidget>("scrubberCaption")->accessibleName(), "7 of 300 saxpy");
    }

    void theScrubberNeverQueuesRuns()
    {
        Bench bench(m_session);
        Scrubber scrubber(bench.context, &bench.panel);
        QVERIFY(scrubber.isHidden());
        bench.editByHand("global =", "repeat = 300_000\nglobal =");
        bench.context.prepare();
        auto* slider = bench.find<QSlider>("Launches done");
        for (const int launches : {1, 2, 3, 4})
            slider->setValue(launches);
        QCOMPARE(bench.context.runsAskedFor.size(), 1U);
        bench.context.finishRun();
        QTRY_COMPARE(bench.context.runsAskedFor.size(), 2U);
        bench.context.finishRun();
        QCOMPARE(bench.context.lastRun()->run->launchesDone, 4U);
        QCOMPARE(slider->value(), 4);
    }

    void playbackGoesThroughEveryLaunchAndStops()
    {
        Bench bench(m_session, formKernels, replaceAll(formExperiment, "global =", "repeat = 2\nglobal ="));
        Scrubber scrubber(bench.context, &bench.panel);
        bench.click("Play");
        for (const std::uint64_t launches : {0, 1, 2}) {
            QTRY_VERIFY_WITH_TIMEOUT(bench.context.isRunning(), patienceMs);
            bench.context.finishRun();
            QCOMPARE(bench.context.lastRun()->run->launchesDone, launches);
        }
        auto* button = bench.find<QAbstractButton>("Pause");
        QTRY_COMPARE_WITH_TIMEOUT(button->accessibleName(), "Play", patienceMs);
        QCOMPARE(bench.context.runsAskedFor.size(), 3U);
    }
};

CLYDE_TEST(LaunchPanelTest)
#include "launch_panel_test.moc"
