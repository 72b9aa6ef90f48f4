#pragma once

#include "simulator/compiler/ir.h"

// What the unoptimised code around a load or store says about the access in the source.

namespace clyde::sim {

/// The components of a loaded vector that something goes on to use.
std::uint32_t usedLanes(const llvm::Value& vector);
/// The components that a store of a vector changes. clang stores all of `v` for `v.x = 1`.
std::uint32_t writtenLanes(const llvm::StoreInst& store);
/// The insertion that a store of a vector comes from, if it is `v[i] = x` with an index that varies.
const llvm::InsertElementInst* variableComponentOf(const llvm::StoreInst& store);

/// How a pointer was made.
struct PointerPath {
    struct Subscript {
        const llvm::Value* index = nullptr;
        std::uint64_t extent = 0;
    };

    const llvm::Instruction* start = nullptr; ///< the first subscript, which stands where the array is named
    std::vector<Subscript> subscripts;        ///< into arrays of a declared size, outermost first
    bool namesVariable = false;
    bool indexesWholeVariable = false; ///< with its only subscript
};

PointerPath followPointer(const llvm::Value& pointer);

/// For a copy of a struct from or to `pointer`, the bytes that need a value. Empty if its type is unknown.
std::vector<bool> neededBytesAt(const llvm::Value& pointer, std::uint64_t size, const llvm::DataLayout& layout);

} // namespace clyde::sim
