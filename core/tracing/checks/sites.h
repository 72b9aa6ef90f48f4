#pragma once

#include "tracing/oclgrind.h"

#include <unordered_map>

namespace clyde {

inline bool subscriptsVector(const llvm::Instruction& instruction)
{
    return llvm::isa<llvm::ExtractElementInst, llvm::InsertElementInst>(instruction);
}

inline std::int64_t integerValueOf(const llvm::Value& value, const oclgrind::WorkItem& item)
{
    const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(&value);
    return constant ? constant->getSExtValue() : item.getOperand(&value).getSInt();
}

/// What can be told of an instruction without running it.
struct Site {
    static constexpr std::uint32_t allLanes = ~0U;

    struct Subscript {
        const llvm::Value* index = nullptr;
        std::uint64_t extent = 0;
        bool isComponent = false; ///< Oclgrind turns a write to one component of a vector into such a store
    };

    const llvm::Instruction* instruction = nullptr;
    const llvm::Instruction* marked = nullptr; ///< the one whose place shows the access best
    std::uint32_t number = 0;
    std::uint32_t line = 0; ///< equal for the sites of one line of source
    std::uint64_t alignment = 1;
    /// The components of a vector that it really reads or writes: `v.x = 1` loads and stores all of `v`.
    std::uint32_t lanes = allLanes;
    std::uint64_t laneSize = 0;
    std::vector<Subscript> subscripts;     ///< into arrays of a declared size, outermost first
    const llvm::Value* variable = nullptr; ///< the one that it names, unless it goes through a pointer
    bool isVolatile = false;
    bool isAsyncCopy = false;
    bool needsPixelInside = false; ///< an image function with no sampler to say what lies outside
};

class Sites {
public:
    explicit Sites(const llvm::Module& module);

    /// Every load, store, call, return, integer division and subscript of a vector has one.
    const Site& of(const llvm::Instruction* instruction) const { return m_sites[m_numbers.at(instruction)]; }
    const Site& operator[](std::uint32_t number) const { return m_sites[number]; }

private:
    std::vector<Site> m_sites;
    std::unordered_map<const llvm::Instruction*, std::uint32_t> m_numbers;
};

} // namespace clyde
