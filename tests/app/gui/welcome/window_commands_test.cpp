#include "gui/theme/theme.h"
#include "gui/welcome/command_palette.h"
#include "support/window/gestures.h"

#include <QLineEdit>
#include <QMenuBar>
#include <QTableView>
#include <QTreeWidget>

using namespace clyde;
using test::Workbench;

namespace {

QList<QAction*> commandsIn(const QWidget& menu)
{
    QList<QAction*> commands;
    for (QAction* action : menu.actions())
        if (action->menu())
            commands << commandsIn(*action->menu());
        else if (!action->isSeparator() && action->isVisible())
            commands << action;
    return commands;
}

std::string saveReport(Workbench& window, const test::ScratchFolder& folder, const std::string& name)
{
    window.press(QKeySequence("Ctrl+Shift+R"));
    test::chooseInDialog(window, folder.path(name));
    test::waitUntil([&] { return window.editors().notice()->text().endsWith((name + ".html").c_str()); }, "the report");
    return folder.read(name + ".html");
}

} // namespace

class WindowCommandsTest : public QObject {
    Q_OBJECT

private slots:
    void init() { Workbench::resetUser(); }

    void paletteListsEveryCommandAndNoKeyIsTakenTwice()
    {
        const test::ScratchFolder folder;
        Workbench window({folder.write("a.h", "")});
        window.press(QKeySequence("Ctrl+Shift+P"));
        const auto* list = window.findChild<CommandPalette*>()->findChild<QTreeWidget*>();
        const QList<QAction*> commands = commandsIn(*window.menuBar());
        QCOMPARE(list->topLevelItemCount(), commands.size());

        QHash<QKeySequence, QAction*> owners;
        for (QAction* action : commands)
            for (const QKeySequence& keys : action->shortcuts()) {
                QVERIFY2(owners.value(keys, action) == action, qPrintable(keys.toString()));
                owners[keys] = action;
            }

        QTest::keyClicks(window.findChild<CommandPalette*>()->findChild<QLineEdit*>(), "RUN");
        QCOMPARE(list->topLevelItem(list->topLevelItemCount() - 1)->isDisabled(), true);
        QVERIFY(!list->currentItem()->isDisabled());
        QCOMPARE(list->findItems("F5", Qt::MatchExactly, 2).size(), 1);
    }

    void paletteRunsWhatIsTyped()
    {
        const test::ScratchFolder folder;
        Workbench window({folder.write("a.h", "int a;")});
        test::command(window, "comment toggle");
        QCOMPARE(window.editors().current()->text(), "// int a;");
        test::command(window, "no such thing");
        test::command(window, "undo");
        QCOMPARE(window.editors().current()->text(), "int a;");
        test::command(window, "zi");
        QCOMPARE(window.editors().zoom(), 1);
        window.press(QKeySequence("Ctrl+W"));
        test::command(window, "recent a.h");
        QCOMPARE(window.editors().current()->name(), "a.h");
    }

    void presentationModeEnlargesAllTypeAndRestoresIt()
    {
        const test::ScratchFolder folder;
        Workbench window({test::writeScale(folder)});
        QCOMPARE(window.run(), Status::Ok);
        const auto heights = [&] {
            QCoreApplication::processEvents();
            const auto* table = window.findChild<QTableView*>("bufferTable");
            return QList{window.editors().current()->editor()->lineHeight(), window.menuBar()->fontMetrics().height(),
                         table->fontMetrics().height(), table->rowHeight(0)};
        };
        const QList<int> usual = heights();
        window.press(QKeySequence("Ctrl+Alt+P"));
        const QList<int> large = heights();
        const QSize least = window.minimumSizeHint();
        window.press(QKeySequence("Ctrl+Alt+P"));
        QCOMPARE(heights(), usual);
        for (qsizetype index = 0; index < usual.size(); ++index)
            QVERIFY2(large[index] > usual[index] * 1.2, QByteArray::number(index));
        QCOMPARE(least.boundedTo({1366, 768}), least);
    }

    void reportsThePresentTextWithWhatCheckFound()
    {
        const test::ScratchFolder folder;
        Workbench window({test::writeScale(folder)});
        window.settle();
        const std::string first = saveReport(window, folder, "first");
        CLYDE_VERIFY_CONTAINS(first, "<td>2</td><td>4</td><td>6</td><td>8</td>");

        window.retype("y[i]", "y[0]");
        window.press(Qt::Key_F7);
        test::waitUntil([&] { return window.context().newestAnswer()->check.faults > 0; }, "the check");
        const std::string page = saveReport(window, folder, "second");
        for (const char* part : {"Faults found", "race", "<td>0</td><td>0</td><td>0</td></tr>"})
            CLYDE_VERIFY_CONTAINS(page, part);
        QVERIFY(page.find("<h2>Goals</h2>") == std::string::npos);
    }

    void aReportShowsTheGoalsAndItsNoticeStaysBehind()
    {
        const test::ScratchFolder folder;
        Workbench window({test::writeScale(folder, "[goals]\nclean = true\n")});
        window.settle();
        const std::string page = saveReport(window, folder, "page");
        CLYDE_VERIFY_CONTAINS(page, "<td>Check finds no faults</td><td><b class=\"good\">");
        window.editors().newKernel();
        QTRY_COMPARE(window.editors().notice()->text(), "");
    }
};

CLYDE_TEST(WindowCommandsTest)
#include "window_commands_test.moc"
