#pragma once

#include "simulator/compiler/compiled_kernel.h"
#include "simulator/machine/launch_observer.h"
#include "simulator/machine/worker.h"

namespace clyde::sim {

/// Follows the program's own code beside the work-items of one group, to tell which reads fed each write.
class ValueFlow {
public:
    ValueFlow(const LaunchObserver& observer, const Worker& worker, GroupTrace& trace);

    void pass(std::uint32_t item, const Probe& probe);
    /// For every access by a work-item. `recorded` is its entry in the trace, if it has one.
    void addAccess(const MemoryEvent& event, MemoryAccess* recorded);
    void addCopy(const MemoryEvent& event);

private:
    struct Feed {
        Flow flow = noFlow;
        std::uint32_t unsetRead = noIndex;
    };
    using Words = llvm::DenseMap<Address, Feed>; ///< those that have been written

    struct Item {
        const llvm::Instruction* next = nullptr; ///< the first that has not been followed
        const llvm::BasicBlock* block = nullptr;
        llvm::DenseMap<const llvm::Value*, Feed> values; ///< of variables, parameters, calls, joins and reads
        const llvm::Instruction* reader = nullptr;       ///< of the last access, if that was a read
        Words privateWords;
        Flow decisions = noFlow;
    };

    void advance(Item& item, const llvm::Instruction* end);
    void follow(Item& item, const llvm::Instruction& instruction);
    void enterBlock(Item& item, const llvm::BasicBlock& block);
    Feed feedOf(Item& item, const llvm::Value* value, int depth = 0);
    Feed feedOfOperands(Item& item, const llvm::Instruction& instruction, int depth);
    Feed join(Feed one, Feed other);
    Feed readWords(const Words& words, const MemoryEvent& event, const llvm::Instruction& reader);
    Feed unsetAt(const llvm::Instruction& reader, const std::string& name);

    const LaunchObserver& m_observer;
    const CompiledKernel& m_kernel;
    GroupTrace& m_trace;
    std::vector<Item> m_items;
    Words m_localWords;
    llvm::DenseMap<const llvm::Value*, std::string> m_names; ///< of variables
    llvm::DenseMap<const llvm::Value*, std::uint32_t> m_unsetReads;
};

} // namespace clyde::sim
