#include "gui/window/device_selection.h"

#include "engine/engine.h"
#include "plan/device_choice.h"

#include <QSettings>

namespace clyde {
namespace {

constexpr auto deviceIdKey = "device/id";
constexpr auto deviceNameKey = "device/name";

const DeviceInfo* findDeviceById(const DeviceList& list, const std::string& id)
{
    const auto found = std::ranges::find(list.devices, id, &DeviceInfo::id);
    return found == list.devices.end() ? nullptr : &*found;
}

Error whyThereIsNoDevice(const DeviceList& list)
{
    Error trouble{"No OpenCL device was found, so kernels cannot be built or run"};
    for (const Error& problem : list.problems)
        trouble.help += fmt::format("{}{}\n{}", trouble.help.empty() ? "" : "\n", problem.message, problem.help);
    return trouble;
}

} // namespace

DeviceSelection::DeviceSelection(Engine& engine, QObject* parent) : QObject(parent), m_engine(engine) {}

void DeviceSelection::refresh()
{
    m_engine.submit(
        "devices", [again = isKnown()](Session& session) { return DeviceList(session.devices(again)); }, this,
        [this](DeviceList list) { takeList(std::move(list)); });
}

void DeviceSelection::choose(const std::string& id)
{
    const DeviceInfo* device = findDeviceById(*m_list, id);
    if (!device)
        return;
    QSettings settings;
    settings.setValue(deviceIdKey, QString::fromStdString(device->id));
    settings.setValue(deviceNameKey, QString::fromStdString(device->name));
    m_currentId = device->id;
    emit changed();
}

void DeviceSelection::takeList(DeviceList list)
{
    m_list = std::move(list);
    const QSettings settings;
    const std::string remembered = settings.value(deviceIdKey).toString().toStdString();
    const bool isGone = !remembered.empty() && !findDeviceById(*m_list, remembered);
    // The choice stays remembered, so that a device that comes back is used again.
    const auto device = chooseDevice(*m_list, isGone ? "cpu" : remembered).or_else([this](const Error&) {
        return chooseDevice(*m_list, "");
    });
    m_currentId = device ? device->id : "";
    emit changed();

    if (!device)
        emit troubleFound(whyThereIsNoDevice(*m_list));
    else if (isGone)
        emit troubleFound({.message = fmt::format("{}, the device that you last used, is gone",
                                                  settings.value(deviceNameKey).toString().toStdString()),
                           .help = fmt::format("Kernels now run on {}.", device->name)});
}

} // namespace clyde
