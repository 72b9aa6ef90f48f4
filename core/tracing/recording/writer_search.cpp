#include "trace/group_order.h"
#include "trace/values.h"
#include "tracing/internals.h"
#include "tracing/recording/bounded_observer.h"
#include "tracing/recording/kernel_facts.h"
#include "tracing/recording/observers.h"

namespace clyde {
namespace {

/// How long to look for a better writer after one whose value is not the device's.
constexpr std::uint64_t mostInstructionsAfterDoubt = 5'000'000;

/// Runs groups until one writes the wanted bytes. Groups that may communicate all run, in order.
class WriterSearch : public BoundedObserver {
public:
    using Memory = oclgrind::Memory;

    WriterSearch(oclgrind::Context& context, const ObservedRun& run, const WriterObservation& wanted)
        : BoundedObserver(context, run), m_wanted(wanted), m_array(plan().buffers[wanted.buffer].contents),
          m_order(wanted.launch, m_array.shape, wanted.offset / m_array.type.size)
    {
    }

    void finish() override { run().notify(m_found); }

    void kernelBegin(const oclgrind::KernelInvocation* invocation) override
    {
        BoundedObserver::kernelBegin(invocation);
        m_address = std::ranges::find(buffers(), m_wanted.buffer, &BoundBuffer::name)->address;
        const llvm::Function& kernel = *invocation->getKernel()->getFunction();
        findUses(kernel);
        m_isInOrder = groupsMayCommunicate(kernel);
        std::vector<oclgrind::Size3>& groups = groupsToRun(*invocation);
        m_found.isExhaustive = !m_found.mayWrite || (m_isInOrder && !m_wanted.onlyLikelyGroups);
        if (!m_found.mayWrite || (m_isInOrder && m_wanted.onlyLikelyGroups))
            groups.clear();
        else if (m_isInOrder)
            groups.resize(m_wanted.endGroup.value_or(groups.size()));
        else
            chooseNextGroup();
    }

    void workGroupComplete(const oclgrind::WorkGroup* group) override
    {
        BoundedObserver::workGroupComplete(group);
        ++m_found.groupsRun;
        m_order.learn(toId3(group->getGroupID()), std::exchange(m_firstWritten, std::nullopt));
        const std::optional<Write> write = std::exchange(m_write, std::nullopt);
        const bool agrees = write && agreesWithDevice(*write);
        if (write && (m_isInOrder || agrees || !m_found.item)) {
            m_found.item = write->item;
            m_writer = write->instruction;
            m_giveUpAt = agrees ? 0 : instructionsRun() + mostInstructionsAfterDoubt;
        }
        if (!m_isInOrder)
            chooseNextGroup();
    }

    void kernelEnd(const oclgrind::KernelInvocation* /*invocation*/) override
    {
        if (m_writer != nullptr)
            m_found.location = placeOf(*m_writer, run());
    }

    void memoryStore(const Memory* memory, const oclgrind::WorkItem* item, std::size_t address, std::size_t size,
                     const std::uint8_t* /*bytes*/) override
    {
        const std::uint64_t offset = address - m_address;
        if (offset >= m_size || memory->getAddressSpace() != oclgrind::AddrSpaceGlobal || offset + size > m_size)
            return;
        const auto element = static_cast<std::int64_t>(offset / m_array.type.size);
        m_firstWritten = std::min(m_firstWritten.value_or(element), element);
        const std::uint64_t first = std::max(offset, m_wanted.offset);
        const std::uint64_t end = std::min(offset + size, m_wanted.offset + m_wanted.expected.size());
        if (first >= end)
            return;
        ++m_found.writes;
        m_write = {toId3(item->getGlobalID()), item->getCurrentInstruction(), first, end - first};
    }

    void memoryStore(const Memory* memory, const oclgrind::WorkGroup* group, std::size_t address, std::size_t size,
                     const std::uint8_t* bytes) override
    {
        memoryStore(memory, group->getWorkItem({0, 0, 0}), address, size, bytes);
    }

    void memoryAtomicStore(const Memory* memory, const oclgrind::WorkItem* item, oclgrind::AtomicOp /*operation*/,
                           std::size_t address, std::size_t size) override
    {
        memoryStore(memory, item, address, size, nullptr);
    }

private:
    struct Write {
        Id3 item{};
        const llvm::Instruction* instruction = nullptr;
        std::uint64_t offset = 0;
        std::uint64_t size = 0;
    };

    void findUses(const llvm::Function& kernel)
    {
        m_found.mayRead = m_found.mayWrite = false;
        for (const llvm::Argument& parameter : kernel.args()) {
            const auto* bound = std::get_if<BufferArgument>(&launch().launch.arguments[parameter.getArgNo()]);
            const PointerUse use = bound && bound->buffer == m_wanted.buffer ? findPointerUse(parameter) : PointerUse();
            m_found.mayRead |= use.mayRead;
            m_found.mayWrite |= use.mayWrite;
        }
    }

    bool agreesWithDevice(const Write& write) const
    {
        const auto* left =
            static_cast<const std::byte*>(m_context->getGlobalMemory()->getPointer(m_address + write.offset));
        return valuesAgree(m_array.type, static_cast<std::int64_t>(write.offset), {left, write.size},
                           std::span(m_wanted.expected).subspan(write.offset - m_wanted.offset, write.size));
    }

    void chooseNextGroup()
    {
        std::vector<oclgrind::Size3>& groups = groupsToRun(invocation());
        m_found.isExhaustive = m_found.groupsRun == groups.size();
        std::optional<Id3> next = m_order.nextLikely();
        if (!next && (!m_wanted.onlyLikelyGroups || m_found.item))
            next = m_order.nextOfRest();
        if (next && instructionsRun() < m_giveUpAt)
            groups[m_found.groupsRun] = toSize3(*next);
        else
            groups.resize(m_found.groupsRun);
    }

    const WriterObservation& m_wanted;
    const Array& m_array;
    std::uint64_t m_size = m_array.byteSize();
    std::uint64_t m_address = 0;
    GroupOrder m_order;
    bool m_isInOrder = false;
    FoundWriter m_found;
    const llvm::Instruction* m_writer = nullptr;
    std::uint64_t m_giveUpAt = UINT64_MAX;
    // Of the group that is running.
    std::optional<std::int64_t> m_firstWritten;
    std::optional<Write> m_write;
};

} // namespace

std::unique_ptr<Observer> makeWriterSearch(oclgrind::Context& context, const ObservedRun& run,
                                           const WriterObservation& wanted)
{
    return std::make_unique<WriterSearch>(context, run, wanted);
}

} // namespace clyde
