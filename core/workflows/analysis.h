#pragma once

#include "protocol/language_messages.h"
#include "workflows/run.h"

namespace clyde {

/// What clang finds in the request's program, read as `device` would read it, with help and fixes.
/// No driver is involved. Fails if the experiment is invalid or has no source.
Result<Analysis> analyseProgram(Session& session, const Request& request, const DeviceInfo& device);

/// The program in which to look `file` up: the request's if that reaches the file, and else the file alone.
Result<ClangProgram> programAround(Session& session, const std::string& file, const Request& request,
                                   const DeviceInfo& device);

/// What clang finds in that program.
Result<Analysis> analyseAround(Session& session, const std::string& file, const Request& request,
                               const DeviceInfo& device);

/// A build's diagnostics with clang's ranges, notes and fixes. They stay as they are if there is nothing to improve,
/// in which case libclang is not even started, or if it fails.
Diagnostics addClangFindings(Session& session, Diagnostics diagnostics, const ProgramPlan& program,
                             const DeviceInfo& device);

/// clang's reading of a program, with the catalogue's help.
Result<Analysis> explainedAnalysis(Session& session, const ProgramPlan& program, const DeviceInfo& device);

} // namespace clyde
