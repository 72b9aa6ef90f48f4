#pragma once

#include "export/host_program.h"
#include "workflows/run.h"

namespace clyde {

/// Builds, plans and generates, so it is for an engine's thread. The error is the first that stands in the way.
Result<std::vector<HostFile>> hostFilesFor(Session& session, const Request& request, HostLanguage language);

} // namespace clyde
