#include "simulator/machine/group_pool.h"
#include "simulator/recording/observers.h"
#include "simulator/recording/step_observer.h"
#include "trace/group_order.h"
#include "trace/values.h"

namespace clyde::sim {
namespace {

/// How long to look for a better writer after one whose value is not the device's.
constexpr std::uint64_t mostInstructionsAfterDoubt = 5'000'000;

/// Runs groups until one writes the wanted bytes. Groups that may communicate all run, in order.
class WriterSearch : public LaunchObserver {
public:
    WriterSearch(const ObservedRun& run, const WriterObservation& wanted)
        : LaunchObserver(run), m_wanted(wanted), m_array(plan().buffers[wanted.buffer].contents),
          m_order(wanted.launch, m_array.shape, wanted.offset / m_array.type.size)
    {
    }

    Instrumentation instrumentation() const override { return Instrumentation::Steps; }
    void finish() override { run().notify(m_found); }

    void carryOut(KernelLaunch& launch) override
    {
        MemoryUse use;
        for (std::uint32_t index = 0; index < launch.memories.size(); ++index) {
            if (bufferOf(launch.kernel.allocations[index]) != m_wanted.buffer)
                continue;
            use.add(launch.uses[index]);
            launch.memories[index].isWatched = true;
            m_data = launch.memories[index].data;
        }
        m_found.mayRead = use.mayRead || use.mayUpdateAtomically;
        m_found.mayWrite = use.mayChange();
        m_isInOrder = launch.kernel.groupsShareMemory();
        m_found.isExhaustive = !m_found.mayWrite || (m_isInOrder && !m_wanted.onlyLikelyGroups);
        if (!m_found.mayWrite || (m_isInOrder && m_wanted.onlyLikelyGroups))
            return;
        if (!m_isInOrder)
            chooseNextGroup(0);
        runGroups(launch, {.count = m_isInOrder ? m_wanted.endGroup : std::nullopt,
                           .groupAt = [this](std::uint64_t index) { return m_isInOrder ? index : m_nextGroup; },
                           .isInOrder = true,
                           .makeObserver = [this](Worker& worker) { return std::make_unique<Watcher>(*this, worker); },
                           .progressed = [this](double part) { reportProgress(part); },
                           .isAbandoned = &m_isOver});
        if (m_writer != nullptr)
            m_found.location = {locate(m_writer->place).file, locate(m_writer->place).line};
    }

private:
    struct Write {
        Id3 item{};
        const Site* site = nullptr;
        std::uint64_t offset = 0;
        std::uint64_t size = 0;
    };

    class Watcher : public StepObserver {
    public:
        Watcher(WriterSearch& search, Worker& worker) : StepObserver(search, worker), m_search(search) {}

        void endGroup() override { m_search.endGroup(group(), instructionsRun()); }
        void observe(const MemoryEvent& event) override
        {
            if (event.writes() && event.data != nullptr && worker().memories()[event.allocation].isWatched)
                m_search.addWrite(event, group());
        }

    private:
        Id3 group() const { return idAt(worker().launch().range.groupCounts(), worker().group()); }

        WriterSearch& m_search;
    };

    void addWrite(const MemoryEvent& write, const Id3& group)
    {
        const auto element = static_cast<std::int64_t>(write.offset / m_array.type.size);
        m_firstWritten = std::min(m_firstWritten.value_or(element), element);
        const std::uint64_t first = std::max<std::uint64_t>(write.offset, m_wanted.offset);
        const std::uint64_t end = std::min(write.offset + write.size, m_wanted.offset + m_wanted.expected.size());
        if (first >= end)
            return;
        ++m_found.writes;
        m_write = {m_wanted.launch.globalIdOf(group, write.item != nullptr ? write.item->index : 0), &write.site, first,
                   end - first};
    }

    void endGroup(const Id3& group, std::uint64_t instructionsRun)
    {
        ++m_found.groupsRun;
        m_order.learn(group, std::exchange(m_firstWritten, std::nullopt));
        const std::optional<Write> write = std::exchange(m_write, std::nullopt);
        const bool agrees = write && agreesWithDevice(*write);
        if (write && (m_isInOrder || agrees || !m_found.item)) {
            m_found.item = write->item;
            m_writer = write->site;
            m_giveUpAt = agrees ? 0 : instructionsRun + mostInstructionsAfterDoubt;
        }
        if (!m_isInOrder)
            chooseNextGroup(instructionsRun);
    }

    bool agreesWithDevice(const Write& write) const
    {
        return valuesAgree(m_array.type, static_cast<std::int64_t>(write.offset), {m_data + write.offset, write.size},
                           std::span(m_wanted.expected).subspan(write.offset - m_wanted.offset, write.size));
    }

    void chooseNextGroup(std::uint64_t instructionsRun)
    {
        const Id3 counts = m_wanted.launch.groupCounts();
        m_found.isExhaustive = m_found.groupsRun == volumeOf(counts);
        std::optional<Id3> next = m_order.nextLikely();
        if (!next && (!m_wanted.onlyLikelyGroups || m_found.item))
            next = m_order.nextOfRest();
        m_isOver = !next || instructionsRun >= m_giveUpAt;
        m_nextGroup = positionIn(counts, next.value_or(Id3()));
    }

    const WriterObservation& m_wanted;
    const Array& m_array;
    const std::byte* m_data = nullptr;
    GroupOrder m_order;
    bool m_isInOrder = false;
    std::uint64_t m_nextGroup = 0;
    std::atomic<bool> m_isOver = false;
    FoundWriter m_found;
    const Site* m_writer = nullptr;
    std::uint64_t m_giveUpAt = UINT64_MAX;
    // Of the group that is running.
    std::optional<std::int64_t> m_firstWritten;
    std::optional<Write> m_write;
};

} // namespace

std::unique_ptr<RunObserver> makeWriterSearch(const ObservedRun& run, const WriterObservation& wanted)
{
    return std::make_unique<WriterSearch>(run, wanted);
}

} // namespace clyde::sim
