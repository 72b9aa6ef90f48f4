#pragma once

#include "plan/device_info.h"

#include <QComboBox>

namespace clyde {

/// "GPU: NVIDIA H200 (NVIDIA CUDA)"
QString describeDevice(const DeviceInfo& device);

/// A drop-down list of devices.
class DevicePicker : public QComboBox {
    Q_OBJECT

public:
    explicit DevicePicker(QWidget* parent = nullptr);

    void setDevices(const DeviceList& list, const std::string& currentId);

signals:
    void deviceChosen(const std::string& id);
};

} // namespace clyde
