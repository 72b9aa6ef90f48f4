#pragma once

#include "diagnostics/compiler.h"
#include "engine/session.h"

namespace clyde {

// What these return uses `session`, and starts libclang only when it is asked.

/// clang, reading text as `device` would read that of `program`.
Compiler compilerFor(Session& session, const ProgramPlan& program, const DeviceInfo& device);

/// The same, with the macros of the device's own compiler too. They can cost a build, so this is for confirming what
/// would refuse a program.
Compiler exactCompilerFor(Session& session, const ProgramPlan& program, const DeviceInfo& device, Timeout timeout);

/// For a device that is not known: clang, with all that the simulator has.
Compiler foreignCompilerFor(Session& session, const ProgramPlan& program);

} // namespace clyde
