#include "gui/shell/device_selection.h"

#include "device/device_choice.h"
#include "device/simulator_device.h"
#include "gui/shell/engines.h"

#include <QSettings>

namespace clyde {
namespace {

constexpr auto deviceIdKey = "device/id";
constexpr auto deviceNameKey = "device/name";
constexpr auto hostsKey = "device/hosts";

const DeviceInfo* findDeviceById(const DeviceList& list, const std::string& id)
{
    const auto found = std::ranges::find(list.devices, id, &DeviceInfo::id);
    return found == list.devices.end() ? nullptr : &*found;
}

Error whyThereIsNoDevice(const DeviceList& list)
{
    Error trouble{"No OpenCL device was found, so kernels run on the simulator"};
    // The first only says that there is none, and what to install. The others are drivers that failed.
    for (std::size_t problem = 1; problem < list.problems.size(); ++problem)
        trouble.help += fmt::format("{}\n{}\n", list.problems[problem].message, list.problems[problem].help);
    trouble.help += "Devices says how to add a driver.";
    return trouble;
}

std::string rememberedDeviceId()
{
    return QSettings().value(deviceIdKey).toString().toStdString();
}

} // namespace

DeviceSelection::DeviceSelection(Engines& engines) : m_engines(engines)
{
    connect(this, &DeviceSelection::changed, this, &DeviceSelection::listChanged);
}

void DeviceSelection::refresh()
{
    if (isKnown())
        forget({}, m_engines.side);
    m_engines.device.submit(
        {}, [again = isKnown()](Session& session) { return DeviceList(session.devices(again)); }, this,
        [this](std::optional<DeviceList> list) {
            m_list = std::move(list);
            chooseRemembered();
        });
    if (const std::string host = hostOf(rememberedDeviceId()); !host.empty())
        m_remote.try_emplace(host);
    for (const auto& [host, machine] : m_remote)
        ask(host);
}

DeviceList DeviceSelection::list() const
{
    DeviceList all = m_list.value_or(DeviceList());
    for (const auto& [host, machine] : m_remote) {
        std::ranges::copy(machine.list.devices, std::back_inserter(all.devices));
        std::ranges::copy(machine.list.problems, std::back_inserter(all.problems));
    }
    return all;
}

void DeviceSelection::choose(const std::string& id)
{
    const DeviceList all = list();
    const DeviceInfo* device = findDeviceById(all, id);
    if (!device)
        return;
    QSettings settings;
    settings.setValue(deviceIdKey, QString::fromStdString(device->id));
    settings.setValue(deviceNameKey, QString::fromStdString(fullNameOf(*device)));
    m_currentId = device->id;
    m_holdsSimulator = false;
    emit changed();
}

void DeviceSelection::holdSimulator(bool isHeld)
{
    if (std::exchange(m_holdsSimulator, isHeld) != isHeld)
        chooseRemembered();
}

void DeviceSelection::setSubGroupSize(std::uint64_t size)
{
    m_subGroupSize = size;
    emit changed();
}

QStringList DeviceSelection::hosts()
{
    return QSettings().value(hostsKey).toStringList();
}

bool DeviceSelection::isConnecting(const QString& host) const
{
    const auto found = m_remote.find(host.toStdString());
    return found != m_remote.end() && found->second.connecting.isPending();
}

void DeviceSelection::addHost(const QString& host)
{
    m_remote[host.toStdString()].isToBeChosen = true;
    ask(host.toStdString());
    emit listChanged();
}

void DeviceSelection::abandonHost(const QString& host)
{
    if (!hosts().contains(host))
        disconnectFrom(host.toStdString());
    else if (const auto found = m_remote.find(host.toStdString()); found != m_remote.end())
        found->second.isToBeChosen = false;
}

void DeviceSelection::removeHost(const QString& host)
{
    QStringList rest = hosts();
    rest.removeAll(host);
    QSettings settings;
    settings.setValue(hostsKey, rest);
    if (hostOf(rememberedDeviceId()) == host.toStdString())
        settings.remove(deviceIdKey);
    disconnectFrom(host.toStdString());
    chooseRemembered();
}

void DeviceSelection::ask(const std::string& host)
{
    RemoteMachine& machine = m_remote.at(host);
    if (machine.connecting.isPending())
        return;
    if (machine.engine == nullptr)
        machine.engine = new Engine(this);
    for (Engine* engine : {&m_engines.device, &m_engines.side})
        forget(host, *engine);
    machine.connecting = machine.engine->submit(
        {}, [host](Session& session) { return DeviceList(session.devicesOf(host, true)); }, this,
        [this, host](std::optional<DeviceList> list) {
            if (list)
                takeRemoteList(host, std::move(*list));
        });
}

void DeviceSelection::takeRemoteList(const std::string& host, DeviceList list)
{
    const QString name = QString::fromStdString(host);
    const Result<DeviceInfo> best = chooseDevice(list, "");
    RemoteMachine& machine = m_remote.at(host);
    machine.list = std::move(list);
    const bool wasAskedFor = std::exchange(machine.isToBeChosen, false);
    const bool isRemembered = hosts().contains(name);

    if (best && !isRemembered)
        QSettings().setValue(hostsKey, hosts() << name);
    if (!best && !isRemembered)
        disconnectFrom(host);
    if (best && wasAskedFor)
        choose(best->id);
    else if (hostOf(rememberedDeviceId()) == host)
        chooseRemembered();
    else
        emit listChanged();
    if (!best && isRemembered && wasAskedFor && hostOf(rememberedDeviceId()) != host)
        emit troubleFound({.message = "No remote device: " + best.error().message, .help = best.error().help});
    emit hostAnswered(name, best ? std::nullopt : std::optional(best.error()));
}

void DeviceSelection::disconnectFrom(const std::string& host)
{
    if (const auto machine = m_remote.extract(host)) {
        machine.mapped().connecting.cancel();
        machine.mapped().engine->deleteLater();
    }
    for (Engine* engine : {&m_engines.device, &m_engines.side})
        forget(host, *engine);
}

/// Makes a session ask that machine's drivers anew, and let go of its link.
void DeviceSelection::forget(const std::string& host, Engine& engine)
{
    const auto work = [host](Session& session) {
        session.forget(host);
        return true;
    };
    engine.submit({}, work, this, [](std::optional<bool>) {});
}

void DeviceSelection::chooseRemembered()
{
    if (!m_list)
        return;
    const std::string remembered = m_holdsSimulator ? std::string(simulatorId) : rememberedDeviceId();
    const auto machine = m_remote.find(hostOf(remembered));
    const bool isAwaited = machine != m_remote.end() && machine->second.connecting.isPending();
    if (const DeviceList all = list(); isAwaited || findDeviceById(all, remembered)) {
        m_currentId = remembered;
        emit changed();
        return;
    }
    // The choice stays remembered, so that a device that comes back is used again.
    const auto device = chooseDevice(*m_list, remembered.empty() ? "" : "cpu").or_else([this](const Error&) {
        return chooseDevice(*m_list, "");
    });
    m_currentId = device ? device->id : simulatorId;
    emit changed();

    const std::string lastUsed = QSettings().value(deviceNameKey).toString().toStdString();
    const std::string instead = fmt::format("Kernels now run on {}.", device ? device->name : "the simulator");
    if (machine != m_remote.end() && machine->second.list.devices.empty())
        emit troubleFound({.message = fmt::format("{}, the device that you last used, is out of reach: {}", lastUsed,
                                                  machine->second.list.problems.front().message),
                           .help = instead});
    else if (!device)
        emit troubleFound(whyThereIsNoDevice(*m_list));
    else if (!remembered.empty())
        emit troubleFound({.message = lastUsed + ", the device that you last used, is gone", .help = instead});
}

} // namespace clyde
