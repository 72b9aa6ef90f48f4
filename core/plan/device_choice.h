#pragma once

#include "plan/device_info.h"

namespace clyde {

/// "cpu", "gpu", "accelerator" or "other"
std::string_view nameOf(DeviceType type);

/// The device that `selector` names: an id, an index, "P:D", a type, or part of a device's or platform's name.
/// An empty one gives the first GPU, else the first CPU. A simulator is chosen only where nothing else fits.
Result<DeviceInfo> chooseDevice(const DeviceList& list, std::string_view selector);

} // namespace clyde
