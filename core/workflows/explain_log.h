#pragma once

#include "workflows/run.h"

namespace clyde {

/// Explains a build log from any device, against the request's files if it has any. No driver is needed.
/// The status is that of the build that the log tells of.
Report explainLog(std::string_view log, const Request& request);

} // namespace clyde
