#pragma once

#include "simulator/compiler/ir.h"

// What clang has noted about a kernel and its parameters.

namespace clyde::sim {

/// Its type has no '*', and only an image is read-only or write-only.
struct KernelParameter : ParameterInfo {
    bool isConst = false;
};

bool isKernel(const llvm::Function& function);
KernelParameter describeParameter(const llvm::Argument& parameter);
/// The numbers of an attribute such as "reqd_work_group_size"; none if the kernel lacks it.
std::vector<std::uint64_t> attributeOf(const llvm::Function& kernel, llvm::StringRef name);

} // namespace clyde::sim
