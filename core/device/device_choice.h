#pragma once

#include "device/device_info.h"

namespace clyde {

/// "cpu", "gpu", "accelerator" or "other"
std::string_view nameOf(DeviceType type);

/// The id of a device of the ssh destination `host`, from the id that it has there.
std::string remoteDeviceId(std::string_view host, std::string_view id);
/// The ssh destination in a device's id; empty for a device of this machine, and for text that is no id.
std::string hostOf(std::string_view deviceId);
/// Its name, with "on HOST" for a remote one.
std::string fullNameOf(const DeviceInfo& device);

/// The device that `selector` names: an id, an index, "P:D", a type, or part of a device's or platform's name.
/// An empty one gives the first GPU, else the first CPU. It never gives the simulator.
Result<DeviceInfo> chooseDevice(const DeviceList& list, std::string_view selector);

/// All but the simulator.
std::vector<DeviceInfo> realDevicesIn(const DeviceList& list);

} // namespace clyde
