#pragma once

// Bench's results in words, for the window and the command line alike.

#include "bench/bench.h"

namespace clyde {

/// "tiled, n = 1024"
std::string fullNameOf(const BenchReport& bench, const BenchEntry& entry);
/// "27.1 µs ±1.4%"; a single sample has no interval.
std::string describeTime(const Estimate& time);
/// "2.31x faster", "1.08x slower", "no clear difference"
std::string describeDifference(Difference difference, const Estimate& time, const Estimate& baseline);
/// How an entry fares against its baseline, or why it has no place in the comparison; then any doubt about its time.
std::string verdictOf(const BenchReport& bench, const BenchEntry& entry);
/// To three significant digits or more, with no exponent: "0.0123", "45.6", "51,234". Empty for none.
std::string formatRate(std::optional<double> rate);
/// In GB/s, after a "~" if the bytes are estimated.
std::string describeBandwidth(const BenchEntry& entry);
/// "3,120 GB/s, 61,500 GFLOP/s"
std::string describeCeilings(const Ceilings& ceilings);
/// "42.0% of the memory ceiling, at 0.17 FLOP/byte". Empty without ceilings.
std::string describePlaceOnRoofline(const BenchReport& bench, const BenchEntry& entry);
/// "212 samples in 8 rounds; 95% interval 26.8 to 27.4 µs; ..."
std::string describeSamples(const BenchEntry& entry);
/// "blur 27.1 µs, sum 12.0 µs". Empty unless several steps are timed; of many, it names the slowest.
std::string describeSteps(const BenchEntry& entry);

} // namespace clyde
