#pragma once

#include "simulator/compiler/ir.h"
#include "simulator/machine/kernel.h"
#include <set>

namespace clyde::sim {

/// A point of the program's own code that a work-item tells its observer of, with Instrumentation::Steps.
struct Probe {
    enum class Kind : std::uint8_t {
        Block,       ///< its block begins
        Line,        ///< it is about to run, and may be on another line than the one before
        Call,        ///< it is about to call a function of the program
        Return,      ///< that call has returned
        Declaration, ///< a variable gets the memory at the probe's address
    };

    Kind kind = Kind::Line;
    const llvm::Instruction* instruction = nullptr;
    std::uint32_t instructionCount = 0; ///< of a block
};

/// What one instruction of the source asks of a GPU.
struct SourceWork {
    Work work = Work::Integer;
    bool isDouble = false;
    std::uint32_t count = 1;
    std::uint32_t flops = 0;
    CodePlace place;
};

/// A block of a kernel with all its calls inlined, for Instrumentation::Costs. Its number is its probe's.
struct CostBlock {
    std::uint32_t dominator = 0; ///< the nearest block that every way to it passes
    std::uint32_t loopDepth = 0;
    bool startsLoop = false;
    CodePlace jump; ///< that ends it
    std::vector<SourceWork> work;
    std::vector<SourceWork> hoistedWork; ///< a compiler would do it before the loop, or at compile time
};

/// What a kernel is compiled for.
struct KernelVariant {
    Instrumentation instrumentation = Instrumentation::Addresses;
    bool mayReadUnwrittenBuffers = false;
    bool watchesNumbers = false;

    // NOLINTNEXTLINE(modernize-use-nullptr): it sees the 0 in "a <=> b < 0"
    auto operator<=>(const KernelVariant&) const = default;
};

/// A kernel with its links to the program's own code, which must outlive it.
struct CompiledKernel : Kernel {
    const llvm::Function* source = nullptr;
    std::vector<const llvm::Instruction*> instructionOfSite{nullptr}; ///< null for what the source does not spell out
    std::vector<Probe> probes;
    std::vector<CostBlock> blocks;
    std::set<std::uint32_t> arraysInMemory; ///< the private allocations that a GPU cannot keep in registers
    std::vector<const llvm::DIGlobalVariable*> programVariables; ///< by allocation, as far as those go
};

/// Why a kernel cannot be run.
struct CodeError {
    std::string message;
    CodePlace place;
};

} // namespace clyde::sim
