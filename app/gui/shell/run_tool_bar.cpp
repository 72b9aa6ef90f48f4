#include "gui/shell/run_tool_bar.h"

#include "gui/panels/device_hosts_dialog.h"
#include "gui/panels/device_picker.h"
#include "gui/panels/device_dialog.h"
#include "gui/theme/icons.h"
#include "gui/shell/device_selection.h"
#include "gui/shell/workbench_context.h"
#include "plan/device_choice.h"
#include "plan/simulator_device.h"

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
    : QToolBar(tr("Run"), parent), m_context(context), m_devices(devices), m_picker(new DevicePicker)
{
    setObjectName("runToolBar");
    setMovable(false);
    setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    setIconSize({16, 16});
    toggleViewAction()->setVisible(false);

    m_run = addCommand("run", tr("&Run"), tr("Build and run the experiment"), {Qt::Key_F5, Qt::CTRL | Qt::Key_R});
    m_build = addCommand("build", tr("&Build"), tr("Build without running"), {Qt::CTRL | Qt::Key_B});
    m_check = addCommand("check", tr("&Check"), tr("Find races, bad accesses and uninitialised reads on a simulator"),
                         {Qt::Key_F7});
    m_stop = addCommand("stop", tr("&Stop"), tr("End the build, the run or the check"), {Qt::SHIFT | Qt::Key_F5});
    m_live = addCommand("live", tr("&Live"), tr("Run again after each change"), {Qt::CTRL | Qt::Key_F5});
    m_live->setCheckable(true);
    addSeparator();
    addWidget(m_picker);
    m_showDevices = addCommand("device", tr("&Devices…"), tr("Show each device's properties and limits"),
                             {Qt::CTRL | Qt::SHIFT | Qt::Key_D});
    m_chooseDevice = new QAction(tr("Choose De&vice"), this);
    m_chooseDevice->setShortcut(Qt::CTRL | Qt::Key_K);
    m_addHost = new QAction(icon("add"), tr("Add Remote &Machine…"), this);
    m_addHost->setObjectName("addRemoteMachine");

    connect(m_run, &QAction::triggered, &context, [&context] {
        finishCellEdit();
        context.run();
    });
    connect(m_build, &QAction::triggered, &context, &WorkbenchContext::build);
    connect(m_check, &QAction::triggered, &context, [&context] {
        finishCellEdit();
        context.check();
    });
    connect(m_stop, &QAction::triggered, &context, &WorkbenchContext::stop);
    connect(m_live, &QAction::toggled, &context, &WorkbenchContext::setLive);
    connect(m_chooseDevice, &QAction::triggered, m_picker, &QComboBox::showPopup);
    connect(m_showDevices, &QAction::triggered, this, &RunToolBar::showDeviceDialog);
    connect(m_addHost, &QAction::triggered, this, &RunToolBar::showHostsDialog);
    connect(m_picker, &DevicePicker::deviceChosen, &devices, &DeviceSelection::choose);
    connect(&devices, &DeviceSelection::listChanged, this, &RunToolBar::showDevices);
    connect(&context, &WorkbenchContext::activeChanged, this, &RunToolBar::enableCommands);
    connect(&context, &WorkbenchContext::workingChanged, this, &RunToolBar::enableCommands);
    enableCommands();
}

QAction* RunToolBar::addCommand(const QString& iconName, const QString& text, const QString& tip,
                                const QList<QKeySequence>& keys)
{
    QAction* action = addAction(icon(iconName), text);
    action->setObjectName(iconName);
    action->setShortcuts(keys);
    // Floating panels are windows of their own.
    action->setShortcutContext(Qt::ApplicationShortcut);
    action->setToolTip(QString("%1 (%2)").arg(tip, keys.front().toString(QKeySequence::NativeText)));
    return action;
}

void RunToolBar::fillRunMenu(QMenu* menu) const
{
    menu->addActions({m_run, m_build, m_check, m_stop, m_live});
    menu->addSeparator();
    menu->addActions({m_chooseDevice, m_showDevices, m_addHost});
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

void RunToolBar::enableCommands()
{
    m_run->setEnabled(!m_context.experimentPath().empty());
    m_build->setEnabled(m_run->isEnabled());
    m_check->setEnabled(m_run->isEnabled());
    m_stop->setEnabled(m_context.canStop());
}

} // namespace clyde
