#pragma once

#include "cli/output.h"

namespace clyde {

/// The request of a command that runs an experiment, asking for the buffers to print or save.
Request requestToRun(const Options& options);

/// What kernels printed, and the steps, buffers and checks. Saves buffers too, and adds any trouble to `report`.
CommandOutput describeRun(Report& report, const Options& options);

/// Prints and saves the buffers of a run that `--print` and `--save` name. `buffers` gets their JSON.
void addNamedBuffers(CommandOutput& output, JsonValue& buffers, Report& report, const Options& options);

/// Runs the experiment for the buffers that `--print` and `--save` name, on behalf of another command.
void addBuffersOfRun(CommandOutput& output, Report& report, Session& session, const Options& options);

} // namespace clyde
