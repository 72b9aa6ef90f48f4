#pragma once

#include "base/result.h"

#include <string_view>

namespace clyde {

/// What an OpenCL error code means when `call` (such as "clEnqueueNDRangeKernel") returns it.
Error explainOpenClError(std::string_view call, int code);

} // namespace clyde
