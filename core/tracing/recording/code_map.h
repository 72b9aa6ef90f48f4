#pragma once

#include "tracing/observer.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/Analysis/LoopInfo.h>

#include <map>

namespace clyde {

/// Fills a trace's tables of scopes, places, variables, regions and conditions, as the code is met.
class CodeMap {
public:
    CodeMap(const Observer& observer, GroupTrace& trace) : m_observer(observer), m_trace(trace) {}

    void addRegions(const oclgrind::WorkGroup& group);
    std::uint32_t placeAt(const llvm::DILocation& location);
    /// noIndex for one whose value cannot be shown.
    std::uint32_t variableOf(const llvm::DILocalVariable& variable);
    /// The condition and the arm that a jump settles. A jump between the halves of && or || settles none.
    std::optional<std::pair<std::uint32_t, std::uint32_t>> outcomeOf(const llvm::Instruction& jump,
                                                                     const llvm::BasicBlock& target);
    /// The innermost loop around a block, if any.
    const llvm::Loop* loopAround(const llvm::BasicBlock& block);

private:
    std::uint32_t scopeOf(const llvm::DILocalScope& scope);
    std::uint32_t conditionOf(const llvm::Instruction& jump);
    void addLocalParameter(const llvm::Argument& parameter, std::uint64_t address, std::uint64_t size);
    void addProgramVariable(const llvm::GlobalVariable& global, AddressSpace space, std::uint64_t address);
    int lineOf(const llvm::DILocalScope& scope, unsigned line) const;
    const llvm::Function& kernel() const { return *m_observer.invocation().getKernel()->getFunction(); }

    const Observer& m_observer;
    GroupTrace& m_trace;
    llvm::DenseMap<const void*, std::uint32_t> m_indices; ///< of scopes, variables and conditions
    llvm::DenseMap<std::pair<const void*, unsigned>, std::uint32_t> m_places;
    std::map<const llvm::Function*, llvm::LoopInfo> m_loops;
};

} // namespace clyde
