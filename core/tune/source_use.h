#pragma once

#include "diagnostics/compiler.h"

#include <optional>
#include <set>
#include <span>

namespace clyde {

/// The name in the first #define or #undef of the program's text that takes the place of the define `name`.
std::optional<SourceLocation> findOverridingDirective(ProgramSource program, const std::string& name,
                                                      const Compiler& compiler);

/// Whether the sources, the headers or a define's value have this identifier.
bool mentions(const ProgramSource& program, std::string_view name);

/// Every name whose value could affect these kernels, through any macro, function or declaration, whatever the
/// conditions. Nothing where the text is too obscure to tell.
std::optional<std::set<std::string>> namesReachedBy(const ProgramSource& program, std::span<const std::string> kernels);

} // namespace clyde
