#pragma once

#include "device/device_info.h"

// `options` are a program's further build options, as ProgramSource has them.

namespace clyde {

/// What makes clang read a program as a device's own compiler does: its language, macros and, last, its -cl-ext.
std::vector<std::string> languageOptions(const std::vector<std::string>& options, const DeviceInfo& device);

/// The version of OpenCL C that the program is read as, or that its C++ is based on: 120, 200, 300.
int languageVersionOf(const std::vector<std::string>& options, const DeviceInfo& device);

/// Whether clang shares an option with drivers; it would refuse a vendor's own.
bool isSharedWithClang(std::string_view option);

/// Whether the last work-group along an axis may be smaller than the others.
bool allowsUnevenGroups(const std::vector<std::string>& options, const DeviceInfo& device);

} // namespace clyde
