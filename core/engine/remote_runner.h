#pragma once

#include "engine/runner.h"

namespace clyde {

class Link;

/// The link to `host` that is open or opening, or else a new one. Does not wait.
std::shared_ptr<Link> linkTo(const std::string& host);

/// Starts a runner at the other end of `link`, once that is open. Unless `defersData` is true at the time, the data
/// that a message names is fetched before the message is given out.
std::unique_ptr<Runner> startRemoteRunner(std::shared_ptr<Link> link, const std::string& driverLibrary,
                                          const JobControl& control, const bool& defersData);

} // namespace clyde
