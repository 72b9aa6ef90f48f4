#pragma once

#include "base/result.h"
#include "simulator/machine/kernel.h"

#include <llvm/IR/Module.h>

namespace llvm::orc {
class JITDylib;
}

namespace clyde::sim {

/// A module for this processor, whose one external function is a Kernel::Entry, and the code that is made of it.
class MachineCode {
public:
    static constexpr const char* entryName = "entry";

    explicit MachineCode(llvm::LLVMContext& context);
    ~MachineCode();
    MachineCode(const MachineCode&) = delete;
    MachineCode& operator=(const MachineCode&) = delete;

    llvm::Module& module() { return m_module; }
    /// The code lasts as long as this object. Of the process, it can call only the code generator's own library.
    Result<Kernel::Entry> generate(bool isOptimised);

private:
    llvm::Module m_module;
    std::vector<llvm::orc::JITDylib*> m_libraries;
};

} // namespace clyde::sim
