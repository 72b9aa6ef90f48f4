#pragma once

#include "device/device_info.h"

#include <QComboBox>

#include <functional>
#include <map>

namespace clyde {

/// "GPU: NVIDIA H200 (NVIDIA CUDA)", or "GPU on HOST: ..."
QString describeDevice(const DeviceInfo& device);

/// A drop-down list of devices.
class DevicePicker : public QComboBox {
    Q_OBJECT

public:
    explicit DevicePicker(QWidget* parent = nullptr);

    void setDevices(const DeviceList& list, const std::string& currentId);
    /// Adds a row below the devices that does something. The device in use stays shown.
    void addCommand(const QString& text, const std::function<void()>& act);

signals:
    void deviceChosen(const std::string& id);

private:
    void takeRow(int row);
    void fitList();

    int m_deviceRow = -1;
    std::map<int, std::function<void()>> m_commands; ///< by row
};

} // namespace clyde
