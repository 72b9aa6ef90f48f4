#pragma once

#include "simulator/compiler/compiled_kernel.h"
#include "simulator/machine/launch_observer.h"

#include <llvm/Analysis/LoopInfo.h>

#include <map>

namespace clyde::sim {

/// Fills a trace's tables of scopes, places, variables, regions and conditions, as the code is met.
class CodeMap {
public:
    CodeMap(const LaunchObserver& observer, const KernelLaunch& launch, GroupTrace& trace);

    /// noIndex for private memory, the compiler's own tables and strings, and no memory at all.
    std::uint32_t regionOf(std::uint32_t allocation) const
    {
        return allocation < m_regions.size() ? m_regions[allocation] : noIndex;
    }
    std::uint32_t placeAt(const llvm::DILocation& location);
    /// noIndex for one whose value cannot be shown.
    std::uint32_t variableOf(const llvm::DILocalVariable& variable);
    /// The condition and the arm that a jump settles. A jump between the halves of && or || settles none.
    std::optional<std::pair<std::uint32_t, std::uint32_t>> outcomeOf(const llvm::Instruction& jump,
                                                                     const llvm::BasicBlock& target);
    /// The innermost loop around a block, if any.
    const llvm::Loop* loopAround(const llvm::BasicBlock& block);

private:
    std::uint32_t addRegion(const KernelLaunch& launch, std::uint32_t allocation);
    std::uint32_t scopeOf(const llvm::DILocalScope& scope);
    std::uint32_t conditionOf(const llvm::Instruction& jump);
    SourceLocation lineOf(const llvm::DILocalScope& scope, unsigned line) const;

    const LaunchObserver& m_observer;
    const CompiledKernel& m_kernel;
    GroupTrace& m_trace;
    std::vector<std::uint32_t> m_regions;                 ///< by allocation
    llvm::DenseMap<const void*, std::uint32_t> m_indices; ///< of scopes, variables and conditions
    llvm::DenseMap<std::pair<const void*, unsigned>, std::uint32_t> m_places;
    std::map<const llvm::Function*, llvm::LoopInfo> m_loops;
};

} // namespace clyde::sim
