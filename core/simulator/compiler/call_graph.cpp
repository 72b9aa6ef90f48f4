#include "simulator/compiler/call_graph.h"

#include "base/units.h"

#include <llvm/Demangle/Demangle.h>

namespace clyde::sim {
namespace {

constexpr std::uint64_t mostInlinedInstructions = 2'000'000;
constexpr std::size_t deepestCalls = 200;

class ReachFinder {
public:
    KernelReach find(const llvm::Function& kernel)
    {
        if (inlinedSizeOf(kernel, 0) > mostInlinedInstructions && !m_reach.error)
            m_reach.error = {fmt::format("with its functions inlined, it has over {}",
                                         formatCount(mostInlinedInstructions, "instruction")),
                             placeOf(kernel.front().front())};
        return std::move(m_reach);
    }

private:
    /// It is 0 for a function that is being measured.
    std::uint64_t inlinedSizeOf(const llvm::Function& function, std::size_t depth)
    {
        if (!m_reach.functions.insert(&function))
            return m_sizes.lookup(&function);
        std::uint64_t size = 1;
        for (const llvm::Instruction& instruction : llvm::instructions(function)) {
            for (const llvm::Value* operand : instruction.operands())
                addVariablesIn(*operand);
            const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
            const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
            const std::uint64_t own = callee == nullptr      ? 1
                                      : depth < deepestCalls ? inlinedSizeOf(*callee, depth + 1)
                                                             : 0;
            if (own == 0 && !m_reach.error)
                m_reach.error = {
                    depth < deepestCalls
                        ? fmt::format("'{}' calls itself, and OpenCL has no recursion", plainNameOf(*callee))
                        : fmt::format("its calls are nested more than {} deep", deepestCalls),
                    placeOf(instruction)};
            size = std::min(size + own, mostInlinedInstructions + 1);
        }
        return m_sizes[&function] = size;
    }

    void addVariablesIn(const llvm::Value& value)
    {
        const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&value);
        if (variable != nullptr ? m_reach.variables.insert(variable)
                                : llvm::isa<llvm::ConstantExpr, llvm::ConstantAggregate>(value))
            for (const llvm::Value* operand : llvm::cast<llvm::Constant>(value).operands())
                addVariablesIn(*operand);
    }

    KernelReach m_reach;
    llvm::DenseMap<const llvm::Function*, std::uint64_t> m_sizes;
};

} // namespace

KernelReach findReach(const llvm::Function& kernel)
{
    return ReachFinder().find(kernel);
}

std::string plainNameOf(const llvm::Function& function)
{
    const std::string name = llvm::demangle(function.getName());
    return name.substr(0, name.find('('));
}

} // namespace clyde::sim
