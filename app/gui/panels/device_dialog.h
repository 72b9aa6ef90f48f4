#pragma once

#include "device/device_info.h"

#include <QDialog>

class QLabel;
class QLineEdit;
class QTreeWidget;

namespace clyde {

class DevicePicker;

/// Each device's properties and limits, to search, and what is wrong with the drivers that gave none.
class DeviceDialog : public QDialog {
    Q_OBJECT

public:
    explicit DeviceDialog(QWidget* parent = nullptr);

    void setDevices(const DeviceList& list, const std::string& currentId);

signals:
    void deviceChosen(const std::string& id);
    void refreshRequested();

private:
    const DeviceInfo* shownDevice() const;
    void fill();
    void copyRows() const;

    DeviceList m_list;
    DevicePicker* m_picker;
    QLabel* m_problems;
    QLineEdit* m_search;
    QTreeWidget* m_properties;
    QPushButton* m_use;
};

} // namespace clyde
