#pragma once

#include "runtime/buffer_set.h"

namespace clyde {

/// Fills, launches, reads back and checks. An error is the request's fault; a driver's is thrown as cl::Error.
Result<ExecuteAnswer> execute(const RunContext& run, ResidentMemory& resident);

} // namespace clyde
