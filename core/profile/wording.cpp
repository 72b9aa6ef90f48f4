// The part of profile.h that puts figures into words.

#include "base/units.h"
#include "profile/profile.h"

#include <cmath>

namespace clyde {
namespace {

/// "12", "3.40 k", "268 M"
std::string abbreviated(double count)
{
    const int power = std::clamp(int(std::log10(std::max(count, 1.0) * 1.0005) / 3), 0, 5);
    return fmt::format("{:.3g}{}", count / std::pow(1000, power),
                       std::array{"", " k", " M", " G", " T", " P"}.at(power));
}

} // namespace

std::string describeMeasured(const ProfileReport& profiled)
{
    const Profile& profile = *profiled.profile;
    return fmt::format("Measured: {} on {}. Counted: {}{} FLOP, {} of global memory.",
                       formatDuration(double(kernelTimeOf(profiled.report))), profiled.report.device->name,
                       profile.isPartial ? "at least " : "", abbreviated(profile.flops),
                       formatBytes(std::uint64_t(profile.bytes)));
}

std::string describeModelled(const Profile& profile)
{
    return fmt::format("Modelled: the verdict, costs and gains, for {}, which would take about {}.", profile.gpu,
                       formatDuration(profile.modelledNs));
}

std::string describeOccupancy(const KernelOccupancy& kernel)
{
    const Occupancy& occupancy = kernel.occupancy;
    return fmt::format("{}: groups of {}, {} of local memory, {}{}; occupancy {:.0f}%{}{}.", kernel.kernel,
                       kernel.groupSize, formatBytes(kernel.localBytes),
                       kernel.registers ? formatCount(*kernel.registers, "register") : "registers not known",
                       kernel.spillBytes > 0U ? fmt::format(", {} spilled", formatBytes(*kernel.spillBytes)) : "",
                       100 * occupancy.share, occupancy.limit.empty() ? "" : ", limited by ", occupancy.limit);
}

std::string describeCounts(const LineCost& line)
{
    std::vector<std::string> parts;
    const auto add = [&parts](double count, std::string_view what) {
        if (count >= 0.5)
            parts.push_back(fmt::format("{} {}", abbreviated(count), what));
    };
    add(line.flops - line.doubleFlops, "FLOP");
    add(line.doubleFlops, "FLOP in double");
    add(line.integerOperations, "integer operations");
    add(line.sectors, line.sectors > 1.25 * line.leastSectors
                          ? fmt::format("sectors for {} needed", abbreviated(line.leastSectors))
                          : "sectors");
    add(line.bankConflicts, "bank conflicts");
    add(line.atomics, "atomics");
    if (line.idleShare() >= 0.1)
        parts.push_back(fmt::format("{:.0f}% of lanes idle", 100 * line.idleShare()));
    return fmt::format("{}", fmt::join(parts, ", "));
}

Diagnostics markersOf(const Profile& profile)
{
    Diagnostics markers;
    for (const Advice& advice : profile.advice)
        markers.emplace_back(advice.finding).message += fmt::format(" (about {} to gain)", describeGain(advice.gain));
    return markers;
}

std::string describeGain(double gain)
{
    return gain < 9.95 ? fmt::format("{:.1f}x", gain) : formatCount(std::uint64_t(std::round(gain))) + 'x';
}

} // namespace clyde
