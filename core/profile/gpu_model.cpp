#include "profile/gpu_model.h"

#include "device/quirks.h"
#include "trace/warp_request.h"

#include <cmath>

namespace clyde {
namespace {

constexpr double launchOverheadNs = 5000;
constexpr double shortestTellingLaunchNs = 15'000;
/// Pipes overlap, but not wholly: the time is this norm of their loads.
constexpr double overlap = 3;

// Of each compute unit.
constexpr double issuesPerCycle = 4;
constexpr double specialsPerCycle = 0.5;
constexpr double sharedSectorsPerCycle = 0.75;
constexpr double mostSectorsPerCycle = 2; ///< while the other units leave it room
constexpr double mostGroups = 32;
constexpr double registerFile = 65'536;

// In cycles.
constexpr double instructionLatency = 3;
constexpr double cacheLatency = 8; ///< like the next, shared by the reads that a warp has under way
constexpr double missLatency = 400;
constexpr double barrierLatency = 40;
constexpr double startLatency = 700;
constexpr double cyclesPerGlobalRequest = 1.25;
constexpr double cyclesPerQueuedAtomic = 1.3;
constexpr double cyclesPerLocalAtomic = 2;
constexpr double cyclesToDispatchGroup = 1.05;
constexpr double swapLatency = 440;
constexpr double cyclesPerRival = 0.16; ///< of a compare-and-swap: all who lose try again

/// Instructions for one operation.
struct Instructions {
    double plain = 0;
    double special = 0;
    double doubles = 0;
};

Instructions instructionsFor(Work work, bool isDouble)
{
    // Unrolling and addressing modes absorb some of the integer work and the jumps.
    constexpr std::array<Instructions, 12> inFloat{
        {{0.4}, {18, 3}, {1}, {4, 1}, {1.5, 1}, {14, 0.5}, {25, 1}, {55, 1}, {1, 1}, {0.3}, {2}, {2}}};
    constexpr std::array<Instructions, 9> inDouble{
        {{}, {}, {0, 0, 1}, {6, 1, 8}, {6, 1, 8}, {14, 0.5, 22}, {20, 2, 22}, {40, 2, 90}, {1, 1}}};
    return isDouble ? inDouble.at(std::size_t(work)) : inFloat.at(std::size_t(work));
}

double& at(Load& load, Pipe pipe)
{
    return load[std::size_t(pipe)];
}

void addInstructions(Load& cycles, double count)
{
    at(cycles, Pipe::Issue) += count / issuesPerCycle;
    at(cycles, Pipe::Latency) += count * instructionLatency;
}

Gpu withUnits(Gpu gpu, double units)
{
    gpu.bytesPerNs *= units / gpu.units;
    gpu.cacheBytes *= units / gpu.units;
    gpu.units = units;
    gpu.description += fmt::format(" with {} compute units", units);
    return gpu;
}

const Gpu dataCentre{"a data-centre GPU", 132, 1.75, 3000, 2, 40 << 20, 228 << 10, 64};
const Gpu desktop{"a desktop GPU", 46, 2.4, 450, 1.0 / 16, 24 << 20, 100 << 10, 48};

} // namespace

double Gpu::peakFlopsPerNs() const
{
    return units * gigahertz * issuesPerCycle * warpSize * 2;
}

Gpu gpuLike(const DeviceInfo& device)
{
    if (device.type != DeviceType::Gpu)
        return withUnits(dataCentre, dataCentre.units);
    return withUnits(quirks::hasFastDoubles(device) ? dataCentre : desktop, double(device.computeUnits));
}

Gpu desktopGpu()
{
    return withUnits(desktop, desktop.units);
}

ModelledLaunch withScale(const Gpu& gpu, ModelledLaunch launch)
{
    const double ownNs = LaunchTime(gpu, launch).nanoseconds();
    launch.isSpread = ownNs < shortestTellingLaunchNs;
    if (launch.isSpread)
        launch.scale = (launchOverheadNs + ownNs) / LaunchTime(gpu, launch).nanoseconds();
    else
        launch.overheadNs = launchOverheadNs;
    return launch;
}

Occupancy occupancyOf(const Gpu& gpu, const ModelledLaunch& launch)
{
    const double warps = std::ceil(launch.groupSize() / warpSize);
    const std::array<std::pair<double, std::string_view>, 4> limits{
        {{gpu.mostWarps / warps, ""},
         {registerFile / (std::ceil(launch.registers / 8) * 8 * warpSize * warps), "registers"},
         {gpu.localBytes / double(launch.counts.localBytes + 1), "local memory"},
         {mostGroups, "the size of its groups"}}};
    const auto [room, limit] = std::ranges::min(limits, {}, [](const auto& one) { return std::floor(one.first); });
    const double groups = std::max(std::floor(room), 1.0);
    return {groups, std::min(groups * warps / gpu.mostWarps, 1.0), limit};
}

LaunchTime::LaunchTime(const Gpu& gpu, const ModelledLaunch& launch) : m_gpu(gpu), m_launch(launch), m_total(pipeCount)
{
    const double groups = launch.groupCount();
    const double warpsInGroup = std::ceil(launch.groupSize() / warpSize);
    const double units = launch.isSpread ? gpu.units : std::min(gpu.units, groups);
    const double groupsInUnit = occupancyOf(gpu, launch).groups;
    m_warpsInUnit = std::min(warpsInGroup * (launch.isSpread ? groupsInUnit : std::min(groupsInUnit, groups / units)),
                             gpu.mostWarps);

    m_nsPerCycle = Load(1 / gpu.gigahertz / units, pipeCount);
    at(m_nsPerCycle, Pipe::SharedCache) =
        1 / gpu.gigahertz / std::min(gpu.units * sharedSectorsPerCycle, units * mostSectorsPerCycle);
    at(m_nsPerCycle, Pipe::Memory) = 1 / gpu.bytesPerNs;
    at(m_nsPerCycle, Pipe::Latency) /= m_warpsInUnit;
    at(m_nsPerCycle, Pipe::Atomics) = at(m_nsPerCycle, Pipe::Dispatch) = 1 / gpu.gigahertz;

    std::map<std::string, std::uint64_t> privateArrays;
    for (const CountedAccess& access : launch.counts.accesses)
        if (access.space == AddressSpace::Private && privateArrays.emplace(access.object, access.objectSize).second)
            m_privateBytes += double(access.objectSize);

    at(m_total, Pipe::Latency) = groups * warpsInGroup * startLatency;
    at(m_total, Pipe::Dispatch) = groups * cyclesToDispatchGroup;
    m_total *= m_nsPerCycle;
    for (const CountedWork& work : launch.counts.work)
        m_total += loadOf(work);
    for (const CountedAccess& access : launch.counts.accesses)
        m_total += loadOf(access);
    m_sharePerNs = std::pow(m_total, overlap - 1) / Load(std::pow(m_total, overlap)).sum();
}

double LaunchTime::nanoseconds() const
{
    return m_launch.overheadNs + m_launch.scale * std::pow(Load(std::pow(m_total, overlap)).sum(), 1 / overlap);
}

Load LaunchTime::shares() const
{
    return m_total * m_sharePerNs;
}

Load LaunchTime::loadOf(const CountedWork& work) const
{
    const auto [plain, special, doubles] = instructionsFor(work.work, work.isDouble);
    const double runs = work.runs.count;
    Load cycles(pipeCount);
    addInstructions(cycles, runs * (plain + doubles));
    at(cycles, Pipe::Special) = runs * special / specialsPerCycle;
    at(cycles, Pipe::Doubles) = runs * doubles / m_gpu.doublesPerCycle;
    at(cycles, Pipe::FirstCache) = work.work == Work::Exchange ? runs : 0;
    at(cycles, Pipe::Latency) += work.work == Work::Barrier ? runs * barrierLatency : 0;
    return cycles * m_nsPerCycle;
}

Load LaunchTime::loadOf(const CountedAccess& access) const
{
    const bool isAtomic = access.kind == MemoryAccess::Kind::Atomic;
    Load cycles(pipeCount);
    addInstructions(cycles, access.requests.count);
    if (access.space == AddressSpace::Global)
        addGlobal(cycles, access);
    else if (access.space == AddressSpace::Private)
        addPrivate(cycles, access);
    else if (access.space == AddressSpace::Constant)
        at(cycles, Pipe::FirstCache) = 2 * (access.units - access.leastUnits);
    else
        at(cycles, Pipe::FirstCache) = access.units * (isAtomic ? cyclesPerLocalAtomic : 1);
    if (access.kind != MemoryAccess::Kind::Write)
        at(cycles, Pipe::Latency) += access.requests.count * cacheLatency + at(cycles, Pipe::FirstCache);
    return cycles * m_nsPerCycle;
}

/// Writes and atomics pass through the first cache. Memory sees each sector once, unless the lanes scatter.
void LaunchTime::addGlobal(Load& cycles, const CountedAccess& access) const
{
    const bool isRead = access.kind == MemoryAccess::Kind::Read;
    const auto size = double(access.objectSize);
    const double uncached = std::max(1 - m_gpu.cacheBytes / size, 0.0);
    const double moved = access.units < 3 * access.cacheLines && access.units > 2 * access.leastUnits
                             ? 2 * sectorSize
                             : sectorSize; // it fetches pairs
    at(cycles, Pipe::FirstCache) =
        std::max(access.cacheLines - access.requests.count / 2, access.requests.count * cyclesPerGlobalRequest);
    at(cycles, Pipe::SharedCache) = isRead ? access.newSectors : access.units + access.cacheLines;
    at(cycles, Pipe::Memory) =
        std::max(std::min(access.newSectors * moved, size), access.scatteredSectors * moved * uncached);
    const double rivals = std::min(access.queue, m_gpu.units * m_gpu.mostWarps * warpSize);
    at(cycles, Pipe::Atomics) =
        access.queue * (access.retries ? swapLatency + rivals * cyclesPerRival : cyclesPerQueuedAtomic);
    at(cycles, Pipe::Latency) += isRead ? access.misses * missLatency : 0;
}

/// The lanes' copies of each word share a cache line. Arrays that outgrow the first cache come from further away.
void LaunchTime::addPrivate(Load& cycles, const CountedAccess& access) const
{
    const double inUnit = m_privateBytes * warpSize * m_warpsInUnit;
    const double sectors = std::min(access.units * cacheLineSize / sectorSize, access.leastUnits * warpSize);
    const double missed = std::max(1 - m_gpu.localBytes / inUnit, 0.0);
    const double uncached = std::max(1 - m_gpu.cacheBytes / (inUnit * m_gpu.units), 0.0);
    at(cycles, Pipe::FirstCache) = std::max(access.units, access.requests.count * cyclesPerGlobalRequest);
    at(cycles, Pipe::SharedCache) = sectors * (access.kind == MemoryAccess::Kind::Read ? missed : 1);
    at(cycles, Pipe::Memory) = sectors * sectorSize * uncached;
}

} // namespace clyde
