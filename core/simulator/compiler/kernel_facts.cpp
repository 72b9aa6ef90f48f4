#include "simulator/compiler/kernel_facts.h"

#include "trace/addresses.h"

#include <llvm/ADT/SetVector.h>

namespace clyde::sim {
namespace {

class FactFinder {
public:
    FactFinder(Emitter& emit, llvm::Function& entry, const llvm::LoopInfo& loops, const ArgumentAllocations& arguments)
        : m_emit(emit), m_kernel(emit.kernel()), m_entry(entry), m_loops(loops), m_arguments(arguments),
          m_requests(requestsIn(entry)), m_blindUpdates(m_kernel.allocations.size())
    {
    }

    void find()
    {
        findEscapes();
        for (const RequestCall& request : m_requests) {
            Site& site = m_emit.siteOf(request);
            m_kernel.waits |= site.meeting != Meeting::None;
            m_kernel.synchronises |= site.acquires || site.releases || site.meeting == Meeting::SubGroup;
            for (const Effect& effect : m_emit.requests[request.index()].effects)
                for (const std::uint32_t allocation : targetsOf(*request.operand(effect.operand)))
                    addEffect(request, effect.use, allocation);
            if (const llvm::Loop* loop = loopThatPolls(request)) {
                m_kernel.waits = true;
                site.spinsForLock |= takesLock(request, *loop);
                site.addsFloats |= swapsInSum(site, *loop);
            }
            site.addsFloats |= site.isAtomic && isFloating(site.scalar) &&
                               (site.operation == Operation::Add || site.operation == Operation::Subtract);
        }
    }

private:
    /// A pointer that is kept in memory or in an integer can turn up anywhere.
    void findEscapes()
    {
        for (std::uint32_t index = 1; index < m_kernel.programVariables.size(); ++index)
            if (m_kernel.allocations[index].isUsed && m_kernel.allocations[index].space != AddressSpace::Local)
                m_escaped.insert(index);
        std::vector<const llvm::Value*> kept;
        for (const RequestCall& request : m_requests)
            if (request.payload() != nullptr &&
                (!m_emit.requests[request.index()].effects.empty() || !request.call.use_empty()))
                kept.push_back(request.payload());
        for (const llvm::Instruction& instruction : llvm::instructions(m_entry)) {
            if (llvm::isa<llvm::PtrToIntInst>(instruction))
                kept.push_back(instruction.getOperand(0));
            // Folding has made an integer of a variable's address.
            for (const llvm::Value* operand : instruction.operands())
                if (llvm::isa<llvm::ConstantInt, llvm::ConstantExpr>(operand) && operand->getType()->isIntegerTy(64))
                    addAllocationsIn(*llvm::cast<llvm::Constant>(operand), m_escaped);
        }
        for (const llvm::Value* value : kept)
            if (value->getType()->isPointerTy())
                addRoots(*value, m_escaped);
    }

    void addAllocationsIn(const llvm::Constant& constant, llvm::SetVector<std::uint32_t>& found) const
    {
        const auto* address = llvm::dyn_cast<llvm::ConstantInt>(&constant);
        if (address != nullptr && address->getBitWidth() == 64 &&
            allocationOf(address->getZExtValue()) < m_kernel.allocations.size())
            found.insert(allocationOf(address->getZExtValue()));
        for (const llvm::Value* operand : constant.operands())
            addAllocationsIn(*llvm::cast<llvm::Constant>(operand), found);
    }

    /// Returns whether those are all that it can point to.
    bool addRoots(const llvm::Value& pointer, llvm::SetVector<std::uint32_t>& roots) const
    {
        bool isComplete = true;
        llvm::SmallSetVector<const llvm::Value*, 8> sources;
        sources.insert(&pointer);
        // NOLINTNEXTLINE(modernize-loop-convert): the list grows on the way
        for (std::size_t index = 0; index < sources.size(); ++index) {
            const llvm::Value* source = sources[index];
            const auto* user = llvm::dyn_cast<llvm::User>(source);
            if (const auto* constant = llvm::dyn_cast<llvm::Constant>(source))
                addAllocationsIn(*constant, roots);
            else if (const std::uint32_t allocation = m_arguments.lookup(source))
                roots.insert(allocation);
            else if (llvm::isa<llvm::GetElementPtrInst, llvm::AddrSpaceCastInst>(source) ||
                     markerOf(*source) == Marker::Read)
                sources.insert(user->getOperand(0));
            else if (llvm::isa<llvm::PHINode, llvm::SelectInst>(source))
                sources.insert(user->value_op_begin() + (llvm::isa<llvm::SelectInst>(source) ? 1 : 0),
                               user->value_op_end());
            else
                isComplete &= markerOf(*source) == Marker::Unwritten;
        }
        return isComplete;
    }

    llvm::SetVector<std::uint32_t> targetsOf(const llvm::Value& pointer) const
    {
        llvm::SetVector<std::uint32_t> targets;
        if (addRoots(pointer, targets))
            return targets;
        // An image is a pointer to private memory, as far as its type goes.
        const AddressSpace space =
            spaceNumbered(pointer.getType()->getPointerAddressSpace()).value_or(AddressSpace::Private);
        for (const std::uint32_t allocation : m_escaped)
            if (space == AddressSpace::Private || space == m_kernel.allocations[allocation].space)
                targets.insert(allocation);
        return targets;
    }

    void addEffect(const RequestCall& request, const MemoryUse& use, std::uint32_t allocation)
    {
        const Site& site = m_emit.siteOf(request);
        m_kernel.allocations[allocation].use.add(use);
        if (allocation == 0 || m_kernel.allocations[allocation].space != AddressSpace::Global)
            return;
        if (!site.isAtomic) {
            m_kernel.groupsMayCommunicate |= site.isVolatile && use.mayRead;
            return;
        }
        // Updates of one kind give the same in any order, so long as nobody looks.
        const Operation operation = site.operation == Operation::Subtract ? Operation::Add : site.operation;
        const Operation before = std::exchange(m_blindUpdates[allocation], operation);
        m_kernel.groupsMayCommunicate |= !request.call.use_empty() || operation < Operation::Add ||
                                         isFloating(site.scalar) || (before != Operation::None && before != operation);
    }

    /// The loop in which it reads one place again and again, for another work-item to change it.
    const llvm::Loop* loopThatPolls(const RequestCall& request) const
    {
        const Site& site = m_emit.siteOf(request);
        const llvm::Loop* loop = m_loops.getLoopFor(request.call.getParent());
        const bool polls = loop != nullptr && (site.isAtomic || site.isVolatile) && !request.call.use_empty();
        return polls && isFixedIn(*loop, request.operand(0)) ? loop : nullptr;
    }

    static bool isFixedIn(const llvm::Loop& loop, llvm::Value* value)
    {
        bool isMoved = false;
        return loop.makeLoopInvariant(value, isMoved);
    }

    /// The sum often goes through a union, so its way to the atomic cannot be followed.
    static bool swapsInSum(const Site& site, const llvm::Loop& loop)
    {
        const auto addsFloats = [](const llvm::Instruction& one) {
            return one.getType()->isFloatingPointTy() && isSum(one);
        };
        return (site.operation == Operation::CompareExchange || site.operation == Operation::Exchange) &&
               !site.spinsForLock && llvm::any_of(loop.blocks(), [&](const llvm::BasicBlock* block) {
                   return llvm::any_of(*block, addsFloats);
               });
    }

    /// A loop that also releases the lock cannot hang in lock step.
    bool takesLock(const RequestCall& request, const llvm::Loop& loop) const
    {
        const Operation operation = m_emit.siteOf(request).operation;
        const bool setsOneValue = (operation == Operation::Exchange || operation == Operation::CompareExchange ||
                                   operation == Operation::Or) &&
                                  isFixedIn(loop, request.payload());
        const llvm::SetVector<std::uint32_t> locks = targetsOf(*request.operand(0));
        return setsOneValue && llvm::none_of(m_requests, [&](const RequestCall& other) {
                   const std::vector<Effect>& effects = m_emit.requests[other.index()].effects;
                   return &other.call != &request.call && loop.contains(&other.call) && !effects.empty() &&
                          effects.front().use.mayChange() && targetsOf(*other.operand(0)) == locks;
               });
    }

    Emitter& m_emit;
    CompiledKernel& m_kernel;
    llvm::Function& m_entry;
    const llvm::LoopInfo& m_loops;
    const ArgumentAllocations& m_arguments;
    std::vector<RequestCall> m_requests;
    llvm::SetVector<std::uint32_t> m_escaped;
    std::vector<Operation> m_blindUpdates; ///< by allocation
};

} // namespace

void findKernelFacts(Emitter& emit, llvm::Function& entry, const llvm::LoopInfo& loops,
                     const ArgumentAllocations& arguments)
{
    FactFinder(emit, entry, loops, arguments).find();
}

} // namespace clyde::sim
