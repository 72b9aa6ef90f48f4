#pragma once

#include "diagnostics/compiler.h"

#include <cstdint>
#include <optional>
#include <string_view>

namespace clyde {

/// Mistakes that drivers accept and then crash on or get wrong. With an error among them, do not build.
/// clang is asked only if the tokens leave room for one.
Diagnostics preflight(const ProgramSource& program, const Compiler& compiler);

/// Whether this finding of preflight() says that no compiler could even read the program.
bool isRunawayMacro(const Diagnostic& diagnostic);

/// An error at the largest local array of `kernel`, if the bytes that it declares exceed what the device has.
std::optional<Diagnostic> checkLocalMemory(const ProgramSource& program, std::string_view kernel,
                                           std::uint64_t declaredBytes, std::uint64_t deviceBytes,
                                           const Compiler& compiler);

} // namespace clyde
