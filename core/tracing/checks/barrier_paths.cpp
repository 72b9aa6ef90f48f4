#include "tracing/checks/barrier_paths.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

namespace clyde {

BarrierPaths::BarrierPaths(const llvm::Module& module)
{
    if (std::none_of(module.begin(), module.end(), isBarrier))
        return;
    for (const llvm::Function& function : module)
        if (!function.isDeclaration())
            addLoopsOf(function);
}

bool BarrierPaths::isBarrier(const llvm::Function& function)
{
    return function.isDeclaration() &&
           (function.getName().startswith("_Z7barrier") || function.getName().startswith("_Z18work_group_barrier"));
}

void BarrierPaths::addLoopsOf(const llvm::Function& function)
{
    const llvm::DominatorTree dominators(const_cast<llvm::Function&>(function));
    const llvm::LoopInfo loops(dominators);
    std::map<const llvm::Loop*, std::size_t> numbers;
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
        const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
        const llvm::Function* called = call != nullptr ? call->getCalledFunction() : nullptr;
        if (called == nullptr || (called->isDeclaration() && !isBarrier(*called)))
            continue;
        for (const llvm::Loop* loop = loops.getLoopFor(call->getParent()); loop; loop = loop->getParentLoop())
            m_loopsAroundCall[call].push_back(numbers.try_emplace(loop, m_loopCount + numbers.size()).first->second);
    }
    m_loopCount += numbers.size();
    for (const auto& [loop, number] : numbers)
        for (const llvm::BasicBlock* block : llvm::predecessors(loop->getHeader()))
            m_edges[block->getTerminator()] = {number, !loop->contains(block)};
}

void BarrierPaths::noteBranch(const llvm::Instruction* branch, Passes& passes) const
{
    if (const auto edge = m_edges.find(branch); edge != m_edges.end())
        passes[edge->second.loop] = edge->second.entersLoop ? 0 : passes[edge->second.loop] + 1;
}

std::size_t BarrierPaths::pathOf(const oclgrind::WorkItem& item, const llvm::Instruction* barrier,
                                 const Passes& passes) const
{
    llvm::hash_code path(0);
    std::stack<const llvm::Instruction*> calls = item.getCallStack();
    for (calls.push(barrier); !calls.empty(); calls.pop()) {
        path = llvm::hash_combine(path, calls.top());
        if (const auto around = m_loopsAroundCall.find(calls.top()); around != m_loopsAroundCall.end())
            for (const std::size_t loop : around->second)
                path = llvm::hash_combine(path, passes[loop]);
    }
    return path;
}

} // namespace clyde
