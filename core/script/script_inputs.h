#pragma once

// The buffers' starting contents, as a script's expected() sees them.

#include "engine/session.h"

namespace clyde {

/// Differs whenever they do.
std::string versionOfContents(const Plan& plan, std::size_t buffer, const DeviceInfo& device);

/// The device computes any formulas.
Outcome<Array> startingContents(Session& session, const DeviceInfo& device, const Plan& plan, std::size_t buffer,
                                Timeout timeout);

} // namespace clyde
