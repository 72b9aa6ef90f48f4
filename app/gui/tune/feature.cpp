#include "gui/tune/feature.h"

#include "gui/editor/editor_area.h"
#include "gui/tune/tune_controller.h"
#include "gui/tune/tune_panel.h"
#include "gui/widgets/commands.h"
#include "gui/shell/dock_layout.h"
#include "gui/shell/menus.h"
#include "gui/shell/run_tool_bar.h"
#include "gui/shell/workbench_context.h"

#include <QAction>
#include <QMenu>

namespace clyde {
namespace {

TuneActions addTuneActions(QMenu& runMenu, QAction* before)
{
    auto* menu = new QMenu(QObject::tr("T&uning"), &runMenu);
    runMenu.insertMenu(before, menu);
    const auto add = [menu](const char* name, const char* iconName, const QString& text, const QString& tip) {
        QAction* action = makeCommand(menu, name, iconName, text);
        action->setToolTip(tip);
        menu->addAction(action);
        return action;
    };
    const TuneActions actions{add("tune", "tune", QObject::tr("T&une"),
                                  QObject::tr("Find the fastest local size, defines and params (Ctrl+U)")),
                              add("resumeTuning", "continue", QObject::tr("Resume Tuning"),
                                  QObject::tr("Go on from where the search stopped")),
                              add("applyBest", "tick", QObject::tr("Apply Best Configuration"),
                                  QObject::tr("Write the fastest configuration into the experiment (Ctrl+Shift+U)")),
                              add("exportT4", "export", QObject::tr("Export Tuning Results…"),
                                  QObject::tr("Export the results in the T4 auto-tuning format"))};
    actions.start->setShortcut(Qt::CTRL | Qt::Key_U);
    actions.applyBest->setShortcut(Qt::CTRL | Qt::SHIFT | Qt::Key_U);
    return actions;
}

void enableTuneActions(const TuneActions& actions, const TuneController& controller)
{
    const bool hasResults = !controller.isBusy() && controller.record();
    actions.start->setEnabled(!controller.isBusy() && !controller.context().experimentPath().empty());
    actions.resume->setEnabled(controller.canResume());
    actions.applyBest->setEnabled(hasResults && controller.record()->best() && !controller.isStale());
    actions.exportT4->setEnabled(hasResults);
}

} // namespace

void addTune(const WindowParts& parts)
{
    auto* controller = new TuneController(parts.context, parts.engine);
    const TuneActions actions = addTuneActions(*parts.menus.run, parts.toolBar.findChild<QAction*>("stop"));
    parts.toolBar.insertAction(parts.toolBar.findChild<QAction*>("live"), actions.start);
    auto* panel = new TunePanel(*controller, actions, parts.editors);
    parts.docks.add("tune", QObject::tr("Tune"), panel, DockLayout::Place::LowerRight, false);

    QObject::connect(actions.start, &QAction::triggered, controller, &TuneController::start);
    QObject::connect(actions.resume, &QAction::triggered, controller, &TuneController::resume);
    QObject::connect(actions.applyBest, &QAction::triggered, controller,
                     [controller] { controller->apply(controller->record()->best()->index); });
    QObject::connect(actions.exportT4, &QAction::triggered, panel, &TunePanel::exportT4);
    QObject::connect(controller, &TuneController::started, panel,
                     [panel, &docks = parts.docks] { docks.reveal(panel); });
    QObject::connect(controller, &TuneController::changed, panel,
                     [actions, controller] { enableTuneActions(actions, *controller); });
    enableTuneActions(actions, *controller);
}

} // namespace clyde
