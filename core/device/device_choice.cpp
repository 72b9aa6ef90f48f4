#include "device/device_choice.h"

#include "base/text.h"
#include "device/simulator_device.h"

#include <array>
#include <functional>

namespace clyde {

std::string_view nameOf(DeviceType type)
{
    return std::array{"cpu", "gpu", "accelerator", "other"}.at(static_cast<std::size_t>(type));
}

constexpr std::string_view remoteIdStart = "ssh:";

std::string remoteDeviceId(std::string_view host, std::string_view id)
{
    return fmt::format("{}{} {}", remoteIdStart, host, id);
}

std::string hostOf(std::string_view deviceId)
{
    const std::size_t end = deviceId.find(' ');
    if (!deviceId.starts_with(remoteIdStart) || end == deviceId.npos)
        return {};
    return std::string(deviceId.substr(remoteIdStart.size(), end - remoteIdStart.size()));
}

std::string fullNameOf(const DeviceInfo& device)
{
    const std::string host = hostOf(device.id);
    return host.empty() ? device.name : fmt::format("{} on {}", device.name, host);
}

std::vector<DeviceInfo> realDevicesIn(const DeviceList& list)
{
    std::vector<DeviceInfo> devices = list.devices;
    std::erase_if(devices, isSimulator);
    return devices;
}

Result<DeviceInfo> chooseDevice(const DeviceList& list, std::string_view selector)
{
    const std::string wanted = lowerCase(selector);
    const auto place = [](const DeviceInfo& d) { return fmt::format("{}:{}", d.platformIndex, d.deviceIndex); };
    const auto index = [&list](const DeviceInfo& d) { return std::to_string(&d - list.devices.data()); };
    const auto mentions = [&wanted](const std::string& name) { return lowerCase(name).find(wanted) != name.npos; };
    // Small numbers are indices and nothing else; "4090" may be part of a name.
    const bool mayBeName = wanted != "cpu" && wanted != "gpu" && wanted != "accelerator" &&
                           (wanted.find_first_not_of("0123456789:") != wanted.npos ||
                            (wanted.size() > 2 && wanted.find(':') == wanted.npos));
    const std::array<std::function<bool(const DeviceInfo&)>, 6> rules{
        [&](const DeviceInfo& d) { return d.id == selector || index(d) == wanted || place(d) == wanted; },
        [&](const DeviceInfo& d) { return nameOf(d.type) == (wanted.empty() ? "gpu" : wanted); },
        [&](const DeviceInfo& d) { return wanted.empty() && d.type == DeviceType::Cpu; },
        [&](const DeviceInfo& d) { return wanted.empty() ? !isSimulator(d) : mayBeName && mentions(d.name); },
        [&](const DeviceInfo& d) { return mayBeName && (mentions(d.platform) || mentions(d.vendor)); },
        [&](const DeviceInfo& d) { return mayBeName && mentions(d.driverLibrary); },
    };
    for (const auto& rule : rules) {
        // Mesa's Clover, with OpenCL 1.1, is listed before rusticl, which offers the same GPU.
        auto found =
            std::ranges::find_if(list.devices, [&](const DeviceInfo& d) { return rule(d) && d.version >= 120; });
        if (found == list.devices.end())
            found = std::ranges::find_if(list.devices, rule);
        if (found != list.devices.end())
            return *found;
    }

    if (realDevicesIn(list).empty())
        return tl::unexpected(list.problems.empty() ? Error{"no OpenCL device"} : list.problems.front());
    Error error{.message = fmt::format("no device matches '{}'", selector), .help = "The devices are:"};
    for (const DeviceInfo& device : list.devices)
        error.help += fmt::format("\n  {}  {} ({})", index(device), device.name, nameOf(device.type));
    return tl::unexpected(error);
}

} // namespace clyde
