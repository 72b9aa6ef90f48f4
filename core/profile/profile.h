#pragma once

#include "profile/advice.h"
#include "workflows/run.h"

namespace clyde {

/// For one whole run.
struct LineCost {
    SourceLocation location;
    double share = 0; ///< of the modelled time
    double flops = 0;
    double doubleFlops = 0;
    double integerOperations = 0;
    double bytes = 0; ///< to and from global memory
    double sectors = 0;
    double leastSectors = 0;
    double bankConflicts = 0; ///< passes beyond the least
    double atomics = 0;
    double warpRuns = 0;
    double packedWarpRuns = 0;

    double idleShare() const { return warpRuns > 0 ? 1 - packedWarpRuns / warpRuns : 0; }
};

struct KernelOccupancy {
    std::string kernel;
    std::uint64_t groupSize = 0;
    std::uint64_t localBytes = 0;
    std::optional<std::uint64_t> registers; ///< these two where the driver tells
    std::optional<std::uint64_t> spillBytes;
    Occupancy occupancy;
};

enum class Bound { Memory, Arithmetic, Latency, Transfers };

/// "memory", "arithmetic", "latency", "transfers"
std::string_view nameOf(Bound bound);

/// Why a run takes the time that it does. Counts come from the simulator, and times from a model of `gpu`.
struct Profile {
    std::string gpu;
    double flops = 0;
    double bytes = 0;
    bool isPartial = false; ///< the counts are lower bounds
    double modelledNs = 0;
    Bound bound = Bound::Memory;
    double shareOfCeiling = 0;
    std::string verdict; ///< a sentence on those two
    std::vector<Advice> advice;
    std::vector<LineCost> lines; ///< by file and line
    std::vector<KernelOccupancy> kernels;
};

struct ProfileReport {
    Report report; ///< of the run
    std::optional<Profile> profile;
};

/// Runs the experiment once on its device, and counts samples of its timed launches on the simulator.
ProfileReport profileExperiment(Session& session, const Request& request);

/// Its advice, each with its gain, for an editor to show.
Diagnostics markersOf(const Profile& profile);

// Each gives one line of text, for the window and the command line alike.
std::string describeMeasured(const ProfileReport& profiled);
std::string describeModelled(const Profile& profile);
std::string describeOccupancy(const KernelOccupancy& kernel);
std::string describeCounts(const LineCost& line);
/// "3.2x"
std::string describeGain(double gain);

} // namespace clyde
