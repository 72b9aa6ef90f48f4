#pragma once

#include "tracing/oclgrind.h"

#include <unordered_map>

namespace clyde {

/// Tells apart the ways to one barrier: through which calls, and on which pass of each loop around them.
class BarrierPaths {
public:
    using Passes = std::vector<std::uint32_t>; ///< of one work-item, by loop

    explicit BarrierPaths(const llvm::Module& module);

    /// Only loops around a barrier, or around a call that may lead to one, are counted.
    std::size_t loopCount() const { return m_loopCount; }
    void noteBranch(const llvm::Instruction* branch, Passes& passes) const;
    /// Equal for work-items that came the same way. The work-item has just called a barrier.
    std::size_t pathOf(const oclgrind::WorkItem& item, const llvm::Instruction* barrier, const Passes& passes) const;

    static bool isBarrier(const llvm::Function& function);

private:
    struct Edge {
        std::size_t loop = 0;
        bool entersLoop = false; ///< as opposed to starting its next pass
    };

    void addLoopsOf(const llvm::Function& function);

    std::size_t m_loopCount = 0;
    std::unordered_map<const llvm::Instruction*, Edge> m_edges;
    std::unordered_map<const llvm::Instruction*, std::vector<std::size_t>> m_loopsAroundCall;
};

} // namespace clyde
