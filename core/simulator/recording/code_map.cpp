#include "simulator/recording/code_map.h"

#include "simulator/compiler/debug_types.h"
#include "trace/addresses.h"

#include <llvm/IR/Dominators.h>

namespace clyde::sim {
namespace {

template <typename Entry>
std::uint32_t appendEntry(std::vector<Entry>& table, Entry entry)
{
    table.push_back(std::move(entry));
    return static_cast<std::uint32_t>(table.size() - 1);
}

// Clang names each block after the construct that it comes from. The jump itself does not say whether the source's
// condition held, since `!` only swaps its targets.
bool hasNameAmong(const llvm::BasicBlock& block, std::initializer_list<llvm::StringRef> names)
{
    return llvm::is_contained(names, block.getName().rtrim("0123456789"));
}

std::optional<std::uint32_t> armOfBranchTo(const llvm::BasicBlock& target)
{
    if (hasNameAmong(target, {"if.then", "for.body", "while.body", "do.body", "cond.true"}))
        return 0;
    if (hasNameAmong(target, {"if.else", "if.end", "for.end", "for.cond.cleanup", "while.end", "do.end", "cond.false"}))
        return 1;
    return std::nullopt;
}

/// The last of the jumps that make up one condition.
const llvm::Instruction& finalJumpOf(const llvm::Instruction& jump)
{
    for (const llvm::BasicBlock* next : llvm::successors(&jump))
        if (hasNameAmong(*next, {"land.lhs.true", "lor.lhs.false"}))
            return finalJumpOf(*next->getTerminator());
    return jump;
}

/// The different blocks that a switch leads to, with its default last.
std::vector<const llvm::BasicBlock*> targetsOf(const llvm::SwitchInst& choice)
{
    std::vector<const llvm::BasicBlock*> targets;
    for (const auto& label : choice.cases())
        if (!llvm::is_contained(targets, label.getCaseSuccessor()))
            targets.push_back(label.getCaseSuccessor());
    targets.push_back(choice.getDefaultDest());
    return targets;
}

std::vector<std::string> armsOf(const llvm::SwitchInst& choice)
{
    const std::vector<const llvm::BasicBlock*> targets = targetsOf(choice);
    std::vector<std::string> arms(targets.size());
    for (const auto& label : choice.cases()) {
        std::string& arm = arms[std::ranges::find(targets, label.getCaseSuccessor()) - targets.begin()];
        arm += fmt::format("{}{}", arm.empty() ? "case " : ", ", label.getCaseValue()->getSExtValue());
    }
    arms.back() = "default";
    return arms;
}

} // namespace

CodeMap::CodeMap(const LaunchObserver& observer, const KernelLaunch& launch, GroupTrace& trace)
    : m_observer(observer), m_kernel(static_cast<const CompiledKernel&>(launch.kernel)), m_trace(trace),
      m_regions(launch.memories.size())
{
    for (const bool isParameter : {true, false})
        for (std::uint32_t index = 0; index < m_regions.size(); ++index)
            if (m_kernel.allocations[index].parameter.has_value() == isParameter)
                m_regions[index] = addRegion(launch, index);
}

std::uint32_t CodeMap::addRegion(const KernelLaunch& launch, std::uint32_t allocation)
{
    const Allocation& held = m_kernel.allocations[allocation];
    if (launch.memories[allocation].size == 0 || held.space == AddressSpace::Private || held.name.empty())
        return noIndex;
    if (const std::optional<std::size_t> name = m_observer.bufferOf(held)) {
        const BufferPlan& buffer = m_observer.plan().buffers[*name];
        return appendEntry(m_trace.regions,
                           {buffer.name, AddressSpace::Global, buffer.contents.type, buffer.contents.shape,
                            addressOf(allocation), name, buffer.image.has_value()});
    }
    if (held.parameter && held.space != AddressSpace::Local) // a struct, which each work-item copies
        return noIndex;
    const std::uint32_t region = appendEntry(
        m_trace.regions, {held.name, held.space, held.type, shapeOf(launch, allocation), addressOf(allocation)});
    const llvm::DIGlobalVariable* variable = held.parameter ? nullptr : m_kernel.programVariables[allocation];
    const auto* scope =
        variable != nullptr ? llvm::dyn_cast_or_null<llvm::DILocalScope>(variable->getScope()) : nullptr;
    if (scope != nullptr && held.space == AddressSpace::Local)
        m_trace.variables.push_back(
            {held.name, held.type, held.extents, lineOf(*scope, variable->getLine()).line, scopeOf(*scope), region});
    return region;
}

SourceLocation CodeMap::lineOf(const llvm::DILocalScope& scope, unsigned line) const
{
    return m_observer.locate(placeOf(scope, line, 0, *m_kernel.source->getParent()));
}

std::uint32_t CodeMap::scopeOf(const llvm::DILocalScope& scope)
{
    const llvm::DILocalScope* block = scope.getNonLexicalBlockFileScope();
    if (const auto known = m_indices.find(block); known != m_indices.end())
        return known->second;
    const auto* inner = llvm::dyn_cast<llvm::DILexicalBlock>(block);
    const std::uint32_t parent = inner != nullptr ? scopeOf(*inner->getScope()) : noIndex;
    return m_indices[block] = appendEntry(m_trace.scopes, {block->getSubprogram()->getName().str(), parent});
}

std::uint32_t CodeMap::placeAt(const llvm::DILocation& location)
{
    const llvm::DILocalScope& scope = *location.getScope();
    const auto [entry, isNew] = m_places.try_emplace({&scope, location.getLine()});
    if (isNew)
        entry->second = appendEntry(m_trace.places, {lineOf(scope, location.getLine()), scopeOf(scope)});
    return entry->second;
}

std::uint32_t CodeMap::variableOf(const llvm::DILocalVariable& variable)
{
    if (const auto known = m_indices.find(&variable); known != m_indices.end())
        return known->second;
    const std::optional<Field> layout = layoutOf(variable.getType());
    const llvm::DILocalScope& scope = *variable.getScope();
    const std::uint32_t index =
        layout ? appendEntry(m_trace.variables, {variable.getName().str(), layout->type, layout->extents,
                                                 lineOf(scope, variable.getLine()).line, scopeOf(scope)})
               : noIndex;
    return m_indices[&variable] = index;
}

std::uint32_t CodeMap::conditionOf(const llvm::Instruction& jump)
{
    const auto [entry, isNew] = m_indices.try_emplace(&jump);
    if (isNew) {
        const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&jump);
        entry->second =
            appendEntry(m_trace.conditions, {m_observer.locate(placeOf(jump)),
                                             choice ? armsOf(*choice) : std::vector<std::string>{"true", "false"}});
    }
    return entry->second;
}

std::optional<std::pair<std::uint32_t, std::uint32_t>> CodeMap::outcomeOf(const llvm::Instruction& jump,
                                                                          const llvm::BasicBlock& target)
{
    if (const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&jump)) {
        const std::vector<const llvm::BasicBlock*> targets = targetsOf(*choice);
        return std::pair(conditionOf(jump), std::uint32_t(std::ranges::find(targets, &target) - targets.begin()));
    }
    const std::optional<std::uint32_t> arm = jump.getNumSuccessors() > 1 ? armOfBranchTo(target) : std::nullopt;
    return arm ? std::optional(std::pair(conditionOf(finalJumpOf(jump)), *arm)) : std::nullopt;
}

const llvm::Loop* CodeMap::loopAround(const llvm::BasicBlock& block)
{
    const auto [entry, isNew] = m_loops.try_emplace(block.getParent());
    if (isNew)
        entry->second.analyze(llvm::DominatorTree(const_cast<llvm::Function&>(*block.getParent())));
    return entry->second.getLoopFor(&block);
}

} // namespace clyde::sim
