#pragma once

#include <QList>

class QAction;

namespace clyde {

class DeviceSelection;
class DockLayout;
class MainWindow;
class OutcomePresenter;

/// Gives the window live checking, the Compiler panel, and the editor's look-ups, whose commands it returns.
QList<QAction*> addAssistance(MainWindow& window, const DeviceSelection& devices, OutcomePresenter& presenter,
                              DockLayout& docks);

} // namespace clyde
