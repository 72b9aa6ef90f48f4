#pragma once

// How long a GPU takes for what was counted. docs/profile.md says how the figures were found.

#include "device/device_info.h"
#include "profile/counting.h"

#include <valarray>

namespace clyde {

struct Gpu {
    std::string description; ///< "a data-centre GPU with 132 compute units"
    double units = 0;
    double gigahertz = 0;
    double bytesPerNs = 0;      ///< of its memory
    double doublesPerCycle = 0; ///< instructions of a warp, in each unit
    double cacheBytes = 0;      ///< the level that the units share
    double localBytes = 0;      ///< of each unit, with its first cache
    double mostWarps = 0;       ///< at once in each unit

    double peakFlopsPerNs() const;
};

/// A model of `device` if that is a GPU, and else of a data-centre GPU.
Gpu gpuLike(const DeviceInfo& device);
Gpu desktopGpu();

/// The parts of a GPU that work side by side. The busiest sets the time.
enum class Pipe { Issue, Doubles, Special, FirstCache, SharedCache, Memory, Atomics, Latency, Dispatch };
constexpr std::size_t pipeCount = 9;
/// Nanoseconds, by Pipe.
using Load = std::valarray<double>;

/// A launch on a model of a GPU. Advice changes a copy, to see what would be gained.
struct ModelledLaunch : CountedLaunch {
    double registers = 32;
    bool isSpread = false; ///< its work is taken to keep all of the GPU busy
    double overheadNs = 0;
    double scale = 1;

    double groupSize() const { return double(volumeOf(counts.launch.local)); }
    double groupCount() const { return double(volumeOf(counts.launch.groupCounts())); }
};

/// Gives a launch its overhead. One that would be too short to tell anything is judged as a part of a launch that fills
/// the GPU.
ModelledLaunch withScale(const Gpu& gpu, ModelledLaunch launch);

/// The share of a unit's places for warps that a launch can fill, and what keeps it from more.
struct Occupancy {
    double groups = 0; ///< in each unit
    double share = 0;
    std::string_view limit; ///< "registers", "local memory", "the size of its groups", or empty
};
Occupancy occupancyOf(const Gpu& gpu, const ModelledLaunch& launch);

class LaunchTime {
public:
    LaunchTime(const Gpu& gpu, const ModelledLaunch& launch);

    /// For one launch.
    double nanoseconds() const;
    /// How much of the time each pipe accounts for. They add up to 1.
    Load shares() const;
    /// The same for one part of the code.
    double shareOf(const CountedWork& work) const { return (loadOf(work) * m_sharePerNs).sum(); }
    double shareOf(const CountedAccess& access) const { return (loadOf(access) * m_sharePerNs).sum(); }

private:
    Load loadOf(const CountedWork& work) const;
    Load loadOf(const CountedAccess& access) const;
    void addGlobal(Load& cycles, const CountedAccess& access) const;
    void addPrivate(Load& cycles, const CountedAccess& access) const;

    const Gpu& m_gpu;
    const ModelledLaunch& m_launch;
    double m_warpsInUnit = 0;
    double m_privateBytes = 0; ///< of each work-item
    Load m_nsPerCycle;
    Load m_total;
    Load m_sharePerNs;
};

} // namespace clyde
