#pragma once

#include "tracing/recording/code_map.h"

namespace clyde {

/// Simulated instructions that count as one event towards a trace's limits.
constexpr std::uint64_t instructionsPerEvent = 8;

/// Turns one work-item's instructions into its stops, frames, variables, decisions and accesses.
class ItemRecorder {
public:
    ItemRecorder(GroupTrace& trace, CodeMap& code, std::uint32_t index);

    /// Comes before any other call about an instruction. Calling it again for the same one does nothing.
    void begin(const llvm::Instruction& instruction);
    void complete(const llvm::Instruction& instruction, const oclgrind::WorkItem& item);

    void addPrivateWrite(std::uint64_t address, std::span<const std::byte> bytes);
    /// `bytes` is null for a read, or an atomic, which takes them from `memory`.
    void addAccess(const oclgrind::Memory& memory, std::uint64_t address, std::size_t size, const std::uint8_t* bytes,
                   bool isCopy = false);
    /// The read just added changes that memory too, by the time its instruction completes.
    void makeAtomic(const oclgrind::Memory& memory, std::uint64_t address);
    void passBarrier() { m_isInterrupted = true; }

    /// What it has spent since this was last asked, in instructions.
    std::uint64_t takeWork() { return std::exchange(m_work, 0); }

private:
    /// A call, or a pass of a loop.
    struct Level {
        const llvm::Loop* loop = nullptr;
        std::uint64_t moment = 0;
    };

    struct Call {
        const llvm::Instruction* instruction = nullptr;
        const llvm::BasicBlock* loopHead = nullptr; ///< the caller's
    };

    void enterBlock(const llvm::BasicBlock& block);
    void enterFunction(const llvm::Instruction& call);
    void leaveFunction();
    void addStop(const llvm::DILocation& location, bool resumes);
    void declare(const llvm::DbgDeclareInst& declaration, const oclgrind::WorkItem& item);
    bool widenToNewPixel(MemoryAccess& read) const;
    std::uint32_t keep(const void* bytes, std::size_t size);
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
    std::vector<Call> m_calls;
    std::uint32_t m_frame = 0;
    const llvm::Instruction* m_running = nullptr;
    const llvm::Instruction* m_jump = nullptr;    ///< the one that led to the next instruction
    const llvm::DILocation* m_line = nullptr;     ///< of the present stop; null if the next line needs a new one
    const llvm::BasicBlock* m_loopHead = nullptr; ///< passed during the present stop
    bool m_isInterrupted = false;
    std::uint32_t m_accessesOfInstruction = 0;
    const void* m_atomicTarget = nullptr;
};

} // namespace clyde
