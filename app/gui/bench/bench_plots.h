#pragma once

#include "bench/bench.h"

namespace clyde {

class Chart;

// Each replaces all that the chart showed.

/// Of a timed entry, with its median and interval, and beside its baseline if that is near.
void plotDistribution(Chart& chart, const BenchReport& bench, const BenchEntry& entry);
/// The time of each variant and device over the sweep.
void plotScaling(Chart& chart, const BenchReport& bench);
/// The ceilings of one entry's device, and that device's entries under them.
void plotRoofline(Chart& chart, const BenchReport& bench, const BenchEntry& entry);

} // namespace clyde
