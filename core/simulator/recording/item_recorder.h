#pragma once

#include "simulator/recording/code_map.h"
#include "simulator/recording/step_observer.h"

namespace clyde::sim {

/// Turns what one work-item does into its stops, frames, variables, decisions and accesses.
class ItemRecorder {
public:
    ItemRecorder(GroupTrace& trace, CodeMap& code, std::uint32_t index);

    void pass(const Probe& probe, Address variable);
    void addPrivateWrite(const MemoryEvent& write);
    /// For memory of any other kind.
    void addAccess(const MemoryEvent& event);
    void passBarrier() { m_isInterrupted = true; }

    /// What it has spent since this was last asked, in instructions.
    std::uint64_t takeWork() { return std::exchange(m_work, 0); }

private:
    /// A call, or a pass of a loop.
    struct Level {
        const llvm::Loop* loop = nullptr;
        std::uint64_t moment = 0;
    };

    void enterBlock(const llvm::BasicBlock& block);
    void reachLine(const llvm::DILocation& location);
    void enterFunction(const llvm::Instruction& call);
    void leaveFunction(const llvm::Instruction& call);
    void addStop(const llvm::DILocation& location, bool resumes);
    void declare(const llvm::DbgDeclareInst& declaration, Address address);
    std::uint32_t keep(const std::byte* bytes, std::size_t size);
    std::uint32_t lastStop() const
    {
        return static_cast<std::uint32_t>(std::max<std::size_t>(m_item.stops.size(), 1) - 1);
    }

    GroupTrace& m_trace;
    CodeMap& m_code;
    std::uint32_t m_index;
    ItemTrace& m_item;
    std::uint64_t m_work = 0;

    std::vector<Level> m_levels{Level{}};
    std::vector<const llvm::BasicBlock*> m_callersLoopHeads;
    std::uint32_t m_frame = 0;
    const llvm::BasicBlock* m_block = nullptr;    ///< null at the start of a function
    const llvm::DILocation* m_line = nullptr;     ///< of the present stop; null if the next line needs a new one
    const llvm::BasicBlock* m_loopHead = nullptr; ///< passed during the present stop
    bool m_isInterrupted = false;
    const Site* m_site = nullptr; ///< of the last access, unless a probe came after it
    std::uint32_t m_accessesOfSite = 0;
};

} // namespace clyde::sim
