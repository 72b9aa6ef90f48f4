#pragma once

#include "diagnostics/compiler.h"

#include <string_view>

namespace clyde {

/// What a driver's log says about `program`, whose sources it saw joined: located in the user's files, explained,
/// root causes first. A failed build always gives at least one error.
Diagnostics diagnoseBuild(std::string_view log, const ProgramSource& program, bool failed,
                          const Compiler& compiler = {});

/// The same for a log from another machine, where the files had other paths. If `program` has no sources, the main
/// source's file is empty and columns are as the log gives them.
Diagnostics diagnoseForeignLog(std::string_view log, const ProgramSource& program, const Compiler& compiler = {});

/// Whether a driver's diagnostic says that it does not take one of the build options.
bool refusesOption(const Diagnostic& diagnostic);

} // namespace clyde
