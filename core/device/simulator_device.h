#pragma once

#include "device/device_info.h"
#include "source/program_source.h"

namespace clyde {

/// The simulator's DeviceInfo::id and DeviceInfo::driverLibrary, and so what `--device` takes.
constexpr std::string_view simulatorId = "simulator";
constexpr std::uint64_t largestSubGroup = 128;

// Build options that only the simulator's driver knows. A value follows each.
constexpr std::string_view subGroupSizeOption = "-simulate-sub-group-size=";
constexpr std::string_view groupLimitOption = "-simulate-group-limit=";
/// NAME=VALUE, NAME for one that keeps any value that it has, or !NAME for one that the device lacks.
constexpr std::string_view macroOption = "-simulate-macro=";

inline bool isSimulator(const DeviceInfo& device)
{
    return device.driverLibrary == simulatorId;
}

/// The simulator with all that it implements.
const DeviceInfo& simulatorDevice();
/// The simulator with the version, extensions and limits of `device`, so that an experiment means the same on both.
DeviceInfo simulatorLike(const DeviceInfo& device);
/// See ProgramPlan::simulatorOptions.
std::vector<std::string> simulatorOptionsFor(const ProgramSource& program, const DeviceInfo& simulator);

} // namespace clyde
