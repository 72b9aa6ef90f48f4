#pragma once

#include "diagnostics/compiler.h"
#include "diagnostics/program_index.h"

#include <cstdint>

namespace clyde {

/// In tokens. A compiler would need several GiB for it.
constexpr std::uint64_t maxExpansionSize = 100'000'000;

/// The name in a use of a macro that passes maxExpansionSize, as a view into its file; or "". It is counted from the
/// tokens, since no compiler could make it. clang is asked only which branches count, and only if there is one.
std::string_view findRunawayMacro(ProgramIndex& index, const Compiler& compiler);

} // namespace clyde
