#pragma once

#include "device/device_info.h"
#include "source/program_source.h"

namespace clyde {

/// How the name of the platform that a build option is for begins; "" if it is for any.
std::string_view platformOfOption(std::string_view option);

/// Whether an option only tunes the compiler of another vendor than this device's, whose driver would refuse it.
bool isForAnotherVendor(std::string_view option, const DeviceInfo& device);
/// The program's options, less those.
std::vector<std::string> optionsForDevice(const ProgramSource& program, const DeviceInfo& device);

} // namespace clyde
