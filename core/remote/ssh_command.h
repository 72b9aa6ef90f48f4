#pragma once

#include "system/piped_process.h"

#include "base/result.h"

#include <chrono>

namespace clyde {

/// The line by which the other machine asks for the runner. Its kind of system follows, as `uname -sm` gives it.
constexpr std::string_view runnerWanted = "clyde-runner-wanted ";

/// Refuses what ssh could take for an option, or a shell for a command.
Result<> checkHost(std::string_view host);

/// How long a link may be silent before both ends give up on it.
std::chrono::seconds linkPatience();

/// Runs the agent on `host`. Unless the very same `runner` is there, it asks for that on its input first.
std::vector<std::string> sshArguments(const std::string& host, std::string_view runner);

/// Why ssh ended before the agent answered.
Error explainFailedConnection(const std::string& host, ProcessEnd end, const std::string& errorOutput);

} // namespace clyde
