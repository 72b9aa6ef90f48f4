#pragma once

#include "system/channel.h"

#include <string>

namespace clyde {

/// Answers runner requests until the channel ends the process. Headers are staged in the working directory.
[[noreturn]] void serveRunnerRequests(Channel& channel, const std::string& cacheFolder);

} // namespace clyde
