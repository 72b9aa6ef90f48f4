#include "gui/welcome/feature.h"

#include "gui/course/course.h"
#include "gui/editor/editor_area.h"
#include "gui/editor/notice_bar.h"
#include "gui/shell/examples.h"
#include "gui/theme/empty_state.h"
#include "gui/theme/theme.h"
#include "gui/welcome/command_palette.h"
#include "gui/welcome/kernel_templates.h"
#include "gui/welcome/report_export.h"
#include "gui/welcome/welcome_page.h"

#include <QBoxLayout>
#include <QMenuBar>
#include <QSettings>
#include <QToolButton>

namespace clyde {
namespace {

constexpr auto greetedKey = "welcome/greeted";

QAction* addWelcomePage(const WindowParts& parts, Course& course)
{
    const auto toggle = [parts, &course, page = QPointer<WelcomePage>()]() mutable {
        if (page && page->isVisible())
            return page->dismiss();
        if (!page) {
            page = new WelcomePage(parts.window, parts.editors, course);
            QObject::connect(&parts.context, &WorkbenchContext::workingChanged, page, [page, &context = parts.context] {
                if (context.isWorking())
                    page->dismiss();
            });
        }
        page->present();
    };
    const ActionGroup top{parts.menus.help, parts.menus.help->actions().constFirst()};
    QAction* action = top.add({"welcome", "home", QObject::tr("&Welcome"), Qt::Key_F1}, &parts.window, toggle);
    parts.editors.emptyState()->addButton(action);
    return action;
}

/// A very first start opens an example, and says what else there is.
void greetOnFirstStart(EditorArea& editors, WorkbenchContext& context, QAction& welcome, Course& course)
{
    if (QSettings().contains(greetedKey))
        return;
    const auto greet = [&](const Document* first) {
        if (!QString::fromStdString(first->path()).startsWith(exampleCopiesFolder()))
            return;
        QSettings().setValue(greetedKey, true);
        first->notice()->tell(Severity::Note, QObject::tr("Welcome. Press F5 to run this example."),
                              {{QObject::tr("More Examples"), [&welcome] { welcome.trigger(); }},
                               {QObject::tr("Learn OpenCL"), [&course] { course.resume(); }}});
        NoticeBar* bar = first->notice();
        QObject::connect(&context, &WorkbenchContext::runningChanged, bar,
                         [bar, greeting = bar->text()] { bar->withdraw(greeting); });
    };
    QObject::connect(&editors, &EditorArea::documentOpened, &welcome, greet, Qt::SingleShotConnection);
}

void addTemplates(QMenu& file, EditorArea& editors)
{
    auto* menu = new QMenu(QObject::tr("New from &Template"), &file);
    for (const KernelTemplate& start : kernelTemplates())
        menu->addAction(icon(start.icon), QObject::tr(start.title), &editors,
                        [&editors, &start] { startFromTemplate(editors, start); });
    file.insertMenu(editors.commands().open, menu);
}

void addReport(const WindowParts& parts)
{
    auto* report = new ReportExport(parts.context, *parts.editors.notice(), parts.window);
    const CommandSpec save{"saveReport", "export", QObject::tr("Save Re&port…"), Qt::CTRL | Qt::SHIFT | Qt::Key_R};
    needExperiment(parts.menus.fileTools.add(save, report, [report] { report->askWhereToSave(); }), parts.context);
}

QAction* addPalette(QMainWindow& window, QMenu& view)
{
    const CommandSpec show{"commandPalette", "search", QObject::tr("&Commands…"), Qt::CTRL | Qt::SHIFT | Qt::Key_P};
    return ActionGroup{&view, view.actions().constFirst()}.add(show, &window,
                                                               [&window] { new CommandPalette(window); });
}

void addPresentationMode(const ActionGroup& group)
{
    Theme& theme = Theme::instance();
    const CommandSpec toggle{"presentation", "present", QObject::tr("Presentation &Mode"),
                             Qt::CTRL | Qt::ALT | Qt::Key_P};
    QAction* action = group.add(toggle, &theme, [&theme] { theme.setLargeType(!theme.hasLargeType()); });
    action->setCheckable(true);
    action->setChecked(theme.hasLargeType());
}

void addCornerButtons(QMenuBar& bar, const QList<QAction*>& actions)
{
    auto* corner = new QWidget;
    auto* layout = new QHBoxLayout(corner);
    layout->setContentsMargins(0, 0, 4, 0);
    layout->setSpacing(2);
    for (QAction* action : actions) {
        QToolButton* button = makeCommandButton(action);
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        button->setFocusPolicy(Qt::NoFocus);
        layout->addWidget(button);
    }
    bar.setCornerWidget(corner);
}

} // namespace

void addWelcome(const WindowParts& parts, Course& course)
{
    QAction* welcome = addWelcomePage(parts, course);
    greetOnFirstStart(parts.editors, parts.context, *welcome, course);
    addTemplates(*parts.menus.file, parts.editors);
    addReport(parts);
    addPresentationMode({parts.menus.view, parts.editors.commands().zoomIn});
    addCornerButtons(*parts.window.menuBar(), {addPalette(parts.window, *parts.menus.view), welcome});
}

} // namespace clyde
