#include "simulator/recording/value_flow.h"

#include "simulator/compiler/access_shapes.h"
#include "simulator/compiler/ir.h"
#include "trace/addresses.h"

namespace clyde::sim {
namespace {

/// What a variable holds before its first value. No index is as great.
constexpr std::uint32_t unsetVariable = noIndex - 1;
constexpr int deepestExpression = 200;

template <typename Visit>
void forEachWord(const MemoryEvent& event, Visit visit)
{
    const Address first = addressOf(event.allocation) + event.offset;
    for (Address word = first / 4; word * 4 < first + event.size; ++word)
        visit(word);
}

} // namespace

ValueFlow::ValueFlow(const LaunchObserver& observer, const Worker& worker, GroupTrace& trace)
    : m_observer(observer), m_kernel(static_cast<const CompiledKernel&>(worker.kernel())), m_trace(trace),
      m_items(worker.itemCount())
{
}

void ValueFlow::pass(std::uint32_t index, const Probe& probe)
{
    Item& item = m_items[index];
    const llvm::Instruction& instruction = *probe.instruction;
    item.reader = nullptr;
    if (probe.kind == Probe::Kind::Block)
        return enterBlock(item, *instruction.getParent());
    if (probe.kind == Probe::Kind::Call) {
        advance(item, &instruction);
        const auto& call = llvm::cast<llvm::CallInst>(instruction);
        for (const llvm::Argument& parameter : call.getCalledFunction()->args()) {
            const Feed given = feedOf(item, call.getArgOperand(parameter.getArgNo()));
            item.values[&parameter] = given;
        }
        item.next = nullptr;
    } else if (probe.kind == Probe::Kind::Return) {
        advance(item, nullptr);
        const Feed result = feedOfOperands(item, *item.block->getTerminator(), 0);
        item.values[&instruction] = result;
        item.block = instruction.getParent();
        item.next = instruction.getNextNode();
    }
}

void ValueFlow::enterBlock(Item& item, const llvm::BasicBlock& block)
{
    advance(item, nullptr);
    for (const llvm::PHINode& choice : block.phis()) {
        const Feed taken = feedOf(item, choice.getIncomingValueForBlock(item.block));
        item.values[&choice] = taken;
    }
    item.block = &block;
    item.next = &block.front();
}

/// With no `end`, to that of the block.
void ValueFlow::advance(Item& item, const llvm::Instruction* end)
{
    for (; item.next != end && item.next != nullptr; item.next = item.next->getNextNode())
        follow(item, *item.next);
}

void ValueFlow::follow(Item& item, const llvm::Instruction& instruction)
{
    if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
        if (!llvm::isa<llvm::AllocaInst>(store->getPointerOperand()))
            return;
        Feed stored = feedOf(item, store->getValueOperand());
        // clang reads a whole vector to set one of its components.
        if (store->getValueOperand()->getType()->isVectorTy() &&
            (writtenLanes(*store) != Site::allLanes || variableComponentOf(*store) != nullptr))
            stored.unsetRead = noIndex;
        item.values[store->getPointerOperand()] = stored;
    } else if (const auto* declaration = llvm::dyn_cast<llvm::DbgDeclareInst>(&instruction)) {
        if (const llvm::Value* variable = declaration->getAddress();
            variable != nullptr && !declaration->getVariable()->isParameter()) {
            item.values[variable] = {noFlow, unsetVariable};
            if (!m_names.contains(variable))
                m_names[variable] = declaration->getVariable()->getName().str();
        }
    } else if (instruction.isTerminator() && instruction.getNumSuccessors() > 1) {
        item.decisions = join({item.decisions}, feedOf(item, instruction.getOperand(0))).flow;
    }
}

ValueFlow::Feed ValueFlow::feedOf(Item& item, const llvm::Value* value, int depth)
{
    if (!llvm::isa<llvm::Instruction, llvm::Argument>(value) || llvm::isa<llvm::AllocaInst>(value) ||
        depth > deepestExpression)
        return {};
    if (llvm::isa<llvm::Argument, llvm::PHINode, llvm::LoadInst, llvm::CallInst>(value) ||
        llvm::cast<llvm::Instruction>(value)->isAtomic())
        if (const auto known = item.values.find(value); known != item.values.end())
            return known->second;
    if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(value)) {
        const Feed held = item.values.lookup(load->getPointerOperand());
        return held.unsetRead == unsetVariable ? unsetAt(*load, m_names[load->getPointerOperand()]) : held;
    }
    const auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
    return instruction != nullptr ? feedOfOperands(item, *instruction, depth + 1) : Feed();
}

ValueFlow::Feed ValueFlow::feedOfOperands(Item& item, const llvm::Instruction& instruction, int depth)
{
    Feed feed;
    const llvm::Value* last = nullptr;
    for (const llvm::Value* operand : instruction.operands())
        if (std::exchange(last, operand) != operand)
            feed = join(feed, feedOf(item, operand, depth));
    return feed;
}

ValueFlow::Feed ValueFlow::join(Feed one, Feed other)
{
    const std::uint32_t unsetRead = std::min(one.unsetRead, other.unsetRead);
    if (one.flow == noFlow || other.flow == noFlow || one.flow == other.flow)
        return {std::max(one.flow, other.flow), unsetRead};
    m_trace.joins.push_back({one.flow, other.flow});
    return {Flow(m_trace.joins.size()), unsetRead};
}

ValueFlow::Feed ValueFlow::unsetAt(const llvm::Instruction& reader, const std::string& name)
{
    const auto [entry, isNew] = m_unsetReads.try_emplace(&reader, std::uint32_t(m_trace.unsetReads.size()));
    if (isNew)
        m_trace.unsetReads.push_back({name, m_observer.locate(placeOf(reader))});
    return {noFlow, entry->second};
}

/// A struct may have gaps, so it is unset only if all of it is.
ValueFlow::Feed ValueFlow::readWords(const Words& words, const MemoryEvent& event, const llvm::Instruction& reader)
{
    Feed feed;
    bool isSet = false;
    forEachWord(event, [&](Address word) {
        if (const auto written = words.find(word); written != words.end()) {
            feed = join(feed, written->second);
            isSet = true;
        }
    });
    const std::string& name = m_kernel.allocations[event.allocation].name;
    return isSet || name.empty() ? feed : unsetAt(reader, name);
}

void ValueFlow::addCopy(const MemoryEvent& event)
{
    if (event.writes() && event.data != nullptr)
        forEachWord(event, [this](Address word) { m_localWords[word] = {}; });
}

void ValueFlow::addAccess(const MemoryEvent& event, MemoryAccess* recorded)
{
    Item& item = m_items[event.item->index];
    const llvm::Instruction* source = m_kernel.instructionOfSite[event.site.number];
    const AddressSpace space =
        event.data != nullptr ? m_kernel.allocations[event.allocation].space : AddressSpace::Global;
    Words* words = space == AddressSpace::Private ? &item.privateWords
                   : space == AddressSpace::Local ? &m_localWords
                                                  : nullptr;
    Feed feed;
    if (source != nullptr) {
        advance(item, source);
        const auto* store = llvm::dyn_cast<llvm::StoreInst>(source);
        feed = item.reader == source ? item.values[source]
               : store != nullptr    ? feedOf(item, store->getValueOperand())
                                     : feedOfOperands(item, *source, 0);
        if (event.reads && words != nullptr)
            feed = join(feed, readWords(*words, event, *source));
        if (event.reads && recorded != nullptr)
            feed = join(feed, {firstReadFlow + Flow(recorded - m_trace.accesses.data())});
        if (event.reads)
            item.values[source] = feed;
        item.reader = event.reads && !llvm::isa<llvm::LoadInst>(source) ? source : nullptr;
    }
    if (!event.writes())
        return;
    if (recorded != nullptr) {
        recorded->flow = feed.flow != noFlow ? feed.flow : item.decisions;
        recorded->unsetRead = feed.unsetRead;
    }
    // The trace itself leads from a read of local memory to its write.
    if (words != nullptr)
        forEachWord(event, [&](Address word) {
            (*words)[word] = {space == AddressSpace::Local ? noFlow : feed.flow, feed.unsetRead};
        });
}

} // namespace clyde::sim
