#include "tracing/internals.h"
#include "tracing/recording/bounded_observer.h"
#include "tracing/recording/kernel_facts.h"
#include "tracing/recording/observers.h"

namespace clyde {
namespace {

/// Runs one group, after those that it may depend on, and hands what its work-items do to their recorders.
class GroupRecorder : public BoundedObserver {
public:
    using Memory = oclgrind::Memory;
    using WorkItem = oclgrind::WorkItem;
    using WorkGroup = oclgrind::WorkGroup;

    GroupRecorder(oclgrind::Context& context, const ObservedRun& run, const TraceObservation& wanted)
        : BoundedObserver(context, run), m_trace{wanted.launch, wanted.launch.groupOf(wanted.item)},
          m_code(*this, m_trace), m_wantedItem(*m_trace.itemOf(wanted.item))
    {
    }

    void finish() override { run().notify(std::move(m_trace)); }

    void kernelBegin(const oclgrind::KernelInvocation* invocation) override
    {
        BoundedObserver::kernelBegin(invocation);
        if (groupsMayCommunicate(*invocation->getKernel()->getFunction()))
            m_trace.groupsRunBefore = positionIn(m_trace.launch.groupCounts(), m_trace.group);
        groupsToRun(*invocation).resize(m_trace.groupsRunBefore);
        groupsToRun(*invocation).push_back(toSize3(m_trace.group));
    }

    void workGroupBegin(const WorkGroup* group) override
    {
        BoundedObserver::workGroupBegin(group);
        if (toId3(group->getGroupID()) != m_trace.group)
            return;
        m_code.addRegions(*group);
        m_trace.intervalStarts = {0};
        m_trace.items.resize(volumeOf(m_trace.launch.local));
        m_workOfItem.resize(m_trace.items.size());
        for (std::uint32_t index = 0; index < m_trace.items.size(); ++index)
            m_recorders.emplace_back(m_trace, m_code, index);
    }

    void workGroupBarrier(const WorkGroup* /*group*/, std::uint32_t /*flags*/) override
    {
        if (!isRecording())
            return;
        m_trace.intervalStarts.push_back(static_cast<std::uint32_t>(m_trace.accesses.size()));
        std::ranges::for_each(m_recorders, &ItemRecorder::passBarrier);
        m_mustEnd = m_trace.isCut(); // what a halted work-item would have written is missing
    }

    void instructionExecuted(const WorkItem* item, const llvm::Instruction* instruction,
                             const oclgrind::TypedValue& result) override
    {
        if (!isRecording())
            return BoundedObserver::instructionExecuted(item, instruction, result);
        const std::size_t index = indexOf(*item);
        ItemRecorder& recorder = m_recorders[index];
        recorder.begin(*instruction);
        recorder.complete(*instruction, *item);
        const std::uint64_t work = recorder.takeWork();
        m_workOfGroup += work;
        m_workOfItem[index] += work;
        if (isOverLimit(index) && item->getState() == WorkItem::READY && !m_trace.items[index].stops.empty()) {
            m_trace.items[index].isCut = true;
            haltWorkItem(*item);
        }
    }

    void memoryLoad(const Memory* memory, const WorkItem* item, std::size_t address, std::size_t size) override
    {
        if (isRecording() && memory->getAddressSpace() != oclgrind::AddrSpacePrivate)
            recorderOf(*item).addAccess(*memory, address, size, nullptr);
    }

    void memoryStore(const Memory* memory, const WorkItem* item, std::size_t address, std::size_t size,
                     const std::uint8_t* bytes) override
    {
        if (!isRecording())
            return;
        if (memory->getAddressSpace() != oclgrind::AddrSpacePrivate)
            recorderOf(*item).addAccess(*memory, address, size, bytes);
        else if (memory->isAddressValid(address, size))
            recorderOf(*item).addPrivateWrite(address, std::as_bytes(std::span(bytes, size)));
    }

    void memoryLoad(const Memory* memory, const WorkGroup* group, std::size_t address, std::size_t size) override
    {
        memoryStore(memory, group, address, size, nullptr);
    }

    void memoryStore(const Memory* memory, const WorkGroup* /*group*/, std::size_t address, std::size_t size,
                     const std::uint8_t* bytes) override
    {
        if (!isRecording())
            return;
        m_workOfGroup += m_recorders.front().takeWork();
        if (m_workOfGroup > mostEventsOfGroup * instructionsPerEvent)
            m_trace.items.front().isCut = true;
        else
            m_recorders.front().addAccess(*memory, address, size, bytes, true);
    }

    void memoryAtomicLoad(const Memory* memory, const WorkItem* item, oclgrind::AtomicOp /*operation*/,
                          std::size_t address, std::size_t size) override
    {
        memoryLoad(memory, item, address, size);
    }

    void memoryAtomicStore(const Memory* memory, const WorkItem* item, oclgrind::AtomicOp /*operation*/,
                           std::size_t address, std::size_t /*size*/) override
    {
        if (isRecording())
            recorderOf(*item).makeAtomic(*memory, address);
    }

private:
    bool isRecording() const { return !m_recorders.empty(); }

    bool isOverLimit(std::size_t index) const
    {
        return m_mustEnd || m_workOfItem[index] > mostEventsOfItem * instructionsPerEvent ||
               (index != m_wantedItem && m_workOfGroup > mostEventsOfGroup * instructionsPerEvent);
    }

    std::size_t indexOf(const WorkItem& item)
    {
        if (std::exchange(m_lastItem, &item) != &item)
            m_lastIndex = positionIn(m_trace.launch.local, toId3(item.getLocalID()));
        return m_lastIndex;
    }

    ItemRecorder& recorderOf(const WorkItem& item)
    {
        ItemRecorder& recorder = m_recorders[indexOf(item)];
        recorder.begin(*item.getCurrentInstruction());
        return recorder;
    }

    GroupTrace m_trace;
    CodeMap m_code;
    std::uint32_t m_wantedItem;
    std::vector<ItemRecorder> m_recorders;
    std::vector<std::uint64_t> m_workOfItem;
    std::uint64_t m_workOfGroup = 0;
    bool m_mustEnd = false;
    const WorkItem* m_lastItem = nullptr;
    std::size_t m_lastIndex = 0;
};

} // namespace

std::unique_ptr<Observer> makeGroupRecorder(oclgrind::Context& context, const ObservedRun& run,
                                            const TraceObservation& wanted)
{
    return std::make_unique<GroupRecorder>(context, run, wanted);
}

} // namespace clyde
