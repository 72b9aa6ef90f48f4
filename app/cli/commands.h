#pragma once

#include "cli/options.h"

namespace clyde {

// Each returns the process's exit code.

int devicesCommand(const Options& options);
int newCommand(const Options& options);
int buildCommand(const Options& options);
int buildOnAllDevicesCommand(const Options& options);
int explainCommand(const Options& options);
/// `build --emit`
int emitCommand(const Options& options);
int runCommand(const Options& options);
int checkCommand(const Options& options);
int traceCommand(const Options& options);

/// Adds to the help of each failed check the command that traces its first mismatch.
void suggestTraces(Report& report, const Request& request);

} // namespace clyde
