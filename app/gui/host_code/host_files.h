#pragma once

#include "export/host_program.h"
#include "workflows/run.h"

namespace clyde {

/// The active experiment as it is now, if there is one.
using RequestSource = std::function<std::optional<Request>()>;

/// Builds, plans and generates, so it is for an engine's thread. The error is the first that stands in the way.
Result<std::vector<HostFile>> hostFilesFor(Session& session, const Request& request, HostLanguage language);

} // namespace clyde
