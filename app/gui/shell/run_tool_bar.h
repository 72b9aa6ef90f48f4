#pragma once

#include "gui/widgets/commands.h"

#include <QToolBar>

namespace clyde {

class DevicePicker;
class DeviceSelection;
class DeviceDialog;
class WorkbenchContext;

/// The device, and the commands that put it to work.
class RunToolBar : public QToolBar {
    Q_OBJECT

public:
    RunToolBar(WorkbenchContext& context, DeviceSelection& devices, QWidget* parent = nullptr);

    /// Gives the place in the menu for further workflows.
    ActionGroup fillRunMenu(QMenu* menu, QAction* checkAfterRun) const;
    ActionGroup workflowButtons() { return {this, m_live}; }

private:
    void showDeviceDialog();
    void showHostsDialog();
    void askForSubGroupSize();
    void showDevices();

    DeviceSelection& m_devices;
    DevicePicker* m_picker;
    DeviceDialog* m_dialog = nullptr;
    QAction* m_run;
    QAction* m_build;
    QAction* m_check;
    QAction* m_stop;
    QAction* m_live;
    QAction* m_chooseDevice;
    QAction* m_showDevices;
    QAction* m_addHost;
};

} // namespace clyde
