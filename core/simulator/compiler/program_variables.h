#pragma once

#include "simulator/compiler/compiled_kernel.h"
#include "system/bytes.h"

namespace clyde::sim {

/// A program's global, constant and local variables. They have the same allocations in all of its kernels.
class ProgramVariables {
public:
    /// Gives the global and constant ones their memory and their first values.
    static Result<ProgramVariables> of(const llvm::Module& module);

    /// The first is what a null pointer points to.
    const std::vector<Allocation>& allocations() const { return m_allocations; }
    const std::vector<const llvm::DIGlobalVariable*>& descriptions() const { return m_descriptions; }
    std::uint32_t allocationOf(const llvm::GlobalVariable& variable) const { return m_numbers.lookup(&variable); }

private:
    void write(const llvm::Constant& value, std::byte* to, const llvm::DataLayout& layout) const;

    std::vector<Allocation> m_allocations{Allocation()};
    std::vector<const llvm::DIGlobalVariable*> m_descriptions{nullptr};
    llvm::DenseMap<const llvm::Value*, std::uint32_t> m_numbers;
    Bytes m_memory;
};

/// Gives an allocation its type and extents, where the debug information has them.
void describeAllocation(Allocation& allocation, const llvm::DIType* type);

} // namespace clyde::sim
