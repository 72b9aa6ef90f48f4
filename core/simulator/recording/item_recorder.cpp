#include "simulator/recording/item_recorder.h"

#include "trace/addresses.h"

namespace clyde::sim {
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
    // Their memory serves one group after another.
    m_item.stops.clear();
    m_item.frames.assign(1, {});
    m_item.declarations.clear();
    m_item.privateWrites.clear();
    m_item.isCut = false;
}

void ItemRecorder::pass(const Probe& probe, Address variable)
{
    const llvm::Instruction& instruction = *probe.instruction;
    m_work += probe.instructionCount;
    m_site = nullptr;
    switch (probe.kind) {
    case Probe::Kind::Block:
        return enterBlock(*instruction.getParent());
    case Probe::Kind::Line:
        return reachLine(*instruction.getDebugLoc());
    case Probe::Kind::Call:
        return enterFunction(instruction);
    case Probe::Kind::Return:
        return leaveFunction(instruction);
    case Probe::Kind::Declaration:
        return declare(llvm::cast<llvm::DbgDeclareInst>(instruction), variable);
    }
}

void ItemRecorder::reachLine(const llvm::DILocation& location)
{
    const bool isSameLine = m_line != nullptr && isOneLine(*m_line, location);
    if (!isSameLine || m_isInterrupted)
        addStop(location, isSameLine);
}

void ItemRecorder::enterBlock(const llvm::BasicBlock& block)
{
    const llvm::BasicBlock* from = std::exchange(m_block, &block);
    if (from == nullptr)
        return;
    if (const auto outcome = m_code.outcomeOf(*from->getTerminator(), block)) {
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
    m_callersLoopHeads.push_back(std::exchange(m_loopHead, nullptr));
    m_levels.push_back({nullptr, llvm::hash_combine(m_levels.back().moment, &call)});
    m_frame = sizeOfTable(m_item.frames);
    m_item.frames.push_back({lastStop(), sizeOfTable(m_callersLoopHeads), sizeOfTable(m_item.privateWrites)});
    m_block = nullptr;
    m_line = nullptr;
}

void ItemRecorder::leaveFunction(const llvm::Instruction& call)
{
    while (m_levels.back().loop != nullptr)
        m_levels.pop_back();
    m_levels.pop_back();
    m_frame = m_item.stops[m_item.frames[m_frame].callStop].frame;
    m_block = call.getParent();
    if (const llvm::DILocation* location = call.getDebugLoc().get())
        addStop(*location, true);
    m_loopHead = m_callersLoopHeads.back();
    m_callersLoopHeads.pop_back();
}

void ItemRecorder::addStop(const llvm::DILocation& location, bool resumes)
{
    m_item.stops.push_back({m_levels.back().moment, m_code.placeAt(location), m_frame, sizeOfTable(m_trace.accesses),
                            sizeOfTable(m_item.privateWrites), sizeOfTable(m_trace.intervalStarts) - 1, resumes});
    if (!resumes && m_loopHead != m_block)
        m_loopHead = nullptr;
    m_line = &location;
    m_isInterrupted = false;
    m_work += instructionsPerEvent;
}

void ItemRecorder::declare(const llvm::DbgDeclareInst& declaration, Address address)
{
    const std::uint32_t variable = m_code.variableOf(*declaration.getVariable());
    if (variable == noIndex)
        return;
    // A declaration in a loop comes again with each pass. Look no further back than a function has variables.
    constexpr std::size_t mostLookedBack = 256;
    const std::span recent = std::span(m_item.declarations).last(std::min(m_item.declarations.size(), mostLookedBack));
    if (std::any_of(recent.rbegin(), recent.rend(), [&](const Declaration& earlier) {
            return earlier.variable == variable && earlier.frame == m_frame;
        }))
        return;
    m_item.declarations.push_back({address, variable, m_frame, sizeOfTable(m_item.stops)});
    m_work += instructionsPerEvent;
}

void ItemRecorder::addPrivateWrite(const MemoryEvent& write)
{
    m_item.privateWrites.push_back(
        {addressOf(write.allocation) + write.offset, std::uint32_t(write.size), keep(write.stored, write.size)});
}

void ItemRecorder::addAccess(const MemoryEvent& event)
{
    if (std::exchange(m_site, &event.site) != &event.site)
        m_accessesOfSite = 0;
    using Kind = MemoryAccess::Kind;
    MemoryAccess access{.request = llvm::hash_combine(m_levels.back().moment, m_site, m_accessesOfSite),
                        .region = m_code.regionOf(event.allocation),
                        .size = std::uint32_t(event.size),
                        .item = m_index,
                        .stop = lastStop(),
                        .kind = !event.writes()       ? Kind::Read
                                : event.site.isAtomic ? Kind::Atomic
                                                      : Kind::Write,
                        .isValid = event.data != nullptr,
                        .isCopy = event.item == nullptr};
    if (access.region == noIndex && access.isValid) // one of the compiler's own tables or strings
        return;
    access.offset = access.region != noIndex ? event.offset : 0;
    // A filter reads a pixel at an image's edge more than once.
    if (access.isValid && m_trace.regions[access.region].isImage &&
        std::ranges::count(std::span(m_trace.accesses).last(m_accessesOfSite), access.offset, &MemoryAccess::offset) >
            0)
        return;
    const std::size_t size = access.isValid ? access.size : 0;
    access.data = keep(access.reads() ? event.data : event.stored, size);
    if (access.kind == Kind::Atomic)
        keep(event.stored, size);
    m_trace.accesses.push_back(access);
    ++m_accessesOfSite;
}

std::uint32_t ItemRecorder::keep(const std::byte* bytes, std::size_t size)
{
    const std::uint32_t offset = sizeOfTable(m_trace.data);
    m_trace.data.insert(m_trace.data.end(), bytes, bytes + size);
    m_work += instructionsPerEvent * (1 + size / bytesPerEvent);
    return offset;
}

} // namespace clyde::sim
