#pragma once

#include "device/device_info.h"
#include "plan/program_plan.h"

#include <string>
#include <vector>

namespace clyde {

/// A program's text, with the arguments that make clang read it as a device's own compiler does.
struct ClangProgram {
    ProgramSource source;
    bool linked = false;
    std::vector<std::string> arguments;

    /// What is compiled as one: the whole, or each linked source with the headers that it reaches.
    std::vector<ProgramSource> units() const;
};

/// Fails for a program that has no source text.
Result<ClangProgram> toClangProgram(const ProgramPlan& program, const DeviceInfo& device);

} // namespace clyde
