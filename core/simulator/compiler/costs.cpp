#include "simulator/compiler/costs.h"

#include "simulator/compiler/source_work.h"
#include "simulator/machine/requests.h"
#include "trace/addresses.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace clyde::sim {
namespace {

constexpr std::uint64_t mostUnrolledPasses = 128;
constexpr std::uint64_t largestArrayInRegisters = 1024;

class CostFinder {
public:
    CostFinder(Emitter& emit, llvm::Function& entry)
        : m_emit(emit), m_kernel(emit.kernel()), m_order(&entry), m_dominators(entry), m_loops(m_dominators)
    {
    }

    void find()
    {
        for (llvm::BasicBlock* block : m_order) {
            const llvm::DomTreeNode* dominator = m_dominators[block]->getIDom();
            m_numbers[block] = std::uint32_t(m_kernel.blocks.size());
            m_kernel.blocks.push_back({dominator != nullptr ? m_numbers[dominator->getBlock()] : 0,
                                       m_loops.getLoopDepth(block), m_loops.isLoopHeader(block)});
            for (llvm::Instruction& instruction : *block) {
                learn(instruction);
                if (markerOf(instruction) == Marker::Request)
                    addRequest({llvm::cast<llvm::CallInst>(instruction)});
            }
        }
        for (llvm::BasicBlock* block : m_order) {
            m_emit.SetInsertPoint(block, block->getFirstInsertionPt());
            m_emit.request({addressOfFunction(request::probe), 0},
                           {m_emit.getInt64(m_numbers[block]), m_emit.getInt64(0)});
        }
    }

private:
    /// Whether it is a constant once the short loops are unrolled.
    bool isKnown(const llvm::Value* value) const { return llvm::isa<llvm::Constant>(value) || m_known.contains(value); }

    void learn(const llvm::Instruction& instruction)
    {
        const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
        const auto* join = llvm::dyn_cast<llvm::PHINode>(&instruction);
        unsigned depth = m_loops.getLoopDepth(instruction.getParent());
        if (join != nullptr && countsKnownPasses(*join))
            m_known.insert(join);
        if (join == nullptr && (call == nullptr || call->doesNotAccessMemory())) {
            unsigned deepest = 0;
            for (const llvm::Value* operand : instruction.operands())
                deepest = std::max(deepest, m_depths.lookup(operand));
            depth = std::min(depth, deepest);
            if (llvm::all_of(instruction.operands(), [this](const llvm::Value* one) { return isKnown(one); }))
                m_known.insert(&instruction);
        }
        m_depths[&instruction] = depth;
    }

    bool hasKnownSteps(const llvm::PHINode& counter) const
    {
        return llvm::all_of(counter.incoming_values(), [&](const llvm::Value* value) {
            const auto* step = llvm::dyn_cast<llvm::BinaryOperator>(value);
            return isKnown(value) ||
                   (step != nullptr && step->getOperand(0) == &counter && isKnown(step->getOperand(1)));
        });
    }

    bool countsKnownPasses(const llvm::PHINode& counter) const
    {
        const llvm::BasicBlock* head = counter.getParent();
        const auto* branch = llvm::dyn_cast<llvm::BranchInst>(head->getTerminator());
        const auto* test = branch != nullptr && branch->isConditional()
                               ? llvm::dyn_cast<llvm::ICmpInst>(branch->getCondition())
                               : nullptr;
        const auto* tested = test != nullptr ? llvm::dyn_cast<llvm::PHINode>(test->getOperand(0)) : nullptr;
        if (!m_loops.isLoopHeader(head) || tested == nullptr || tested->getParent() != head)
            return false;
        const auto isSmall = [](const llvm::Value* value) {
            const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(value);
            return constant == nullptr || constant->getValue().abs().ule(mostUnrolledPasses);
        };
        return isKnown(test->getOperand(1)) && isSmall(test->getOperand(1)) &&
               llvm::all_of(tested->incoming_values(), isSmall) && hasKnownSteps(*tested) && hasKnownSteps(counter);
    }

    void addRequest(const RequestCall& call)
    {
        const Request& request = m_emit.requests[call.index()];
        for (const Effect& effect : request.effects)
            noteAccess(call.operand(effect.operand));
        if (request.function != 0)
            return;
        const llvm::Instruction& source = *m_kernel.instructionOfSite[request.site];
        const llvm::BasicBlock* block = call.call.getParent();
        CostBlock& costs = m_kernel.blocks.back();
        if (source.isTerminator())
            costs.jump = placeOf(source);
        std::optional<SourceWork> work = workOf(source);
        if (!work)
            return;

        const llvm::Value* value = call.operands().empty() ? nullptr : call.operand(0);
        const llvm::Loop* outermost = nullptr;
        for (const llvm::Loop* loop = m_loops.getLoopFor(block);
             value != nullptr && loop != nullptr && loop->getLoopDepth() > m_depths.lookup(value);
             loop = loop->getParentLoop())
            outermost = loop;
        const bool isFolded = value != nullptr && isKnown(value);
        (isFolded || outermost != nullptr ? costs.hoistedWork : costs.work).push_back(*work);
        work->flops = 0; // those are counted as written
        if (!isFolded && outermost != nullptr)
            m_kernel.blocks[m_kernel.blocks[m_numbers[outermost->getHeader()]].dominator].work.push_back(*work);
    }

    /// Registers have no addresses, so one index that is not a constant puts all of an array in memory.
    void noteAccess(const llvm::Value* pointer)
    {
        llvm::SmallVector<const llvm::Value*> roots;
        llvm::getUnderlyingObjects(pointer, roots, nullptr, 0);
        for (const llvm::Value* root : roots) {
            const auto* cast = llvm::dyn_cast<llvm::ConstantExpr>(root);
            const auto* address = cast != nullptr ? llvm::dyn_cast<llvm::ConstantInt>(cast->getOperand(0)) : nullptr;
            const std::uint32_t index = address != nullptr ? allocationOf(address->getLimitedValue()) : 0;
            if (index == 0 || index >= m_kernel.allocations.size())
                continue;
            const Allocation& array = m_kernel.allocations[index];
            if (array.space == AddressSpace::Private && (!isKnown(pointer) || array.size > largestArrayInRegisters))
                m_kernel.arraysInMemory.insert(index);
        }
    }

    Emitter& m_emit;
    CompiledKernel& m_kernel;
    llvm::ReversePostOrderTraversal<llvm::Function*> m_order;
    llvm::DominatorTree m_dominators;
    llvm::LoopInfo m_loops;
    llvm::DenseMap<const llvm::BasicBlock*, std::uint32_t> m_numbers;
    llvm::DenseMap<const llvm::Value*, unsigned> m_depths; ///< of the innermost loop in which each varies
    llvm::DenseSet<const llvm::Value*> m_known;
};

} // namespace

void findCosts(Emitter& emit, llvm::Function& entry)
{
    for (llvm::BasicBlock& block : llvm::make_early_inc_range(entry))
        llvm::MergeBlockIntoPredecessor(&block);
    CostFinder(emit, entry).find();
}

} // namespace clyde::sim
