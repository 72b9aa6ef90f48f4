#include "tracing/recording/code_map.h"

#include "tracing/recording/debug_types.h"
#include "tracing/source_places.h"

#include <llvm/IR/Dominators.h>

namespace clyde {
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

void CodeMap::addRegions(const oclgrind::WorkGroup& group)
{
    for (const BoundBuffer& bound : m_observer.buffers()) {
        const BufferPlan& buffer = m_observer.plan().buffers[bound.name];
        m_trace.regions.push_back({buffer.name, AddressSpace::Global, buffer.contents.type, buffer.contents.shape,
                                   bound.address, bound.name, buffer.image.has_value()});
    }
    const oclgrind::Kernel& running = *m_observer.invocation().getKernel();
    for (auto value = running.values_begin(); value != running.values_end(); ++value) {
        const llvm::Type* type = value->first->getType();
        const unsigned space = type->isPointerTy() ? type->getPointerAddressSpace() : 0;
        const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(value->first);
        if (space == oclgrind::AddrSpaceLocal && global != nullptr)
            addProgramVariable(*global, AddressSpace::Local, group.getLocalMemoryAddress(global));
        else if (space == oclgrind::AddrSpaceLocal)
            addLocalParameter(*llvm::cast<llvm::Argument>(value->first), group.getLocalMemoryAddress(value->first),
                              value->second.size);
        else if (space != oclgrind::AddrSpacePrivate && global != nullptr)
            addProgramVariable(*global, AddressSpace::Constant, value->second.getPointer());
    }
}

void CodeMap::addLocalParameter(const llvm::Argument& parameter, std::uint64_t address, std::uint64_t size)
{
    const unsigned position = parameter.getArgNo();
    const std::optional<Field> pointee =
        layoutOf(pointeeOf(kernel().getSubprogram()->getType()->getTypeArray()[position + 1]));
    const ElementType type = pointee && pointee->type.size <= size ? pointee->type : vectorType(Scalar::UChar);
    m_trace.regions.push_back({m_observer.invocation().getKernel()->getArgumentName(position).str(),
                               AddressSpace::Local,
                               type,
                               {size / type.size},
                               address});
}

/// Leaves out the compiler's own tables and strings, and the local arrays of kernels with similar names.
void CodeMap::addProgramVariable(const llvm::GlobalVariable& global, AddressSpace space, std::uint64_t address)
{
    llvm::SmallVector<llvm::DIGlobalVariableExpression*, 1> debug;
    global.getDebugInfo(debug);
    const llvm::DIGlobalVariable* variable = debug.empty() ? nullptr : debug.front()->getVariable();
    const std::optional<Field> layout = variable != nullptr ? layoutOf(variable->getType()) : std::nullopt;
    if (!layout)
        return;
    const auto* scope = llvm::dyn_cast_or_null<llvm::DILocalScope>(variable->getScope());
    const bool isLocal = space == AddressSpace::Local;
    if (isLocal && (scope == nullptr || scope->getSubprogram() != kernel().getSubprogram()))
        return;
    const std::string name = variable->getName().str();
    const std::uint32_t region = appendEntry(m_trace.regions, {name, space, layout->type, layout->extents, address});
    if (isLocal)
        m_trace.variables.push_back(
            {name, layout->type, layout->extents, lineOf(*scope, variable->getLine()), scopeOf(*scope), region});
}

int CodeMap::lineOf(const llvm::DILocalScope& scope, unsigned line) const
{
    return placeOf(scope, line, *kernel().getParent(), m_observer.run()).line;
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
        entry->second =
            appendEntry(m_trace.places,
                        {placeOf(scope, location.getLine(), *kernel().getParent(), m_observer.run()), scopeOf(scope)});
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
                                                 lineOf(scope, variable.getLine()), scopeOf(scope)})
               : noIndex;
    return m_indices[&variable] = index;
}

std::uint32_t CodeMap::conditionOf(const llvm::Instruction& jump)
{
    const auto [entry, isNew] = m_indices.try_emplace(&jump);
    if (isNew) {
        const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&jump);
        entry->second =
            appendEntry(m_trace.conditions, {placeOf(jump, m_observer.run()),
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

} // namespace clyde
