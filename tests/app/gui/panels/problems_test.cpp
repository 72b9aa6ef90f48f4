#include "app/gui/editor/shown_area.h"
#include "gui/panels/build_log_panel.h"
#include "gui/panels/problems_panel.h"

#include <QAbstractItemModelTester>
#include <QAction>
#include <QPlainTextEdit>
#include <QTreeView>

using namespace clyde;
using namespace clyde::test;

namespace {

struct ShownProblems : ShownArea {
    ShownProblems()
    {
        panel.resize(700, 200);
        panel.show();
        const SourceLocation typo{header, 2, 1, 5};
        area.setDiagnostics({{.severity = Severity::Warning, .message = "noinline", .isNoise = true},
                             {.severity = Severity::Warning, .location = {kernel->path(), 2, 5}, .message = "unused"},
                             {.origin = Origin::DriverAndClang,
                              .location = typo,
                              .message = "no 'widht'",
                              .help = "Check the spelling.",
                              .children = {{.severity = Severity::Note, .location = {kernel->path(), 1, 10}},
                                           {.location = {header, 3, 1}, .message = "follows"}},
                              .fixes = {{"Use 'width'", {{typo, "width"}}}}}});
    }

    QString place() const
    {
        const SourceLocation caret = area.current()->editor()->locationOf(area.current()->editor()->caret());
        return QString("%1:%2:%3").arg(area.current()->name()).arg(caret.line).arg(caret.column);
    }

    std::string header = folder.write("a.h", "\nwidht\nx\n");
    Document* kernel = open("a.cl", "#include \"a.h\"\nint unused;\n");
    ProblemsPanel panel{&area};
    QAbstractItemModel* model = panel.tree()->model();
    QAbstractItemModelTester tester{model};
};

} // namespace

class ProblemsTest : public QObject {
    Q_OBJECT

private slots:
    void listsRootCausesFirstAndFoldsTheRest()
    {
        const ShownProblems shown;
        QCOMPARE(shown.panel.summary(), "1 error, 1 warning");
        QCOMPARE(shown.model->rowCount(), 3);
        QVERIFY(shown.model->index(0, 0).data().toString().startsWith("no 'widht'  (1 more error"));
        QCOMPARE(shown.model->index(0, 1).data(), "a.h:2:1");
        QCOMPARE(shown.model->index(0, 2).data(), "driver + clang");
        QCOMPARE(shown.model->index(0, 0, shown.model->index(2, 0)).data(), "noinline");
        QVERIFY(!shown.panel.tree()->isExpanded(shown.model->index(0, 0)));
    }

    void stepsThroughProblemsAndFollowsEdits()
    {
        const ShownProblems shown;
        typeInto(shown.kernel, "\n");
        QStringList places;
        for (QAction* action : {shown.panel.nextAction(), shown.panel.nextAction(), shown.panel.nextAction(),
                                shown.panel.previousAction()}) {
            action->trigger();
            places << shown.place();
        }
        QCOMPARE(places, QStringList({"a.h:2:1", "a.cl:3:5", "a.h:2:1", "a.cl:3:5"}));
    }

    void goesToANewErrorBeforeAnOldWarning()
    {
        ShownProblems shown;
        const Diagnostics all = shown.area.diagnostics();
        shown.area.setDiagnostics({all[1]});
        shown.panel.tree()->clearFocus();
        shown.area.setDiagnostics(all);
        shown.panel.nextAction()->trigger();
        QCOMPARE(shown.place(), "a.h:2:1");
    }

    void goesToAClickedStepAndFixes()
    {
        ShownProblems shown;
        QTreeView* tree = shown.panel.tree();
        tree->expandAll();
        QTest::mouseClick(tree->viewport(), Qt::LeftButton, {},
                          tree->visualRect(shown.model->index(0, 0, shown.model->index(0, 0))).center());
        QCOMPARE(shown.place(), "a.cl:1:10");
        shown.area.setDiagnostics(shown.area.diagnostics());
        QVERIFY(tree->isExpanded(shown.model->index(0, 0)));
        clickButton(&shown.panel, "Use 'width'");
        QCOMPARE(shown.area.current()->text(), "\nwidth\nx\n");
        shown.area.setDiagnostics({});
        QVERIFY(!tree->isVisible() && !shown.panel.nextAction()->isEnabled());
    }

    void showsTheLogAsPlainText()
    {
        BuildLogPanel panel;
        panel.setLog("<source>:1:2: <b>error</b>");
        panel.show();
        QTRY_VERIFY(panel.findChild<QPlainTextEdit*>());
        QCOMPARE(panel.findChild<QPlainTextEdit*>()->toPlainText(), "<source>:1:2: <b>error</b>");
        panel.setLog("\n");
        QVERIFY(!panel.findChild<QPlainTextEdit*>()->isVisible());
    }
};

CLYDE_TEST(ProblemsTest)
#include "problems_test.moc"
