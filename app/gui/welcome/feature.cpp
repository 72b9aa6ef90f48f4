#include "gui/welcome/feature.h"

#include "gui/course/course.h"
#include "gui/editor/editor_area.h"
#include "gui/editor/notice_bar.h"
#include "gui/theme/empty_state.h"
#include "gui/theme/theme.h"
#include "gui/welcome/command_palette.h"
#include "gui/welcome/kernel_templates.h"
#include "gui/welcome/report_export.h"
#include "gui/welcome/welcome_page.h"
#include "gui/widgets/commands.h"
#include "gui/shell/examples.h"
#include "gui/shell/menus.h"
#include "gui/shell/workbench_context.h"

#include <QBoxLayout>
#include <QMainWindow>
#include <QMenuBar>
#include <QSettings>
#include <QToolButton>

namespace clyde {
namespace {

constexpr auto greetedKey = "welcome/greeted";

QAction* addWelcomePage(const WindowParts& parts, Course& course)
{
    QAction* action = makeCommand(&parts.window, "welcome", "home", QObject::tr("&Welcome"), QKeySequence("F1"));
    QObject::connect(action, &QAction::triggered, action, [parts, &course] {
        auto* page = parts.window.findChild<WelcomePage*>({}, Qt::FindDirectChildrenOnly);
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
    });
    parts.menus.help->insertAction(parts.menus.help->actions().constFirst(), action);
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
        QObject::connect(&context, &WorkbenchContext::runningChanged, bar, [bar, greeting = bar->text()] {
            if (bar->text() == greeting)
                bar->hide();
        });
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
    WorkbenchContext& context = parts.context;
    QAction* action =
        makeCommand(&parts.window, "saveReport", "export", QObject::tr("Save Re&port…"), QKeySequence("Ctrl+Shift+R"));
    QObject::connect(action, &QAction::triggered, new ReportExport(context, *parts.editors.notice(), parts.window),
                     &ReportExport::askWhereToSave);
    action->setEnabled(false);
    QObject::connect(&context, &WorkbenchContext::activeChanged, action,
                     [action, &context] { action->setEnabled(!context.experimentPath().empty()); });
    parts.menus.file->insertAction(parts.menus.fileEnd, action);
}

QAction* addPalette(QMainWindow& window, QMenu& view)
{
    QAction* action =
        makeCommand(&window, "commandPalette", "search", QObject::tr("&Commands…"), QKeySequence("Ctrl+Shift+P"));
    QObject::connect(action, &QAction::triggered, &window, [&window] { new CommandPalette(window); });
    view.insertAction(view.actions().constFirst(), action);
    return action;
}

void addPresentationMode(QMainWindow& window, QMenu& view, QAction* before)
{
    QAction* action =
        makeCommand(&window, "presentation", "present", QObject::tr("Presentation &Mode"), QKeySequence("Ctrl+Alt+P"));
    action->setCheckable(true);
    action->setChecked(Theme::instance().hasLargeType());
    QObject::connect(action, &QAction::toggled, &Theme::instance(), &Theme::setLargeType);
    view.insertAction(before, action);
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

void addWelcome(const WindowParts& parts)
{
    Course& course = *parts.context.findChild<Course*>();
    QAction* welcome = addWelcomePage(parts, course);
    greetOnFirstStart(parts.editors, parts.context, *welcome, course);
    addTemplates(*parts.menus.file, parts.editors);
    addReport(parts);
    addPresentationMode(parts.window, *parts.menus.view, parts.editors.commands().zoomIn);
    addCornerButtons(*parts.window.menuBar(), {addPalette(parts.window, *parts.menus.view), welcome});
}

} // namespace clyde
