#pragma once

#include "simulator/compiler/ir.h"
#include "simulator/machine/kernel.h"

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

/// What a kernel is compiled for.
struct KernelVariant {
    Instrumentation instrumentation = Instrumentation::Addresses;
    bool mayReadUnwrittenBuffers = false;

    // NOLINTNEXTLINE(modernize-use-nullptr): it sees the 0 in "a <=> b < 0"
    auto operator<=>(const KernelVariant&) const = default;
};

/// A kernel with its links to the program's own code, which must outlive it.
struct CompiledKernel : Kernel {
    const llvm::Function* source = nullptr;
    std::vector<Probe> probes;
    std::vector<const llvm::DIGlobalVariable*> programVariables; ///< by allocation, as far as those go
};

/// Why a kernel cannot be run.
struct CodeError {
    std::string message;
    CodePlace place;
};

} // namespace clyde::sim
