#include "simulator/checks/checker.h"

#include "simulator/checks/group_checker.h"
#include "simulator/machine/group_pool.h"
#include "simulator/machine/group_sample.h"
#include "system/parallel.h"
#include "trace/group_order.h"

namespace clyde::sim {
namespace {

/// What a launch may change, as it was beforehand.
class Backup {
public:
    /// A kernel that reads nothing of what it changes does the same again, and needs none.
    explicit Backup(const KernelLaunch& launch)
    {
        bool isNeeded = false;
        for (std::size_t index = 0; index < launch.memories.size(); ++index) {
            const Memory& memory = launch.memories[index];
            const MemoryUse& use = launch.uses[index];
            if (launch.kernel.allocations[index].space != AddressSpace::Global || !use.mayChange())
                continue;
            isNeeded |= use.mayRead || use.mayUpdateAtomically;
            m_parts.emplace_back(memory.data, memory.size);
            if (memory.origins != nullptr)
                m_parts.push_back(std::as_writable_bytes(std::span(memory.origins, memory.size)));
        }
        if (!isNeeded)
            m_parts.clear();
    }

    std::chrono::nanoseconds cost() const
    {
        constexpr std::uint64_t bytesPerNanosecond = 4;
        std::uint64_t size = 0;
        for (const std::span<std::byte> part : m_parts)
            size += part.size();
        return std::chrono::nanoseconds(size / bytesPerNanosecond);
    }

    void save()
    {
        for (const std::span<std::byte> part : m_parts)
            copyOnAllCores(m_saved.emplace_back(allocateZeros(part.size())).span(), part);
    }

    void restore() const
    {
        for (std::size_t index = 0; index < m_parts.size(); ++index)
            copyOnAllCores(m_parts[index], m_saved[index].span());
    }

private:
    std::vector<std::span<std::byte>> m_parts;
    std::vector<Bytes> m_saved;
};

class Checker : public LaunchObserver {
public:
    Checker(const ObservedRun& run, const CheckObservation& wanted)
        : LaunchObserver(run), m_wanted(wanted), m_unwritten(plan().buffers.size())
    {
    }

    Instrumentation instrumentation() const override
    {
        return m_wanted.isThorough ? Instrumentation::Values : Instrumentation::Addresses;
    }

    bool watchesNumbers() const override { return m_wanted.watchesNumbers; }
    bool isDone() const override
    {
        return m_deadline && (m_coverage.partOfNext > 0 || std::chrono::steady_clock::now() > *m_deadline);
    }

    /// Groups run on all threads. If they turn out to touch the same memory, they run again in order, so that what
    /// is found does not depend on timing.
    void carryOut(KernelLaunch& launch) override
    {
        if (m_wanted.isThorough && !MarkLayout(launch).isUsable())
            return refuse(Status::Invalid, {"this launch has too many work-items to check"});
        m_ledger.beginLaunch(launch);
        findBlankBuffers(launch);
        const bool updatesUnwritten = m_wanted.isThorough && !m_wanted.groups && followUnwrittenBuffers(launch);
        if (m_wanted.budgetNs)
            return runWithinBudget(launch);
        Backup backup(launch);
        if (updatesUnwritten || !gainsFromThreads(launch, backup.cost()))
            return runChecked(launch, nullptr);

        if (m_wanted.isThorough)
            backup.save();
        std::atomic<bool> groupsOverlap = false;
        runChecked(launch, &groupsOverlap);
        if (!groupsOverlap)
            return;
        launch.kernel.groupsOverlap = true;
        backup.restore();
        m_ledger.restartLaunch();
        runChecked(launch, nullptr);
    }

    void finish() override
    {
        if (m_wanted.budgetNs)
            run().notify(m_coverage);
        const FoundFaults found = m_ledger.faults();
        if (run().request.observation || found.faults.empty())
            return m_ledger.publish();
        const Fault& first = found.faults.front();
        refuse(Status::FaultsFound, {first.message, first.place, first.help});
    }

private:
    /// Returns whether atomics may update such a buffer, since it then matters which comes first.
    bool followUnwrittenBuffers(KernelLaunch& launch)
    {
        bool isUpdated = false;
        for (std::size_t index = 0; index < launch.memories.size(); ++index) {
            const std::optional<std::size_t> name = bufferOf(launch.kernel.allocations[index]);
            const std::size_t buffer = name ? expected().names[*name] : 0;
            Memory& memory = launch.memories[index];
            if (!name || !plan().buffers[buffer].uninitialized || memory.size == 0 ||
                run().request.fillsOnDemand(buffer))
                continue;
            const bool isNew = m_unwritten[buffer].empty();
            if (isNew)
                m_unwritten[buffer] = allocateZeros(memory.size * sizeof(Origin));
            memory.origins = reinterpret_cast<Origin*>(m_unwritten[buffer].data());
            if (isNew)
                std::fill_n(memory.origins, memory.size, unwrittenOrigin);
            isUpdated |= launch.uses[index].mayUpdateAtomically;
        }
        return isUpdated;
    }

    void findBlankBuffers(const KernelLaunch& launch)
    {
        m_isBlank.clear();
        for (std::size_t index = 0; index < launch.memories.size(); ++index) {
            const std::optional<std::size_t> name = bufferOf(launch.kernel.allocations[index]);
            const MemoryUse& use = launch.uses[index];
            if (!name || !use.mayChange() || !m_changed.insert(expected().names[*name]).second)
                continue;
            const BufferPlan& buffer = plan().buffers[expected().names[*name]];
            const Array& contents = buffer.contents;
            if ((use.mayRead || use.mayUpdateAtomically) && !buffer.uninitialized && buffer.formulas.empty() &&
                contents.stored.empty() && contents.fills.empty() && contents.edits.empty()) {
                m_isBlank.resize(launch.memories.size());
                m_isBlank[index] = true;
            }
        }
    }

    /// On one thread, which leaves the rest to the user.
    void runWithinBudget(KernelLaunch& launch)
    {
        m_deadline =
            m_deadline.value_or(std::chrono::steady_clock::now() + std::chrono::nanoseconds(*m_wanted.budgetNs));
        m_demandFill.beginLaunch(launch);
        constexpr std::uint64_t neighbours = 8; // which race with each other most
        GroupSample sample(launch, neighbours);
        for (const Suspect& suspect : m_wanted.suspects) {
            const Array& contents = plan().buffers[suspect.buffer].contents;
            sample.favour(idAt(launch.range.groupCounts(),
                               std::uint64_t(Int128(suspect.index) * launch.groupCount() / contents.count())));
            GroupOrder order(launch.range, contents.shape, suspect.index);
            for (std::optional<Id3> group; (group = order.nextLikely());) {
                sample.favour(*group);
                order.learn(*group, std::nullopt);
            }
        }
        sample.favourEdges();

        std::atomic<bool> isOver = false;
        std::uint64_t groupsRun = 0;
        const auto groupAt = [&](std::uint64_t index) {
            groupsRun = index + 1;
            isOver = isDone();
            return sample.next();
        };
        runWatched(launch, nullptr, {.groupAt = groupAt, .isInOrder = true, .isAbandoned = &isOver});
        m_coverage = groupsRun == launch.groupCount()
                         ? Coverage{expected().number + 1}
                         : Coverage{expected().number, double(groupsRun) / double(launch.groupCount())};
    }

    void runChecked(const KernelLaunch& launch, std::atomic<bool>* groupsOverlap)
    {
        // A sample has the first and the last groups, where faults gather.
        const std::uint64_t count = std::min(m_wanted.groups.value_or(UINT64_MAX), launch.groupCount());
        const auto groupAt = [&](std::uint64_t index) {
            return 2 * index < count ? index : launch.groupCount() - (count - index);
        };
        runWatched(
            launch, groupsOverlap,
            {.count = count, .groupAt = groupAt, .isInOrder = groupsOverlap == nullptr, .isAbandoned = groupsOverlap});
    }

    void runWatched(const KernelLaunch& launch, std::atomic<bool>* groupsOverlap, GroupJob job)
    {
        LaunchChecks checks{.ledger = m_ledger,
                            .groupsOverlap = groupsOverlap,
                            .isBlank = m_isBlank,
                            .numberWatcher = m_wanted.watchesNumbers ? this : nullptr,
                            .demandFill = m_wanted.budgetNs ? &m_demandFill : nullptr};
        for (std::size_t index = 0; m_wanted.isThorough && index < launch.memories.size(); ++index) {
            const Allocation& allocation = launch.kernel.allocations[index];
            const Memory& memory = launch.memories[index];
            const std::optional<std::size_t> buffer = bufferOf(allocation);
            checks.allowed.push_back(!memory.isWritable ? Access::ReadOnly
                                     : buffer           ? plan().buffers[*buffer].access
                                                        : Access::ReadWrite);
            const bool mayRace = allocation.space == AddressSpace::Global && launch.uses[index].mayChange();
            checks.histories.push_back(mayRace ? AccessHistory(memory.size, launch.uses[index], false)
                                               : AccessHistory());
        }
        job.makeObserver = [&](Worker& worker) { return std::make_unique<GroupChecker>(worker, checks); };
        job.progressed = [this](double part) {
            m_ledger.publish();
            reportProgress(part);
        };
        runGroups(launch, job);
    }

    CheckObservation m_wanted;
    Ledger m_ledger{*this};
    std::vector<Bytes> m_unwritten;  ///< the origins of each memory that the experiment leaves uninitialized
    std::set<std::size_t> m_changed; ///< the memories that launches so far may have written
    std::vector<bool> m_isBlank;
    DemandFill m_demandFill{*this};
    std::optional<std::chrono::steady_clock::time_point> m_deadline;
    Coverage m_coverage;
};

} // namespace

std::unique_ptr<RunObserver> makeChecker(const ObservedRun& run, const CheckObservation& wanted)
{
    return std::make_unique<Checker>(run, wanted);
}

} // namespace clyde::sim
