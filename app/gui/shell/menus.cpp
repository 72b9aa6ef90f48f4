#include "gui/shell/menus.h"

#include "gui/editor/editor_area.h"
#include "gui/editor/notice_bar.h"
#include "gui/shell/examples.h"
#include "gui/shell/open_files.h"
#include "gui/theme/theme.h"

#include <QActionGroup>
#include <QApplication>
#include <QMainWindow>
#include <QMenuBar>
#include <QMessageBox>

namespace clyde {
namespace {

QMenu* addExamplesMenu(QMenu* parent, EditorArea& editors)
{
    QMenu* menu = parent->addMenu(QMenu::tr("&Examples"));
    for (const Example& example : bundledExamples())
        menu->addAction(example.title, &editors, [&editors, name = example.name] { openExample(editors, name); })
            ->setObjectName(example.name);
    return menu;
}

void addThemeMenu(QMenu* parent)
{
    QMenu* menu = parent->addMenu(icon("theme"), QMenu::tr("&Theme"));
    auto* group = new QActionGroup(menu);
    const auto addMode = [&](const QString& title, Theme::Mode mode) {
        QAction* action = group->addAction(menu->addAction(title, menu, [mode] { Theme::instance().setMode(mode); }));
        action->setCheckable(true);
        const auto follow = [action, mode] { action->setChecked(mode == Theme::instance().mode()); };
        QObject::connect(&Theme::instance(), &Theme::changed, action, follow);
        follow();
    };
    addMode(QMenu::tr("&System"), Theme::Mode::System);
    addMode(QMenu::tr("&Light"), Theme::Mode::Light);
    addMode(QMenu::tr("&Dark"), Theme::Mode::Dark);
}

/// Gives the keyboard to the next of the bars that are on show.
void visitNotice(const QWidget& window)
{
    QList<NoticeBar*> bars = window.findChildren<NoticeBar*>();
    bars.removeIf([](const NoticeBar* bar) { return !bar->isVisible(); });
    qsizetype next = 0;
    for (qsizetype i = 0; i + 1 < bars.size(); ++i)
        if (bars[i]->isAncestorOf(QApplication::focusWidget()))
            next = i + 1;
    if (!bars.isEmpty())
        bars[next]->takeKeyboard();
}

void showAbout(QWidget* parent)
{
    QMessageBox::about(parent, QMenu::tr("About Clyde"),
                       QMenu::tr("<h3>Clyde %1</h3><p>The OpenCL kernel workbench: write a kernel, press Run, and see "
                                 "its data, its time and its mistakes.<p>Free software under the GNU General Public "
                                 "License, version 3. Made with Qt %2, QScintilla and QCustomPlot.")
                           .arg(CLYDE_VERSION, qVersion()));
}

} // namespace

Menus::Menus(QMainWindow& window, EditorArea& editors)
{
    QMenuBar* bar = window.menuBar();
    file = bar->addMenu(QMenu::tr("&File"));
    editors.commands().fillFileMenu(file);
    file->addSeparator();
    examples = addExamplesMenu(file, editors);
    file->addSeparator();
    fileTools = {file, file->addSeparator()};
    file->addAction(QMenu::tr("&Quit"), &window, &QWidget::close)->setShortcut(Qt::CTRL | Qt::Key_Q);

    edit = bar->addMenu(QMenu::tr("&Edit"));
    editors.commands().fillEditMenu(edit);

    view = bar->addMenu(QMenu::tr("&View"));
    view->addAction(QMenu::tr("&Editor"), &editors,
                    [&editors] {
                        editors.activateWindow();
                        if (editors.current())
                            editors.setCurrent(editors.current());
                    })
        ->setShortcut(Qt::ALT | Qt::Key_0);
    view->addAction(QMenu::tr("&Notice"), &window, [&window] { visitNotice(window); })
        ->setShortcut(Qt::ALT | Qt::Key_N);
    panels = view->addMenu(QMenu::tr("&Panels"));
    view->addSeparator();
    addThemeMenu(view);
    view->addSeparator();
    editors.commands().fillViewMenu(view);

    code = bar->addMenu(QMenu::tr("&Code"));
    run = bar->addMenu(QMenu::tr("&Run"));
    trace = bar->addMenu(QMenu::tr("&Trace"));
    help = bar->addMenu(QMenu::tr("&Help"));
    help->addAction(QMenu::tr("&About Clyde"), &window, [&window] { showAbout(&window); });
}

} // namespace clyde
