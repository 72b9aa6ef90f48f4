#pragma once

#include "gui/shell/dock_layout.h"
#include "gui/shell/menus.h"
#include "gui/shell/panels.h"
#include "gui/shell/workbench_context.h"
#include "gui/widgets/commands.h"

#include <QAction>
#include <QMainWindow>
#include <QMenu>

namespace clyde {

class OutcomePresenter;

/// What a feature of the window attaches itself to. All of it outlives the docks and their panels.
struct WindowParts {
    QMainWindow& window;
    EditorArea& editors;
    DeviceSelection& devices;
    WorkbenchContext& context;
    DockLayout& docks;
    Panels& panels;
    OutcomePresenter& presenter;
    Menus& menus;
    ActionGroup workflowMenu;    ///< in the Run menu, above Stop
    ActionGroup workflowButtons; ///< on the tool bar, before Live
};

/// Keeps a command disabled while no experiment is open.
inline QAction* needExperiment(QAction* action, const WorkbenchContext& context)
{
    const auto enable = [action, &context] { action->setEnabled(!context.experimentPath().empty()); };
    QObject::connect(&context, &WorkbenchContext::activeChanged, action, enable);
    enable();
    return action;
}

} // namespace clyde
