#include "gui/panels/device_picker.h"

#include <QAbstractItemView>

#include <array>

namespace clyde {

QString describeDevice(const DeviceInfo& device)
{
    constexpr std::array types{"CPU", "GPU", "Accelerator", "Device"};
    return QString::fromStdString(
        fmt::format("{}: {} ({})", types.at(static_cast<std::size_t>(device.type)), device.name, device.platform));
}

DevicePicker::DevicePicker(QWidget* parent) : QComboBox(parent)
{
    setAccessibleName(tr("Device"));
    setPlaceholderText(tr("Looking for devices…"));
    setSizeAdjustPolicy(AdjustToContents);
    setMinimumContentsLength(20);
    setMaximumWidth(80 * fontMetrics().averageCharWidth());
    setFocusPolicy(Qt::TabFocus);
    connect(this, &QComboBox::activated, this, [this] { emit deviceChosen(currentData().toString().toStdString()); });
}

void DevicePicker::setDevices(const DeviceList& list, const std::string& currentId)
{
    clear();
    setPlaceholderText(tr("No OpenCL device"));
    for (const DeviceInfo& device : list.devices)
        addItem(describeDevice(device), QString::fromStdString(device.id));
    setCurrentIndex(findData(QString::fromStdString(currentId)));
    setToolTip("<p>" + (count() > 0 ? currentText() : placeholderText()).toHtmlEscaped());
    view()->setMinimumWidth(view()->sizeHintForColumn(0) + 2 * fontMetrics().height());
}

} // namespace clyde
