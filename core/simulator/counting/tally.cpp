#include "simulator/counting/tally.h"

#include "base/checked.h"
#include "base/hash.h"
#include "simulator/checks/naming.h"
#include "trace/addresses.h"

#include <bit>

namespace clyde::sim {
namespace {

void addRun(WarpRuns& runs, std::uint32_t lanes, std::uint32_t seats)
{
    const auto busy = std::uint32_t(std::popcount(lanes));
    runs.count += 1;
    runs.packed += double(busy) / seats;
    if (runs.lanes == 0 && busy < seats)
        runs.lanes = lanes;
}

/// The shared cache has a queue of atomics for each piece of memory of this size.
constexpr std::uint64_t queuedBytes = 512;

/// Swaps on one word take turns, as do those on one bank.
std::uint64_t turnsInBanks(WarpRequest request)
{
    std::array<std::uint32_t, bankCount> turns{};
    for (const LaneAccess& lane : request)
        ++turns[lane.first / bankWidth % bankCount];
    return std::ranges::max(turns);
}

bool followsStride(WarpRequest request)
{
    std::size_t changes = 0;
    for (std::size_t lane = 2; lane < request.size(); ++lane)
        changes +=
            request[lane].first - request[lane - 1].first != request[lane - 1].first - request[lane - 2].first ? 1 : 0;
    return 2 * changes <= request.size();
}

bool holdsDoubles(const ElementType& type)
{
    return type.isStruct() ? std::ranges::any_of(type.fields, holdsDoubles, &Field::type)
                           : type.scalar == Scalar::Double;
}

} // namespace

Tally::Tally(const LaunchObserver& observer, const KernelLaunch& launch)
    : m_observer(observer), m_launch(launch), m_kernel(static_cast<const CompiledKernel&>(launch.kernel)),
      m_blocks(m_kernel.blocks.size())
{
}

void Tally::beginGroup()
{
    ++m_groups;
    m_touched.clear();
}

void Tally::add(const WarpLog& log, std::uint32_t seats)
{
    m_recentReads = {};
    std::uint32_t block = 0;
    for (const WarpLog::Event& event : log.events()) {
        if (event.site != nullptr) {
            addAccess(event, log.addressesOf(event), block, seats);
            continue;
        }
        block = event.number;
        addRun(m_blocks[block].runs, event.lanes, seats);
        m_blocks[block].laneRuns += std::popcount(event.lanes);
    }
}

Tally::AccessTally& Tally::tallyOf(const WarpLog::Event& event, std::uint32_t allocation, std::uint32_t block)
{
    const Site& site = *event.site;
    const auto [entry, isNew] =
        m_accesses.try_emplace({site.number, block, allocation, event.writes && !site.isAtomic});
    if (isNew) {
        using Kind = MemoryAccess::Kind;
        const Memory& memory = m_launch.memories[allocation];
        const bool updates = site.isAtomic && site.operation != Operation::Load && site.operation != Operation::Store;
        entry->second = {{.object = nameObject(allocation, m_launch, m_observer).name,
                          .objectSize = memory.size,
                          .space = m_kernel.allocations[allocation].space,
                          .kind = updates        ? Kind::Atomic
                                  : event.writes ? Kind::Write
                                                 : Kind::Read,
                          .isImage = memory.image != nullptr,
                          .retries = site.operation == Operation::CompareExchange,
                          .size = event.size},
                         &site,
                         block};
    }
    return entry->second;
}

void Tally::addAccess(const WarpLog::Event& event, const WarpLog::Addresses& addresses, std::uint32_t block,
                      std::uint32_t seats)
{
    const Site& site = *event.site;
    // Of a vector, only the components that are used count.
    const bool isPart = site.lanes != Site::allLanes;
    const std::uint64_t skipped = isPart ? std::countr_zero(site.lanes) * site.laneSize : 0;
    const std::uint64_t end = isPart ? std::bit_width(site.lanes) * site.laneSize : event.size;
    std::array<LaneAccess, warpSize> lanes;
    std::size_t count = 0;
    for (std::uint32_t rest = event.lanes; rest != 0; rest &= rest - 1)
        lanes[count++] = {addresses[std::countr_zero(rest)] + skipped, addresses[std::countr_zero(rest)] + end};
    const std::span request = std::span(lanes).first(count);
    if (!std::ranges::is_sorted(request, {}, &LaneAccess::first))
        std::ranges::sort(request, {}, &LaneAccess::first);

    const std::uint32_t allocation = allocationOf(request.front().first);
    AccessTally& tally = tallyOf(event, allocation, block);
    CountedAccess& counted = tally.counted;
    counted.bytes += double(count * (end - skipped));
    if (isRepeatedRead(event, request, counted.space))
        return;
    addRun(counted.requests, event.lanes, seats);

    const bool isAtomic = counted.kind == MemoryAccess::Kind::Atomic;
    RequestCost cost{unitsTouched<bankWidth>(request), divideUp(end - skipped, bankWidth)};
    if (counted.space == AddressSpace::Local) {
        cost = costInLocalMemory(request);
        cost.transactions = counted.retries ? turnsInBanks(request) : cost.transactions;
        counted.paddedUnits += double(cost.transactions > cost.leastTransactions ? passesWhenPadded(allocation, request)
                                                                                 : cost.transactions);
    } else if (counted.space == AddressSpace::Global) {
        cost = costInGlobalMemory(request);
        counted.cacheLines += double(unitsTouched<cacheLineSize>(request));
        addNewSectors(counted, request, event.writes);
        if (isAtomic)
            addToQueues(tally, request);
    }
    counted.units += double(cost.transactions);
    counted.leastUnits += double(cost.leastTransactions);
    if (counted.offsets.empty() || cost.transactions - cost.leastTransactions > tally.greatestWaste) {
        tally.greatestWaste = cost.transactions - cost.leastTransactions;
        counted.offsets.clear();
        for (std::uint32_t lane = 0; lane < warpSize; ++lane)
            counted.offsets.push_back(
                (event.lanes >> lane & 1) != 0 ? std::int64_t(addresses[lane] - addressOf(allocation)) : -1);
    }
}

bool Tally::isRepeatedRead(const WarpLog::Event& event, WarpRequest request, AddressSpace space)
{
    auto& recent = m_recentReads[std::size_t(space)];
    if (event.writes || event.site->isAtomic || event.site->isVolatile) {
        recent = {};
        return false;
    }
    const std::uint64_t hash = hash64({reinterpret_cast<const char*>(request.data()), request.size_bytes()});
    if (std::ranges::count(recent, hash) > 0)
        return true;
    recent[m_readCount++ % recent.size()] = hash;
    return false;
}

void Tally::addNewSectors(CountedAccess& counted, WarpRequest request, bool writes)
{
    std::uint64_t newSectors = 0;
    std::uint64_t sector = UINT64_MAX;
    std::uint32_t* touched = nullptr;
    forEachRunOfUnits<1>(request, [&](std::uint64_t first, std::uint64_t end) {
        for (std::uint64_t last = 0; first < end; first = last) {
            last = std::min(end, (first / sectorSize + 1) * sectorSize);
            if (std::exchange(sector, first / sectorSize) != first / sectorSize)
                touched = &m_touched[2 * sector + (writes ? 1 : 0)];
            const auto bytes = std::uint32_t(((std::uint64_t(1) << (last - first)) - 1) << first % sectorSize);
            newSectors += *touched == 0 ? 1 : 0;
            counted.newBytes += std::popcount(bytes & ~*touched);
            *touched |= bytes;
        }
    });
    counted.newSectors += double(newSectors);
    counted.misses += newSectors > 0 ? 1 : 0;
    counted.scatteredSectors += newSectors > warpSize / 4 && !followsStride(request) ? double(newSectors) : 0;
}

/// A compiler has one lane act for all where they have one address. The words of a sector are updated together.
void Tally::addToQueues(const AccessTally& tally, WarpRequest request)
{
    if (request.front().first == request.back().first && !tally.counted.retries)
        request = request.first(1);
    std::uint64_t turnsInSector = 0;
    std::uint64_t turnsOnWord = 0;
    for (std::size_t lane = 0; lane < request.size(); ++lane) {
        const std::uint64_t address = request[lane].first;
        const std::uint64_t before = lane > 0 ? request[lane - 1].first : 0;
        turnsOnWord = address == before ? turnsOnWord + 1 : 1;
        turnsInSector = address / sectorSize == before / sectorSize ? turnsInSector : 0;
        if (turnsOnWord <= turnsInSector)
            continue;
        turnsInSector = turnsOnWord;
        Queue& queue = m_queues.try_emplace(address / queuedBytes, Queue{0, m_groups, false, &tally}).first->second;
        queue.turns += 1;
        queue.isShared |= queue.firstGroup != m_groups;
    }
}

std::uint64_t Tally::passesWhenPadded(std::uint32_t allocation, WarpRequest request) const
{
    const Allocation& array = m_kernel.allocations[allocation];
    const std::uint64_t row = array.extents.size() > 1 ? array.extents.back() * array.type.size : UINT64_MAX;
    std::array<LaneAccess, warpSize> moved;
    std::ranges::transform(request, moved.begin(), [&](const LaneAccess& lane) {
        const std::uint64_t padding = (lane.first - addressOf(allocation)) / row * array.type.size;
        return LaneAccess{lane.first + padding, lane.end + padding};
    });
    return costInLocalMemory(std::span(moved).first(request.size())).transactions;
}

/// Lanes were lost at the end of the nearest dominator that had more of them.
WarpRuns Tally::scaledRuns(WarpRuns runs, std::uint32_t block, double scale) const
{
    const auto fullness = [this](std::uint32_t number) {
        return m_blocks[number].runs.packed / m_blocks[number].runs.count;
    };
    constexpr double clearlyMore = 1.1;
    for (std::uint32_t above = block; above != 0 && runs.branch.line == 0;) {
        above = m_kernel.blocks[above].dominator;
        if (CodePlace place = m_kernel.blocks[above].jump; fullness(above) > clearlyMore * fullness(block)) {
            place.column = 0;
            runs.branch = m_observer.locate(place);
        }
    }
    runs.count *= scale;
    runs.packed *= scale;
    return runs;
}

void Tally::writeTo(LaunchCounts& counts, double scale) const
{
    const auto lineOf = [this](CodePlace place) {
        place.column = 0;
        return m_observer.locate(place);
    };
    for (std::uint32_t number = 0; number < m_blocks.size(); ++number) {
        if (m_blocks[number].runs.count == 0)
            continue;
        const CostBlock& block = m_kernel.blocks[number];
        const WarpRuns runs = scaledRuns(m_blocks[number].runs, number, scale);
        std::map<std::tuple<decltype(Site().line()), Work, bool>, CountedWork> alike;
        for (const std::vector<SourceWork>* list : {&block.work, &block.hoistedWork}) {
            for (const SourceWork& work : *list) {
                const auto [entry, isNew] =
                    alike.try_emplace({{work.place.file, work.place.unit, work.place.line}, work.work, work.isDouble});
                CountedWork& counted = entry->second;
                if (isNew)
                    counted = {lineOf(work.place), work.work, work.isDouble, {0, 0, runs.branch, runs.lanes}};
                const double count = list == &block.work ? work.count : 0;
                counted.runs.count += count * runs.count;
                counted.runs.packed += count * runs.packed;
                counted.operations += count * m_blocks[number].laneRuns * scale;
                counted.flops += work.flops * m_blocks[number].laneRuns * scale;
            }
        }
        for (auto& [key, counted] : alike)
            counts.work.push_back(std::move(counted));
    }

    std::map<const AccessTally*, double> longestQueues;
    for (const auto& [piece, queue] : m_queues)
        longestQueues[queue.access] =
            std::max(longestQueues[queue.access], queue.turns * (queue.isShared || m_groups == 1 ? scale : 1));
    for (const auto& [key, tally] : m_accesses) {
        CountedAccess& counted = counts.accesses.emplace_back(tally.counted);
        counted.line = lineOf(tally.site->place);
        counted.requests = scaledRuns(counted.requests, tally.block, scale);
        counted.queue = longestQueues[&tally];
        for (double* count :
             {&counted.bytes, &counted.units, &counted.leastUnits, &counted.paddedUnits, &counted.cacheLines,
              &counted.newSectors, &counted.newBytes, &counted.misses, &counted.scatteredSectors})
            *count *= scale;
    }

    for (std::size_t index = 0; index < m_kernel.allocations.size(); ++index) {
        const Allocation& allocation = m_kernel.allocations[index];
        counts.localBytes += allocation.space == AddressSpace::Local ? m_launch.memories[index].size : 0;
        counts.hasDoubles |= allocation.parameter && holdsDoubles(allocation.type);
    }
}

} // namespace clyde::sim
