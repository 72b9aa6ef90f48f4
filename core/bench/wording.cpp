#include "bench/wording.h"

#include "base/text.h"
#include "base/units.h"

#include <fmt/ranges.h>

#include <cmath>
#include <utility>

namespace clyde {

std::string fullNameOf(const BenchReport& bench, const BenchEntry& entry)
{
    return entry.sweepValue ? fmt::format("{}, {} = {}", entry.label, bench.sweepName, entry.sweepValue->toString())
                            : entry.label;
}

std::string describeTime(const Estimate& time)
{
    if (time.count < 2)
        return time.count == 0 ? "" : formatDuration(time.median);
    return fmt::format("{} ±{:.1f}%", formatDuration(time.median), time.uncertainty() * 100);
}

std::string describeDifference(Difference difference, const Estimate& time, const Estimate& baseline)
{
    if (difference == Difference::Unclear)
        return "no clear difference";
    const auto [shorter, longer] = std::minmax(time.median, baseline.median);
    return fmt::format("{:.2f}x {}", longer / std::max(shorter, 1.0),
                       difference == Difference::Faster ? "faster" : "slower");
}

static std::string standingOf(const BenchReport& bench, const BenchEntry& entry)
{
    if (entry.outputs == BenchEntry::Outputs::Differ)
        return "output differs";
    if (entry.status != Status::Ok)
        return replaceAll(nameOf(entry.status), "-", " ");
    if (!entry.isTimed())
        return "not timed";
    if (entry.difference)
        return describeDifference(*entry.difference, entry.time, bench.entries[*entry.baseline].time) +
               (entry.outputs == BenchEntry::Outputs::NotCompared ? ", outputs not compared" : "");
    const auto index = static_cast<std::size_t>(&entry - bench.entries.data());
    return std::ranges::count(bench.entries, std::optional(index), &BenchEntry::baseline) > 0 ? "baseline" : "";
}

std::string verdictOf(const BenchReport& bench, const BenchEntry& entry)
{
    std::vector<std::string> parts{standingOf(bench, entry), entry.changedNothing ? "changed no output" : "",
                                   entry.isNearResolution ? "too short to time well" : ""};
    std::erase(parts, "");
    return fmt::format("{}", fmt::join(parts, "; "));
}

std::string formatRate(std::optional<double> rate)
{
    if (!rate)
        return {};
    if (*rate >= 99.95 || *rate <= 0)
        return formatCount(static_cast<std::uint64_t>(std::clamp(std::round(*rate), 0.0, 1e18)));
    return fmt::format("{:.{}f}", *rate, std::min(2 - static_cast<int>(std::floor(std::log10(*rate))), 9));
}

std::string describeBandwidth(const BenchEntry& entry)
{
    return (entry.gbps() && entry.bytesAreEstimated ? "~" : "") + formatRate(entry.gbps());
}

std::string describeCeilings(const Ceilings& ceilings)
{
    const std::string text = fmt::format("{} GB/s, {} GFLOP/s", formatRate(ceilings.gbps), formatRate(ceilings.gflops));
    return !ceilings.hasTwoLevels()
               ? text
               : fmt::format("{} ({} with independent operations)", text, formatRate(ceilings.independentGflops));
}

std::string describePlaceOnRoofline(const BenchReport& bench, const BenchEntry& entry)
{
    const auto found = bench.ceilings.find(entry.device.id);
    if (found == bench.ceilings.end() || !entry.gbps())
        return {};
    const Ceilings& ceilings = found->second;
    const double intensity = entry.flops.value_or(0) / entry.bytes;
    const double ofMemory = *entry.gbps() / ceilings.gbps;
    const double ofArithmetic = entry.gflops().value_or(0) / ceilings.peakGflops();
    return fmt::format("{:.1f}% of the {} ceiling{}{}", std::max(ofMemory, ofArithmetic) * 100,
                       ofMemory > ofArithmetic ? "memory" : "arithmetic",
                       entry.flops ? fmt::format(", at {} FLOP/byte", formatRate(intensity)) : "",
                       ofMemory > 1.1 ? "; its data fits in a cache" : "");
}

std::string describeSamples(const BenchEntry& entry)
{
    const auto [fastest, slowest] = std::ranges::minmax(entry.samples.totalNs);
    return fmt::format("{} in {}; {} {} to {}; fastest {}, slowest {}", formatCount(entry.time.count, "sample"),
                       formatCount(entry.roundMedians.size(), "round"),
                       entry.roundMedians.size() < leastSamplesForInterval ? "rough interval" : "95% interval",
                       formatDuration(entry.time.low), formatDuration(entry.time.high), formatDuration(double(fastest)),
                       formatDuration(double(slowest)));
}

std::string describeSteps(const BenchEntry& entry)
{
    constexpr std::size_t mostNamed = 8;
    std::vector<std::pair<double, std::size_t>> medians;
    for (std::size_t step = 0; step < entry.kernels.size(); ++step)
        if (const std::vector<std::uint64_t>& times = entry.samples.stepNs[step]; !times.empty())
            medians.emplace_back(estimateMedian(times).median, step);
    const std::size_t count = medians.size();
    const bool isCut = count > mostNamed;
    if (isCut) {
        std::ranges::sort(medians, std::greater());
        medians.resize(mostNamed);
    }
    std::string text = isCut ? fmt::format("the slowest of {}: ", formatCount(count, "step")) : "";
    for (const char* separator = ""; const auto& [median, step] : medians)
        text += fmt::format("{}{}{} {}", std::exchange(separator, ", "), entry.kernels[step],
                            isCut ? fmt::format(" (step {})", step + 1) : "", formatDuration(median));
    return count < 2 ? "" : text;
}

} // namespace clyde
