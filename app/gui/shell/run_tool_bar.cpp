#include "gui/shell/run_tool_bar.h"

#include "device/device_choice.h"
#include "device/simulator_device.h"
#include "gui/panels/device_dialog.h"
#include "gui/panels/device_hosts_dialog.h"
#include "gui/panels/device_picker.h"
#include "gui/shell/device_selection.h"
#include "gui/shell/window_parts.h"
#include "gui/theme/icons.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QInputDialog>
#include <QMenu>

namespace clyde {
namespace {

/// A cell that is being typed in takes its value when it loses the keyboard.
void finishCellEdit()
{
    QWidget* const typedIn = QApplication::focusWidget();
    for (QWidget* widget = typedIn; widget; widget = widget->parentWidget())
        if (qobject_cast<QAbstractItemView*>(widget) && widget != typedIn) {
            typedIn->clearFocus();
            return widget->setFocus();
        }
}

} // namespace

RunToolBar::RunToolBar(WorkbenchContext& context, DeviceSelection& devices, QWidget* parent)
    : QToolBar(tr("Run"), parent), m_devices(devices), m_picker(new DevicePicker)
{
    setObjectName("runToolBar");
    setMovable(false);
    setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    setIconSize({16, 16});
    toggleViewAction()->setVisible(false);

    const ActionGroup bar{this};
    m_run = bar.add({"run", "run", tr("&Run"), Qt::Key_F5, tr("Build and run the experiment")}, &context, [&context] {
        finishCellEdit();
        context.run();
    });
    m_run->setShortcuts({Qt::Key_F5, Qt::CTRL | Qt::Key_R});
    m_build = bar.add({"build", "build", tr("&Build"), Qt::CTRL | Qt::Key_B, tr("Build without running")}, &context,
                      [&context] { context.build(); });
    m_check = bar.add({"check", "check", tr("&Check"), Qt::Key_F7,
                       tr("Find races, bad accesses and uninitialised reads on a simulator")},
                      &context, [&context] {
                          finishCellEdit();
                          context.check();
                      });
    m_stop = bar.add({"stop", "stop", tr("&Stop"), Qt::SHIFT | Qt::Key_F5, tr("End the build, the run or the check")},
                     &context, [&context] { context.stop(); });
    m_stop->setEnabled(false);
    m_live = bar.add({"live", "live", tr("&Live"), Qt::CTRL | Qt::Key_F5, tr("Run again after each change")}, &context,
                     [this, &context] { context.setLive(m_live->isChecked()); });
    m_live->setCheckable(true);
    addSeparator();
    addWidget(m_picker);
    m_showDevices = bar.add({"device", "device", tr("&Devices…"), Qt::CTRL | Qt::SHIFT | Qt::Key_D,
                             tr("Show each device's properties and limits")},
                            this, [this] { showDeviceDialog(); });
    m_chooseDevice = new QAction(tr("Choose De&vice"), this);
    m_chooseDevice->setShortcut(Qt::CTRL | Qt::Key_K);
    m_addHost = new QAction(icon("add"), tr("Add Remote &Machine…"), this);
    m_addHost->setObjectName("addRemoteMachine");

    for (QAction* action : {m_run, m_build, m_check})
        needExperiment(action, context);
    connect(m_chooseDevice, &QAction::triggered, m_picker, &QComboBox::showPopup);
    connect(m_addHost, &QAction::triggered, this, &RunToolBar::showHostsDialog);
    connect(m_picker, &DevicePicker::deviceChosen, &devices, &DeviceSelection::choose);
    connect(&devices, &DeviceSelection::listChanged, this, &RunToolBar::showDevices);
    connect(&context, &WorkbenchContext::workingChanged, this,
            [this, &context] { m_stop->setEnabled(context.canStop()); });
}

ActionGroup RunToolBar::fillRunMenu(QMenu* menu, QAction* checkAfterRun) const
{
    menu->addActions({m_run, m_build, m_check, m_stop, m_live, checkAfterRun});
    menu->addSeparator();
    menu->addActions({m_chooseDevice, m_showDevices, m_addHost});
    return {menu, m_stop};
}

void RunToolBar::showDeviceDialog()
{
    if (!m_dialog) {
        m_dialog = new DeviceDialog(window());
        connect(m_dialog, &DeviceDialog::deviceChosen, &m_devices, &DeviceSelection::choose);
        connect(m_dialog, &DeviceDialog::refreshRequested, &m_devices, &DeviceSelection::refresh);
    }
    m_dialog->setDevices(m_devices.list(), m_devices.currentId());
    m_dialog->show();
    m_dialog->raise();
    m_dialog->activateWindow();
}

void RunToolBar::showHostsDialog()
{
    auto* dialog = new DeviceHostsDialog(window());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setHosts(DeviceSelection::hosts());
    connect(dialog, &DeviceHostsDialog::addRequested, &m_devices, &DeviceSelection::addHost);
    connect(dialog, &DeviceHostsDialog::addAbandoned, &m_devices, &DeviceSelection::abandonHost);
    connect(dialog, &DeviceHostsDialog::removeRequested, &m_devices, &DeviceSelection::removeHost);
    connect(&m_devices, &DeviceSelection::hostAnswered, dialog, &DeviceHostsDialog::takeOutcome);
    connect(&m_devices, &DeviceSelection::listChanged, dialog,
            [dialog] { dialog->setHosts(DeviceSelection::hosts()); });
    dialog->open();
}

void RunToolBar::askForSubGroupSize()
{
    auto* dialog = new QInputDialog(window());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Simulator"));
    dialog->setLabelText(tr("Work-items in a sub-group:"));
    dialog->setIntRange(1, largestSubGroup);
    dialog->setIntValue(int(m_devices.subGroupSize().value_or(simulatorDevice().subGroupSize)));
    connect(dialog, &QInputDialog::intValueSelected, &m_devices, &DeviceSelection::setSubGroupSize);
    dialog->open();
}

void RunToolBar::showDevices()
{
    const DeviceList list = m_devices.list();
    m_picker->setDevices(list, m_devices.currentId());
    for (const QString& host : DeviceSelection::hosts()) {
        const auto hostOfDevice = [](const DeviceInfo& device) { return hostOf(device.id); };
        if (std::ranges::count(list.devices, host.toStdString(), hostOfDevice) == 0)
            m_picker->addCommand(
                (m_devices.isConnecting(host) ? tr("Connecting to %1…") : tr("Connect to %1")).arg(host),
                [this, host] { m_devices.addHost(host); });
    }
    if (m_devices.currentId() == simulatorId)
        m_picker->addCommand(tr("Sub-group Size…"), [this] { askForSubGroupSize(); });
    m_picker->addCommand(tr("Add Remote Machine…"), [this] { m_addHost->trigger(); });
    m_showDevices->setIcon(icon(list.problems.empty() ? "device" : "warning"));
    if (m_dialog)
        m_dialog->setDevices(list, m_devices.currentId());
}

} // namespace clyde
