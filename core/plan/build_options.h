#pragma once

#include "base/option_kinds.h"
#include "experiment/value.h"
#include "plan/device_info.h"

#include <string>
#include <vector>

namespace clyde {

/// Whether one of BuildOptions::others is known to load no code, and to read and write no file.
bool isHarmlessOption(std::string_view option);

/// Whether an option only tunes the compiler of another vendor than this device's, whose driver would refuse it.
bool isForAnotherVendor(std::string_view option, const DeviceInfo& device);
/// The program's options, less those.
std::vector<std::string> optionsForDevice(const ProgramSource& program, const DeviceInfo& device);

/// Folders are relative to the text's file. Opening an experiment builds it, so only harmless options are accepted.
Result<BuildOptions> parseBuildOptions(const Word& options);

} // namespace clyde
