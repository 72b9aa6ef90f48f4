#pragma once

#include "plan/device_info.h"

#include <QObject>

#include <optional>

namespace clyde {

class Engine;

/// The devices that the drivers offer, and the one in use, which is remembered between sessions.
class DeviceSelection : public QObject {
    Q_OBJECT

public:
    explicit DeviceSelection(Engine& engine, QObject* parent = nullptr);

    /// Asks the drivers, or asks them again.
    void refresh();
    /// Whether the drivers have answered yet.
    bool isKnown() const { return m_list.has_value(); }
    DeviceList list() const { return m_list.value_or(DeviceList()); }
    /// Empty while there is no device.
    const std::string& currentId() const { return m_currentId; }
    void choose(const std::string& id);

signals:
    void changed();
    /// The remembered device is gone, or there is none at all.
    void troubleFound(const clyde::Error& trouble);

private:
    void takeList(DeviceList list);

    Engine& m_engine;
    std::optional<DeviceList> m_list;
    std::string m_currentId;
};

} // namespace clyde
