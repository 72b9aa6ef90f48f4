#include "profile/causes.h"

#include "base/checked.h"
#include "trace/warp_request.h"

namespace clyde {
namespace {

using AccessKind = MemoryAccess::Kind;

constexpr std::uint64_t usualGroupSize = 256;
/// A compiler joins reads of neighbouring words of local memory.
constexpr double passesPerTileRead = 0.7;

bool hasIdleLanes(const WarpRuns& runs)
{
    return runs.branch.line > 0 && runs.packed < 0.75 * runs.count;
}

void scaleRuns(WarpRuns& runs, double factor)
{
    runs.count *= factor;
    runs.packed = std::min(runs.packed, runs.count);
}

/// For fewer and fuller requests, which move the same data.
void packRequests(CountedAccess& access, double factor)
{
    scaleRuns(access.requests, factor);
    access.misses *= factor;
    if (access.space == AddressSpace::Global)
        return;
    for (double* units : {&access.units, &access.leastUnits, &access.paddedUnits})
        *units *= factor;
}

void coalesce(CountedAccess& access)
{
    access.units = access.leastUnits;
    access.cacheLines = std::max(access.requests.count, access.units * sectorSize / cacheLineSize);
    access.newSectors = access.newBytes / sectorSize;
    access.misses = std::min(access.misses, access.newSectors);
    access.scatteredSectors = 0;
}

/// Each group combines its own first, in local memory, and then updates each word once.
void combineInGroup(std::vector<CountedAccess>& updates, CountedAccess& access, double groups)
{
    constexpr double mostSectorsInQueue = 16;
    if (access.space == AddressSpace::Global) {
        if (access.units <= 2 * access.newSectors)
            return;
        CountedAccess& update = updates.emplace_back(access);
        update.queue = std::min(access.queue, groups * std::min(access.newSectors / groups, mostSectorsInQueue));
        update.units = update.leastUnits = update.cacheLines = update.requests.count = access.newSectors;
    }
    access.retries = false;
    access.space = AddressSpace::Local;
    access.units = access.leastUnits = access.requests.count;
}

void readFromTile(std::vector<CountedAccess>& tileLoads, CountedAccess& access)
{
    CountedAccess& load = tileLoads.emplace_back(access);
    load.requests = {access.newBytes / cacheLineSize, access.newBytes / cacheLineSize};
    load.misses = load.cacheLines = load.requests.count;
    load.units = load.leastUnits = access.newSectors;
    access.space = AddressSpace::Local;
    access.units = access.leastUnits =
        passesPerTileRead * std::max(access.requests.count, access.leastUnits * sectorSize / cacheLineSize);
    scaleRuns(access.requests, passesPerTileRead);
}

/// Unrolling removes such work.
bool onlyIndexesArray(const CountedWork& work, const LaunchCounts& counts)
{
    return (work.work == Work::Integer || work.work == Work::Jump) &&
           std::ranges::any_of(counts.accesses, [&work](const CountedAccess& access) {
               return access.space == AddressSpace::Private && access.line == work.line;
           });
}

void regroup(ModelledLaunch& launch)
{
    TracedLaunch& range = launch.counts.launch;
    const std::uint64_t size = volumeOf(range.local);
    if (size % warpSize == 0 && size >= usualGroupSize / 2)
        return;
    const double fullness = double(size) / double(roundUp(size, warpSize));
    for (CountedWork& work : launch.counts.work)
        scaleRuns(work.runs, fullness);
    for (CountedAccess& access : launch.counts.accesses) {
        packRequests(access, fullness);
        if (access.space == AddressSpace::Global && size < warpSize &&
            !suffersFrom(Cause::Uncoalesced, access, launch.counts)) {
            access.leastUnits = std::min(access.leastUnits, access.bytes / sectorSize);
            coalesce(access);
        }
    }
    launch.counts.localBytes = launch.counts.localBytes * usualGroupSize / size;
    range.global = {volumeOf(range.global), 1, 1};
    range.local = {usualGroupSize, 1, 1};
}

} // namespace

std::string_view nameOf(Cause cause)
{
    constexpr std::array<std::string_view, 10> names{
        "uncoalesced",       "bank-conflict", "divergence", "double-precision", "private-array",
        "atomic-contention", "reuse",         "group-size", "small-launch",     "transfers"};
    return names.at(std::size_t(cause));
}

double reuseOf(const std::string& buffer, const LaunchCounts& counts)
{
    double sectors = 0;
    double newSectors = 0;
    for (const CountedAccess& access : counts.accesses) {
        if (access.object == buffer && access.space == AddressSpace::Global && access.kind == AccessKind::Read) {
            sectors += access.leastUnits;
            newSectors += access.newBytes / sectorSize;
        }
    }
    return newSectors > 0 ? sectors / newSectors : 0;
}

bool suffersFrom(Cause cause, const CountedWork& work, const LaunchCounts& counts)
{
    return cause == Cause::Divergence ? hasIdleLanes(work.runs)
                                      : cause == Cause::DoublePrecision && work.isDouble && !counts.hasDoubles;
}

bool suffersFrom(Cause cause, const CountedAccess& access, const LaunchCounts& counts)
{
    const bool isAtomic = access.kind == AccessKind::Atomic;
    const bool isBuffer = access.space == AddressSpace::Global && !access.isImage;
    const bool isWasteful = access.units >= 1.5 * access.leastUnits;
    switch (cause) {
    case Cause::Uncoalesced:
        return (isBuffer || access.space == AddressSpace::Constant) && !isAtomic && isWasteful &&
               access.units - access.leastUnits >= 2 * access.requests.count;
    case Cause::BankConflict:
        return access.space == AddressSpace::Local && !isAtomic && isWasteful;
    case Cause::Divergence:
        return hasIdleLanes(access.requests);
    case Cause::PrivateArray:
        return access.space == AddressSpace::Private;
    case Cause::AtomicContention:
        return isAtomic && (isBuffer ? access.queue > 0 : access.retries && access.units >= 8 * access.leastUnits);
    case Cause::Reuse:
        return isBuffer && access.kind == AccessKind::Read && reuseOf(access.object, counts) >= 4 &&
               access.bytes >= 4 * access.newBytes;
    default:
        return false;
    }
}

void cure(Cause cause, ModelledLaunch& launch)
{
    if (cause == Cause::GroupSize)
        return regroup(launch);
    if (cause == Cause::SmallLaunch) {
        launch.isSpread = true;
        return;
    }
    const LaunchCounts before = launch.counts;
    for (CountedWork& work : launch.counts.work) {
        if (cause == Cause::PrivateArray && onlyIndexesArray(work, before))
            scaleRuns(work.runs, 0);
        if (!suffersFrom(cause, work, before))
            continue;
        scaleRuns(work.runs, cause == Cause::Divergence      ? work.runs.packed / work.runs.count
                             : work.work == Work::Conversion ? 0
                                                             : 1);
        work.isDouble &= cause != Cause::DoublePrecision;
    }
    std::vector<CountedAccess> added;
    for (CountedAccess& access : launch.counts.accesses) {
        if (!suffersFrom(cause, access, before))
            continue;
        if (cause == Cause::Divergence)
            packRequests(access, access.requests.packed / access.requests.count);
        else if (cause == Cause::PrivateArray)
            access = {
                .space = AddressSpace::Constant, .kind = AccessKind::Write, .requests = {access.requests.count / 2}};
        else if (cause == Cause::AtomicContention)
            combineInGroup(added, access, launch.groupCount());
        else if (cause == Cause::Reuse)
            readFromTile(added, access);
        else
            coalesce(access);
    }
    launch.counts.accesses.insert(launch.counts.accesses.end(), added.begin(), added.end());
}

} // namespace clyde
