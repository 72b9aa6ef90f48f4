#include "tracing/recording/item_recorder.h"

#include "trace/addresses.h"

namespace clyde {
namespace {

constexpr std::uint64_t bytesPerEvent = 32;

template <typename Table>
std::uint32_t sizeOfTable(const Table& table)
{
    return static_cast<std::uint32_t>(table.size());
}

} // namespace

ItemRecorder::ItemRecorder(GroupTrace& trace, CodeMap& code, std::uint32_t index)
    : m_trace(trace), m_code(code), m_index(index), m_item(trace.items[index])
{
    m_item.frames.emplace_back();
}

void ItemRecorder::begin(const llvm::Instruction& instruction)
{
    if (std::exchange(m_running, &instruction) != nullptr)
        return;
    m_accessesOfInstruction = 0;
    if (m_jump != nullptr)
        enterBlock(*instruction.getParent());
    const llvm::DILocation* location = instruction.getDebugLoc().get();
    if (location == nullptr || location->getLine() == 0 || llvm::isa<llvm::DbgInfoIntrinsic>(instruction))
        return;
    const bool isSameLine =
        m_line != nullptr && m_line->getLine() == location->getLine() && m_line->getFile() == location->getFile();
    if (!isSameLine || m_isInterrupted)
        addStop(*location, isSameLine);
}

void ItemRecorder::complete(const llvm::Instruction& instruction, const oclgrind::WorkItem& item)
{
    ++m_work;
    m_running = nullptr;
    if (m_atomicTarget != nullptr)
        keep(std::exchange(m_atomicTarget, nullptr), m_trace.accesses.back().size);
    if (llvm::isa<llvm::ReturnInst>(instruction))
        leaveFunction();
    else if (instruction.isTerminator())
        m_jump = &instruction;
    else if (const auto* declaration = llvm::dyn_cast<llvm::DbgDeclareInst>(&instruction))
        declare(*declaration, item);
    else if (item.getCallStack().size() > m_calls.size())
        enterFunction(instruction);
}

void ItemRecorder::enterBlock(const llvm::BasicBlock& block)
{
    if (const auto outcome = m_code.outcomeOf(*std::exchange(m_jump, nullptr), block)) {
        m_trace.decisions.push_back({m_levels.back().moment, outcome->first, outcome->second, m_index, lastStop()});
        m_work += instructionsPerEvent;
    }
    while (m_levels.back().loop != nullptr && !m_levels.back().loop->contains(&block))
        m_levels.pop_back();
    const llvm::Loop* loop = m_code.loopAround(block);
    if (loop == nullptr || loop->getHeader() != &block)
        return;
    if (m_levels.back().loop != loop)
        m_levels.push_back({loop, m_levels.back().moment});
    m_levels.back().moment = llvm::hash_combine(m_levels.back().moment, loop);
    // A loop written on one line stops once in each pass.
    if (std::exchange(m_loopHead, &block) == &block)
        m_line = nullptr;
}

void ItemRecorder::enterFunction(const llvm::Instruction& call)
{
    m_calls.push_back({&call, std::exchange(m_loopHead, nullptr)});
    m_levels.push_back({nullptr, llvm::hash_combine(m_levels.back().moment, &call)});
    m_frame = sizeOfTable(m_item.frames);
    m_item.frames.push_back({lastStop(), sizeOfTable(m_calls), sizeOfTable(m_item.privateWrites)});
    m_line = nullptr;
}

void ItemRecorder::leaveFunction()
{
    if (m_calls.empty())
        return;
    while (m_levels.back().loop != nullptr)
        m_levels.pop_back();
    m_levels.pop_back();
    m_frame = m_item.stops[m_item.frames[m_frame].callStop].frame;
    if (const llvm::DILocation* call = m_calls.back().instruction->getDebugLoc().get())
        addStop(*call, true);
    m_loopHead = m_calls.back().loopHead;
    m_calls.pop_back();
}

void ItemRecorder::addStop(const llvm::DILocation& location, bool resumes)
{
    m_item.stops.push_back({m_levels.back().moment, m_code.placeAt(location), m_frame, sizeOfTable(m_trace.accesses),
                            sizeOfTable(m_item.privateWrites), sizeOfTable(m_trace.intervalStarts) - 1, resumes});
    if (!resumes && m_loopHead != m_running->getParent())
        m_loopHead = nullptr;
    m_line = &location;
    m_isInterrupted = false;
    m_work += instructionsPerEvent;
}

void ItemRecorder::declare(const llvm::DbgDeclareInst& declaration, const oclgrind::WorkItem& item)
{
    const std::uint32_t variable = m_code.variableOf(*declaration.getVariable());
    const llvm::Value* storage = declaration.getAddress();
    if (variable == noIndex || storage == nullptr)
        return;
    // A declaration in a loop comes again with each pass. Look no further back than a function has variables.
    constexpr std::size_t mostLookedBack = 256;
    const std::span recent = std::span(m_item.declarations).last(std::min(m_item.declarations.size(), mostLookedBack));
    if (std::any_of(recent.rbegin(), recent.rend(), [&](const Declaration& earlier) {
            return earlier.variable == variable && earlier.frame == m_frame;
        }))
        return;
    const std::uint64_t address = item.getOperand(storage).getPointer();
    m_item.declarations.push_back({address, variable, m_frame, sizeOfTable(m_item.stops)});
    m_work += instructionsPerEvent;
    // A struct passed by value arrives without a store.
    if (const auto* parameter = llvm::dyn_cast<llvm::Argument>(storage); parameter && parameter->hasByValAttr()) {
        const oclgrind::Memory::Buffer& copy = *item.getPrivateMemory()->getBuffer(address);
        addPrivateWrite(address, std::as_bytes(std::span(copy.data, copy.size)));
    }
}

void ItemRecorder::addPrivateWrite(std::uint64_t address, std::span<const std::byte> bytes)
{
    m_item.privateWrites.push_back({address, sizeOfTable(bytes), keep(bytes.data(), bytes.size())});
}

void ItemRecorder::addAccess(const oclgrind::Memory& memory, std::uint64_t address, std::size_t size,
                             const std::uint8_t* bytes, bool isCopy)
{
    const auto space =
        memory.getAddressSpace() == oclgrind::AddrSpaceLocal ? AddressSpace::Local : AddressSpace::Global;
    MemoryAccess access{.request = llvm::hash_combine(m_levels.back().moment, m_running, m_accessesOfInstruction),
                        .region = findRegion(m_trace.regions, space, address),
                        .size = static_cast<std::uint32_t>(size),
                        .item = m_index,
                        .stop = lastStop(),
                        .kind = bytes != nullptr ? MemoryAccess::Kind::Write : MemoryAccess::Kind::Read,
                        .isValid = memory.isAddressValid(address, size),
                        .isCopy = isCopy};
    if (access.region == noIndex && access.isValid) // one of the compiler's own tables or strings
        return;
    if (access.region != noIndex)
        access.offset = static_cast<std::int64_t>(address - m_trace.regions[access.region].address);
    if (access.isValid && bytes == nullptr && m_trace.regions[access.region].isImage && !widenToNewPixel(access))
        return;
    const void* source = bytes != nullptr || !access.isValid
                             ? bytes
                             : memory.getPointer(m_trace.regions[access.region].address + access.offset);
    access.data = keep(source, access.isValid ? access.size : 0);
    m_trace.accesses.push_back(access);
    ++m_accessesOfInstruction;
}

/// The simulator reads an image channel by channel, and a pixel at its edge more than once.
bool ItemRecorder::widenToNewPixel(MemoryAccess& read) const
{
    read.size = static_cast<std::uint32_t>(m_trace.regions[read.region].type.size);
    read.offset -= read.offset % read.size;
    return std::ranges::none_of(std::span(m_trace.accesses).last(m_accessesOfInstruction),
                                [&read](const MemoryAccess& earlier) { return earlier.offset == read.offset; });
}

void ItemRecorder::makeAtomic(const oclgrind::Memory& memory, std::uint64_t address)
{
    if (m_accessesOfInstruction == 0)
        return;
    MemoryAccess& access = m_trace.accesses.back();
    access.kind = MemoryAccess::Kind::Atomic;
    m_atomicTarget = access.isValid ? memory.getPointer(address) : nullptr;
}

std::uint32_t ItemRecorder::keep(const void* bytes, std::size_t size)
{
    const std::uint32_t offset = sizeOfTable(m_trace.data);
    const auto* first = static_cast<const std::byte*>(bytes);
    m_trace.data.insert(m_trace.data.end(), first, first + size);
    m_work += instructionsPerEvent * (1 + size / bytesPerEvent);
    return offset;
}

} // namespace clyde
