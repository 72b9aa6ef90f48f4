#pragma once

#include "device/device_info.h"
#include "source/program_source.h"

#include <string>

namespace clyde {

/// The options for clBuildProgram or clCompileProgram, less the include folders.
std::string compileOptions(const ProgramSource& program, const DeviceInfo& device);

/// Those of the program's options that clLinkProgram takes.
std::string linkOptions(const ProgramSource& program, const DeviceInfo& device);

} // namespace clyde
