#pragma once

#include "device/device_info.h"
#include "engine/job.h"

#include <QObject>

#include <map>
#include <optional>

namespace clyde {

class Engine;
class Engines;

/// The devices of this machine and of the remote ones that were added, and the device in use. The machines and the
/// choice are remembered between sessions. Only the machine of that device is connected to unasked.
class DeviceSelection : public QObject {
    Q_OBJECT

public:
    explicit DeviceSelection(Engines& engines);

    /// Asks the drivers, or asks them again.
    void refresh();
    /// Whether this machine's drivers have answered yet.
    bool isKnown() const { return m_list.has_value(); }
    /// This machine's, then those of each remote machine that has answered.
    DeviceList list() const;
    /// Empty until the drivers have answered. It is not in the list while its machine is being connected to.
    const std::string& currentId() const { return m_currentId; }
    void choose(const std::string& id);
    /// Uses the simulator until it is let go or another device is chosen. The remembered choice stays.
    void holdSimulator(bool isHeld);
    /// On the simulator; nothing unless the user has chosen one since the start.
    std::optional<std::uint64_t> subGroupSize() const { return m_subGroupSize; }
    void setSubGroupSize(std::uint64_t size);

    static QStringList hosts();
    bool isConnecting(const QString& host) const;
    /// Connects. If the machine has devices, it is remembered and its best device is chosen.
    void addHost(const QString& host);
    /// Gives up connecting.
    void abandonHost(const QString& host);
    void removeHost(const QString& host);

signals:
    /// The device in use may be another.
    void changed();
    /// The list or the hosts may be others, as also after changed().
    void listChanged();
    /// The remembered device is gone, a remembered machine does not answer, or there is no real device at all.
    void troubleFound(const clyde::Error& trouble);
    void hostAnswered(const QString& host, const std::optional<clyde::Error>& failure);

private:
    struct RemoteMachine {
        Engine* engine = nullptr; ///< its own, so that a slow connection holds no work up; it keeps the link open
        DeviceList list;
        Job connecting;
        bool isToBeChosen = false;
    };

    void ask(const std::string& host);
    void takeRemoteList(const std::string& host, DeviceList list);
    void disconnectFrom(const std::string& host);
    void forget(const std::string& host, Engine& engine);
    void chooseRemembered();

    Engines& m_engines;
    std::optional<DeviceList> m_list;
    std::map<std::string, RemoteMachine> m_remote;
    std::string m_currentId;
    bool m_holdsSimulator = false;
    std::optional<std::uint64_t> m_subGroupSize;
};

} // namespace clyde
