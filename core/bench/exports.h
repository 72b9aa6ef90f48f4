#pragma once

#include "bench/bench.h"

namespace clyde {

/// One object with "results", each with all its samples, and "ceilings".
std::string benchAsJson(const BenchReport& bench);
/// A row for each entry.
std::string benchAsCsv(const BenchReport& bench);
/// Trace events for chrome://tracing and Perfetto: of each entry, the run that was checked and the last round.
std::string benchAsChromeTrace(const BenchReport& bench);

} // namespace clyde
