#pragma once

#include "cli/options.h"
#include "workflows/emit.h"

namespace clyde {

// Each is a Command::declare.

Action devicesCommand(Syntax& syntax, Options& options);
Action newCommand(Syntax& syntax, Options& options);
Action buildCommand(Syntax& syntax, Options& options);
Action explainCommand(Syntax& syntax, Options& options);
Action runCommand(Syntax& syntax, Options& options);
Action checkCommand(Syntax& syntax, Options& options);
Action traceCommand(Syntax& syntax, Options& options);
Action profileCommand(Syntax& syntax, Options& options);
Action benchCommand(Syntax& syntax, Options& options);
Action tuneCommand(Syntax& syntax, Options& options);
Action courseCommand(Syntax& syntax, Options& options);
Action goalsCommand(Syntax& syntax, Options& options);
Action gradeCommand(Syntax& syntax, Options& options);
Action exportCommand(Syntax& syntax, Options& options);
Action captureCommand(Syntax& syntax, Options& options);
Action lspCommand(Syntax& syntax, Options& options);

/// `build --all-devices`
int buildOnAllDevices(const Options& options);
/// `build --emit`
int emitProduct(const Options& options, Product wanted);

/// What to type to give `request` to the command of this name.
std::string commandLineFor(std::string_view name, const Request& request);

/// Adds to the help of each failed check the command that traces its first mismatch.
void suggestTraces(Report& report, const Request& request);

} // namespace clyde
