#pragma once

#include <llvm/IR/Module.h>

#include <memory>
#include <string>
#include <vector>

namespace clyde::sim {

/// Has clang compile OpenCL C as it is written: unoptimised, and with debug information. `options` are the words of
/// clBuildProgram's; those that only tune a compiler are ignored. Null after errors, which are in `log`.
std::unique_ptr<llvm::Module> compileSource(llvm::LLVMContext& context, const std::string& text,
                                            const std::vector<std::string>& options, std::string& log);

} // namespace clyde::sim
