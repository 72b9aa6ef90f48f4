#pragma once

#include "simulator/compiler/compiled_kernel.h"
#include "simulator/counting/warp_log.h"
#include "simulator/machine/launch_observer.h"

namespace clyde::sim {

/// Adds up what the sampled warps of one launch have done.
class Tally {
public:
    Tally(const LaunchObserver& observer, const KernelLaunch& launch);

    void beginGroup();
    /// `seats` is the number of work-items in that warp.
    void add(const WarpLog& log, std::uint32_t seats);
    /// Each count is multiplied by `scale`.
    void writeTo(LaunchCounts& counts, double scale) const;

private:
    struct BlockTally {
        WarpRuns runs;
        double laneRuns = 0;
    };
    struct AccessTally {
        CountedAccess counted;
        const Site* site = nullptr;
        std::uint32_t block = 0;
        std::uint64_t greatestWaste = 0;
    };
    /// Of one cache line.
    struct Queue {
        double turns = 0;
        std::uint64_t firstGroup = 0;
        bool isShared = false; ///< by several work-groups, and so perhaps by all
        const AccessTally* access = nullptr;
    };

    AccessTally& tallyOf(const WarpLog::Event& event, std::uint32_t allocation, std::uint32_t block);
    void addAccess(const WarpLog::Event& event, const WarpLog::Addresses& addresses, std::uint32_t block,
                   std::uint32_t seats);
    /// Whether a compiler would still have the values of this read.
    bool isRepeatedRead(const WarpLog::Event& event, WarpRequest request, AddressSpace space);
    void addNewSectors(CountedAccess& counted, WarpRequest request, bool writes);
    void addToQueues(const AccessTally& tally, WarpRequest request);
    std::uint64_t passesWhenPadded(std::uint32_t allocation, WarpRequest request) const;
    WarpRuns scaledRuns(WarpRuns runs, std::uint32_t block, double scale) const;

    const LaunchObserver& m_observer;
    const KernelLaunch& m_launch;
    const CompiledKernel& m_kernel;
    std::vector<BlockTally> m_blocks;
    std::map<std::tuple<std::uint32_t, std::uint32_t, std::uint32_t, bool>, AccessTally> m_accesses;
    llvm::DenseMap<std::uint64_t, Queue> m_queues;
    std::uint64_t m_groups = 0;
    llvm::DenseMap<std::uint64_t, std::uint32_t> m_touched;       ///< by sector and direction: this group's bytes
    std::array<std::array<std::uint64_t, 16>, 4> m_recentReads{}; ///< hashes, by address space
    std::size_t m_readCount = 0;
};

} // namespace clyde::sim
