#include "gui/tune/feature.h"

#include "gui/editor/editor_area.h"
#include "gui/forms/launch_panel.h"
#include "gui/tune/tune_controller.h"
#include "gui/tune/tune_panel.h"

namespace clyde {
namespace {

TuneActions addTuneActions(const ActionGroup& menu, TuneController& controller)
{
    const auto add = [&](const CommandSpec& command, const std::function<void()>& act) {
        return menu.add(command, &controller, act);
    };
    return {add({"tune", "tune", QObject::tr("T&une"), Qt::CTRL | Qt::Key_U,
                 QObject::tr("Find the fastest local size, defines and params")},
                [&controller] { controller.start(); }),
            add({"resumeTuning",
                 "continue",
                 QObject::tr("Resume Tuning"),
                 {},
                 QObject::tr("Go on from where the search stopped")},
                [&controller] { controller.resume(); }),
            add({"applyBest", "tick", QObject::tr("Apply Best Configuration"), Qt::CTRL | Qt::SHIFT | Qt::Key_U,
                 QObject::tr("Write the fastest configuration into the experiment")},
                [&controller] { controller.apply(controller.record()->best()->index); }),
            add({"exportT4",
                 "export",
                 QObject::tr("Export Tuning Results…"),
                 {},
                 QObject::tr("Export the results in the T4 auto-tuning format")},
                [&controller] { emit controller.exportAsked(); })};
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
    auto* controller = new TuneController(parts.context);
    auto* menu = new QMenu(QObject::tr("T&uning"), parts.menus.run);
    parts.workflowMenu.add(menu->menuAction());
    const TuneActions actions = addTuneActions({menu}, *controller);
    parts.workflowButtons.add(actions.start);
    auto* panel = new TunePanel(*controller, actions, parts.editors);
    parts.docks.add("tune", QObject::tr("Tune"), panel, DockLayout::Place::LowerRight, false);

    QObject::connect(panel, &TunePanel::valuesAsked, panel, [launch = parts.panels.launch, &docks = parts.docks] {
        docks.reveal(launch);
        launch->openPage(LaunchPanel::Compare);
    });
    QObject::connect(controller, &TuneController::exportAsked, panel, &TunePanel::exportT4);
    QObject::connect(controller, &TuneController::started, panel,
                     [panel, &docks = parts.docks] { docks.reveal(panel); });
    QObject::connect(controller, &TuneController::changed, panel,
                     [actions, controller] { enableTuneActions(actions, *controller); });
    enableTuneActions(actions, *controller);
}

} // namespace clyde
