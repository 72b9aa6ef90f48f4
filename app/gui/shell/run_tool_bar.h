#pragma once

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

    void fillRunMenu(QMenu* menu) const;
    void showDeviceDialog();

private:
    QAction* addCommand(const QString& iconName, const QString& text, const QString& tip,
                        const QList<QKeySequence>& keys);
    void showHostsDialog();
    void askForSubGroupSize();
    void showDevices();
    void enableCommands();

    WorkbenchContext& m_context;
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
