#pragma once

#include "device/device_info.h"
#include "runtime/pinned_staging.h"

#include <memory>
#include <string>
#include <vector>

namespace clyde {

struct FoundDevice {
    cl::Device handle;
    DeviceInfo info;
};

struct FoundDevices {
    std::vector<std::string> platforms;
    std::vector<FoundDevice> devices;
};

/// Everything that the ICD loader offers this process.
FoundDevices findDevices();

/// The rows of a device's property sheet.
std::vector<DeviceProperty> describeProperties(const cl::Device& device, const DeviceInfo& info);

/// A device with its context and profiling queue.
struct OpenDevice {
    explicit OpenDevice(const FoundDevice& found);

    cl::Device handle;
    DeviceInfo info;
    cl::Context context;
    cl::CommandQueue queue;
    mutable std::unique_ptr<PinnedStaging> staging; ///< made by the first transfer that uses it
};

/// The non-empty parts of a list that a driver joined with `separator`.
std::vector<std::string> splitList(const std::string& list, char separator);

} // namespace clyde
