#include "simulator/counting/profiler.h"

#include "base/checked.h"
#include "simulator/counting/tally.h"
#include "simulator/machine/demand_fill.h"
#include "simulator/machine/group_pool.h"
#include "simulator/machine/group_sample.h"

namespace clyde::sim {
namespace {

constexpr std::uint64_t mostSampledGroups = 1024;
/// For work-items that must be counted together: a warp, or a group that has barriers.
constexpr std::uint64_t mostEventsTogether = 24'000'000;

std::uint64_t mixed(std::uint64_t moment, std::uint64_t number)
{
    const std::uint64_t product = (moment ^ (number + 1)) * 0x9e3779b97f4a7c15;
    return product ^ (product >> 29);
}

struct Sampling {
    Tally tally;
    DemandFill& demandFill;
    std::uint64_t mostEvents = 0;
    std::uint64_t events = 0;
    double items = 0; ///< that were counted
    bool isCut = false;
    std::atomic<bool> isOver = false;
};

class WarpCounter : public GroupObserver {
public:
    WarpCounter(Worker& worker, Sampling& sampling)
        : m_worker(worker), m_sampling(sampling), m_waits(worker.kernel().waits),
          m_blocks(static_cast<const CompiledKernel&>(worker.kernel()).blocks)
    {
        const std::uint64_t items = m_waits ? volumeOf(worker.launch().range.local) : 1;
        m_logs.resize(divideUp(items, warpSize));
        m_walks.resize(items, {.moments = std::vector<std::uint64_t>(
                                   std::ranges::max(m_blocks, {}, &CostBlock::loopDepth).loopDepth + 1)});
        m_mostEventsOfItem = mostEventsTogether / std::max<std::uint64_t>(items, warpSize);
    }

    void beginGroup() override
    {
        m_sampling.tally.beginGroup();
        m_warp = 0;
        m_endItem = m_worker.itemCount();
    }

    void endGroup() override
    {
        addLogs();
        m_sampling.items += m_endItem;
        m_sampling.isOver = m_sampling.events >= m_sampling.mostEvents;
    }

    void passBarrier(std::uint32_t /*fences*/) override { addLogs(); }
    void prepare(const MemoryEvent& event) override { m_sampling.demandFill.fill(event); }

    void probe(WorkItem& item, std::size_t number, Address /*variable*/) override
    {
        Walk& walk = m_walks[m_waits ? item.index : 0];
        if (number == 0)
            beginItem(item, walk);
        if (++walk.events > m_mostEventsOfItem) {
            m_sampling.isCut = true;
            m_worker.halt(item);
        }
        const CostBlock& block = m_blocks[number];
        std::uint64_t& moment = walk.moments[block.loopDepth];
        if (block.startsLoop) // only the jump back to a loop's start leads to a lower number
            moment = mixed(walk.block >= number ? moment : walk.moments[block.loopDepth - 1], number);
        walk.block = number;
        walk.key = mixed(~moment, number);
        ++m_sampling.events;
        logOf(item).addBlock(item.index % warpSize, walk.key, std::uint32_t(number));
    }

    void observe(const MemoryEvent& event) override
    {
        m_sampling.demandFill.fill(event);
        if (event.data == nullptr)
            return;
        if (event.item == nullptr)
            return addCopied(event);
        Walk& walk = m_walks[m_waits ? event.item->index : 0];
        walk.key = mixed(walk.key, event.site.number);
        ++walk.events;
        ++m_sampling.events;
        logOf(*event.item).addAccess(event.item->index % warpSize, walk.key, event);
    }

private:
    /// Where a work-item is.
    struct Walk {
        std::vector<std::uint64_t> moments; ///< by depth; equal for work-items in the same passes of the same loops
        std::size_t block = 0;
        std::uint64_t key = 0;
        std::uint64_t events = 0;
    };

    WarpLog& logOf(const WorkItem& item) { return m_logs[m_waits ? item.index / warpSize : 0]; }

    /// Warps that never wait are counted one by one, so a long group can end after any of them.
    void beginItem(WorkItem& item, Walk& walk)
    {
        if (!m_waits && item.index < m_endItem && item.index / warpSize != m_warp) {
            addLogs();
            m_warp = item.index / warpSize;
            if (m_sampling.items == 0 && m_sampling.events >= m_sampling.mostEvents)
                m_endItem = item.index;
        }
        if (item.index >= m_endItem)
            m_worker.halt(item);
        walk.events = 0;
    }

    /// The work-items of a warp take neighbouring elements of an async copy.
    void addCopied(const MemoryEvent& event)
    {
        const std::uint64_t position = m_copied[event.writes() ? 1 : 0]++;
        m_logs.front().addAccess(position % warpSize, mixed(position / warpSize << 8, event.writes() ? 1 : 0), event);
    }

    void addLogs()
    {
        for (std::uint32_t index = 0; index < m_logs.size(); ++index) {
            if (const std::uint32_t first = (m_warp + index) * warpSize; first < m_worker.itemCount())
                m_sampling.tally.add(m_logs[index], std::min(m_worker.itemCount() - first, warpSize));
            m_logs[index].clear();
        }
        m_copied = {};
    }

    Worker& m_worker;
    Sampling& m_sampling;
    bool m_waits;
    const std::vector<CostBlock>& m_blocks;
    std::vector<WarpLog> m_logs;
    std::vector<Walk> m_walks;
    std::uint64_t m_mostEventsOfItem = 0;
    std::uint32_t m_warp = 0;
    std::uint32_t m_endItem = 0;
    std::array<std::uint64_t, 2> m_copied{}; ///< elements read, and written
};

class Profiler : public LaunchObserver {
public:
    Profiler(const ObservedRun& run, const ProfileObservation& wanted) : LaunchObserver(run), m_wanted(wanted) {}

    Instrumentation instrumentation() const override { return Instrumentation::Costs; }

    void carryOut(KernelLaunch& launch) override
    {
        const auto& kernel = static_cast<const CompiledKernel&>(launch.kernel);
        for (std::uint32_t index = 0; index < launch.memories.size(); ++index) {
            const Allocation& allocation = kernel.allocations[index];
            launch.memories[index].isWatched =
                allocation.space == AddressSpace::Private ? kernel.arraysInMemory.contains(index)
                : allocation.parameter ? bufferOf(allocation) || allocation.space == AddressSpace::Local
                                       : !allocation.name.empty();
        }
        DemandFill demandFill(*this);
        demandFill.beginLaunch(launch);
        Sampling sampling{{*this, launch}, demandFill, m_wanted.mostEvents};
        GroupSample sample(launch, 1);
        runGroups(launch,
                  {.count = mostSampledGroups,
                   .groupAt = [&sample](std::uint64_t) { return sample.next(); },
                   .isInOrder = true,
                   .makeObserver = [&](Worker& worker) { return std::make_unique<WarpCounter>(worker, sampling); },
                   .isAbandoned = &sampling.isOver});
        LaunchCounts counts{launch.range, sampling.items, sampling.isCut};
        sampling.tally.writeTo(counts, double(volumeOf(launch.range.global)) / sampling.items);
        run().notify(std::move(counts));
    }

private:
    const ProfileObservation& m_wanted;
};

} // namespace

std::unique_ptr<RunObserver> makeProfiler(const ObservedRun& run, const ProfileObservation& wanted)
{
    return std::make_unique<Profiler>(run, wanted);
}

} // namespace clyde::sim
