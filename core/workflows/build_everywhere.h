#pragma once

#include "workflows/run.h"

namespace clyde {

/// Builds on each device in turn, whatever `request.device` says: those of the request's machine, and with a remote
/// device's id also the local ones. If the request fails before it gets to a device,
/// or there is none, the one report has no device and says why. A stop ends the list early.
std::vector<Report> buildEverywhere(Session& session, const Request& request);

/// "accepts", "rejects", "crashed", ...
std::string_view verdictOf(const Report& report);
/// The first error, or else the first warning, with its place; "" for a clean build.
std::string reasonOf(const Report& report);

} // namespace clyde
