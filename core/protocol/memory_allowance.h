#pragma once

// How much more memory a helper process may touch during one job. See MemoryLimit.

#include "protocol/runner_messages.h"

namespace clyde {

/// The environment variable that replaces the fixed part of every allowance, in GiB.
constexpr const char* memoryVariable = "CLYDE_MEMORY_GIB";

/// For reading or compiling this many bytes of source with clang. These fail if the variable is not a size.
Result<std::uint64_t> clangAllowance(std::uint64_t textSize);
Result<std::uint64_t> buildAllowance(const ProgramPlan& program, const DeviceInfo& device);
Result<std::uint64_t> runAllowance(const ExecuteRequest& request, const DeviceInfo& device);

} // namespace clyde
