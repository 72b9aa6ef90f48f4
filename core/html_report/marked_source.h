#pragma once

#include "diagnostics/diagnostic.h"
#include "source/program_source.h"

#include <span>

namespace clyde::html {

constexpr int mostListedLines = 5000;

/// A file's numbered lines, with each of the diagnostics that lie in it underlined and told below its line.
/// Line N has the id `anchor`-N.
std::string markedSource(const SourceFile& file, std::span<const Diagnostic* const> diagnostics,
                         std::string_view anchor);

} // namespace clyde::html
