#pragma once

#include "diagnostics/diagnostic.h"
#include "source/program_source.h"

#include <cstdint>
#include <optional>
#include <string_view>

namespace clyde {

/// Mistakes that drivers accept and then crash on or get wrong. With an error among them, do not build.
/// Code that depends on a driver's own macros is not judged. `linked` means that each source is compiled apart.
Diagnostics preflight(const ProgramSource& program, bool linked = false);

/// Whether this finding of preflight() says that no compiler could even read the program.
bool isRunawayMacro(const Diagnostic& diagnostic);

/// An error at the largest local array of `kernel`, if the bytes that it declares exceed what the device has.
std::optional<Diagnostic> checkLocalMemory(const ProgramSource& program, std::string_view kernel,
                                           std::uint64_t declaredBytes, std::uint64_t deviceBytes);

} // namespace clyde
