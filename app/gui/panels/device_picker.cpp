#include "gui/panels/device_picker.h"

#include "device/device_choice.h"
#include "device/simulator_device.h"

#include <QAbstractItemView>

#include <array>

namespace clyde {

QString describeDevice(const DeviceInfo& device)
{
    if (isSimulator(device))
        return DevicePicker::tr("Simulator (built in)");
    constexpr std::array types{"CPU", "GPU", "Accelerator", "Device"};
    const std::string host = hostOf(device.id);
    return QString::fromStdString(fmt::format("{}{}: {} ({})", types.at(static_cast<std::size_t>(device.type)),
                                              host.empty() ? "" : " on " + host, device.name, device.platform));
}

DevicePicker::DevicePicker(QWidget* parent) : QComboBox(parent)
{
    setAccessibleName(tr("Device"));
    setPlaceholderText(tr("Looking for devices…"));
    setSizeAdjustPolicy(AdjustToContents);
    setMinimumContentsLength(20);
    setMaximumWidth(80 * fontMetrics().averageCharWidth());
    setFocusPolicy(Qt::TabFocus);
    connect(this, &QComboBox::activated, this, &DevicePicker::takeRow);
}

void DevicePicker::setDevices(const DeviceList& list, const std::string& currentId)
{
    clear();
    m_commands.clear();
    const QString host = QString::fromStdString(hostOf(currentId));
    setPlaceholderText(host.isEmpty() ? tr("No OpenCL device") : tr("Connecting to %1…").arg(host));
    for (const DeviceInfo& device : list.devices)
        addItem(describeDevice(device), QString::fromStdString(device.id));
    setCurrentIndex(m_deviceRow = findData(QString::fromStdString(currentId)));
    setToolTip("<p>" + (m_deviceRow >= 0 ? currentText() : placeholderText()).toHtmlEscaped());
    fitList();
}

void DevicePicker::addCommand(const QString& text, const std::function<void()>& act)
{
    if (m_commands.empty() && count() > 0)
        insertSeparator(count());
    m_commands[count()] = act;
    addItem(text);
    setCurrentIndex(m_deviceRow);
    fitList();
}

void DevicePicker::takeRow(int row)
{
    if (!m_commands.contains(row)) {
        m_deviceRow = row;
        emit deviceChosen(itemData(row).toString().toStdString());
        return;
    }
    setCurrentIndex(m_deviceRow);
    const std::function<void()> act = m_commands[row]; // it may refill the list
    act();
}

void DevicePicker::fitList()
{
    view()->setMinimumWidth(view()->sizeHintForColumn(0) + 2 * fontMetrics().height());
}

} // namespace clyde
