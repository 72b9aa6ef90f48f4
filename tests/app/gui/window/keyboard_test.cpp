#include "gui/panels/device_picker.h"
#include "support/window/gestures.h"

#include <QAccessible>
#include <QApplication>
#include <QMenuBar>
#include <QScopeGuard>
#include <QTabBar>
#include <QTableView>

using namespace clyde;
using test::Workbench;

namespace {

/// To whatever has the keyboard, as in "Ctrl+A, Tab".
void pressKeys(const char* keys)
{
    for (const QString& one : QString(keys).split(", ")) {
        QWidget* popup = QApplication::activePopupWidget();
        const QKeyCombination key = QKeySequence(one)[0];
        QTest::keyClick(popup ? popup->focusWidget() : QApplication::focusWidget(), key.key(), key.keyboardModifiers());
        QCoreApplication::processEvents();
    }
}

QString spokenName(QWidget* widget)
{
    return QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name) + widget->accessibleName();
}

bool tabTo(const QString& name)
{
    for (int presses = 0; presses < 20 && QApplication::focusWidget()->accessibleName() != name; ++presses)
        pressKeys("Tab");
    return QApplication::focusWidget()->accessibleName() == name;
}

void noteNameless(const QWidget& parent, QStringList& found)
{
    for (QWidget* widget : parent.findChildren<QWidget*>()) {
        if (!widget->isVisible() || !(widget->focusPolicy() & Qt::TabFocus) || widget->focusProxy() ||
            widget->parentWidget()->focusProxy() == widget || !spokenName(widget).isEmpty())
            continue;
        QString place;
        for (const QWidget* up = widget; up; up = up->parentWidget())
            place += QString("%1 %2 < ").arg(up->metaObject()->className(), up->objectName());
        found << place;
    }
}

void noteSharedLetters(const QWidget& menu, QStringList& found)
{
    QHash<QKeySequence, QString> owners;
    for (const QAction* action : menu.actions()) {
        if (action->menu())
            noteSharedLetters(*action->menu(), found);
        const QKeySequence letter = QKeySequence::mnemonic(action->text());
        if (!letter.isEmpty() && owners.contains(letter))
            found << owners[letter] + " and " + action->text();
        owners[letter] = action->text();
    }
}

} // namespace

class KeyboardTest : public QObject {
    Q_OBJECT

private slots:
    void init() { Workbench::resetUser(); }

    void doesTheMainJobWithNoMouse()
    {
        qputenv("POCL_DEVICES", "pthread basic");
        const auto restore = qScopeGuard([] { qunsetenv("POCL_DEVICES"); });
        const test::ScratchFolder folder;
        Workbench window({test::writeScale(folder)});
        const CodeEditor* editor = window.editors().current()->editor();
        pressKeys("Down, Down, Down, End, Left, Space, +, Space, 1, Down, Up, End, Backspace, Ctrl+Home");
        QCOMPARE(window.run(), Status::BuildFailed);
        pressKeys("F8, Alt+Return");
        CLYDE_VERIFY_CONTAINS(editor->bytes(), "x[i] + 1;");

        pressKeys("Alt+1");
        QVERIFY(tabTo("Global size"));
        pressKeys("2");
        QVERIFY(tabTo("gain"));
        pressKeys("5");
        const std::string device = window.devices().currentId();
        pressKeys(window.findChild<DevicePicker*>()->currentIndex() == 0 ? "Ctrl+K, Down, Return"
                                                                         : "Ctrl+K, Up, Return");
        QVERIFY(window.devices().currentId() != device);
        QCOMPARE(window.run(), Status::Ok);
        QCOMPARE(window.valuesOf("y"), (std::vector<double>{6, 11, 0, 0}));

        pressKeys("Alt+2");
        const auto* table = window.findChild<QTableView*>("bufferTable");
        QVERIFY(tabTo(table->accessibleName()));
        pressKeys("Ctrl+Home, Down, End");
        QTRY_COMPARE(table->currentIndex().data().toString(), "11");

        pressKeys("Alt+0, Ctrl+S");
        QVERIFY(editor->hasFocus());
        CLYDE_VERIFY_CONTAINS(folder.read("scale.cl"), "x[i] + 1;");
        CLYDE_VERIFY_CONTAINS(folder.read("scale.clyde.toml"), "gain = 5");
    }

    void answersANoticeAndGoesBackToTheText()
    {
        const test::ScratchFolder folder;
        Workbench window({folder.write("a.h", "old")});
        Document* document = window.editors().current();
        document->replaceText("mine");
        folder.write("a.h", "theirs");
        pressKeys("Ctrl+S, Alt+N, Esc");
        QVERIFY(document->notice()->isHidden() && document->editor()->hasFocus());
        pressKeys("Ctrl+S, Alt+N, Tab, Return");
        QCOMPARE(folder.read("a.h"), "mine");
        QVERIFY(document->editor()->hasFocus());
    }

    void neverTabsIntoAPanelBehindAnother()
    {
        const test::ScratchFolder folder;
        Workbench window({test::writeScale(folder)});
        QCOMPARE(window.run(), Status::Ok);
        pressKeys("Alt+3, Alt+1");
        const auto* timing = window.findChild<QDockWidget*>("timing");
        for (QWidget* start : window.findChildren<QWidget*>()) {
            if (!start->isVisible() || !(start->focusPolicy() & Qt::TabFocus) || timing->isAncestorOf(start) ||
                qobject_cast<CodeEditor*>(start))
                continue;
            for (const char* keys : {"Tab", "Shift+Backtab"}) {
                start->setFocus();
                pressKeys(keys);
                QVERIFY(!timing->isAncestorOf(QApplication::focusWidget()));
            }
        }
        pressKeys("Alt+7");
        QTRY_COMPARE(QApplication::focusWidget()->accessibleName(), "Compiler output text");
    }

    void namesEveryControlThatTakesTheKeyboard()
    {
        const test::ScratchFolder folder;
        Workbench window({test::writeScale(folder, "[[checks]]\nbuffer = 'y'\nsum = 1\n[defines]\nT = 'float'\n")});
        QCOMPARE(window.run(), Status::CheckFailed);
        pressKeys("Ctrl+H");
        QStringList nameless;
        auto* forms = window.widgetIn<QTabBar>("launch");
        for (int page = 0; page < forms->count(); ++page) {
            forms->setCurrentIndex(page);
            for (QAbstractButton* button : window.findChildren<QAbstractButton*>())
                if (button->accessibleName().startsWith("More about"))
                    button->setChecked(true);
            noteNameless(window, nameless);
        }
        for (QDockWidget* dock : window.findChildren<QDockWidget*>()) {
            dock->show();
            dock->raise();
            QCoreApplication::processEvents();
            noteNameless(window, nameless);
        }
        for (const char* command : {"device", "addRemoteMachine", "pasteBuildLog"}) {
            window.findChild<QAction*>(command)->trigger();
            noteNameless(window, nameless);
        }
        nameless.removeDuplicates();
        QVERIFY2(nameless.isEmpty(), qPrintable(nameless.join("; ")));
    }

    void givesEachCommandOfAMenuItsOwnLetter()
    {
        const test::ScratchFolder folder;
        const Workbench window({folder.write("a.h", "")});
        QStringList shared;
        noteSharedLetters(*window.menuBar(), shared);
        QVERIFY2(shared.isEmpty(), qPrintable(shared.join("; ")));
    }
};

CLYDE_TEST(KeyboardTest)
#include "keyboard_test.moc"
