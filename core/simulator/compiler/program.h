#pragma once

#include "simulator/compiler/kernel_compiler.h"

#include <map>
#include <span>

namespace clyde::sim {

/// What clang has made of a program's text. Its kernels become machine code when they are first launched.
/// Each way to make or change one adds what went wrong to `log`.
class Program {
public:
    /// `options` are the words of clBuildProgram's. Null after errors.
    static std::unique_ptr<Program> compile(const std::string& text, const std::vector<std::string>& options,
                                            std::string& log);
    static std::unique_ptr<Program> link(std::span<const Program* const> units, std::string& log);
    /// Makes a program ready to run. Returns false if it lacks a definition, or is too large.
    bool finish(std::string& log);

    const llvm::Module& module() const { return *m_module; }
    /// The value of an option such as subGroupSizeOption.
    std::uint64_t setting(std::string_view option, std::uint64_t otherwise) const;
    std::uint32_t subGroupSizeOf(const llvm::Function& kernel) const;
    const ProgramVariables& variables() const { return m_variables; }

    const KernelOrError& kernel(const llvm::Function& source, const KernelVariant& variant);

private:
    std::vector<std::string> m_options;
    llvm::LLVMContext m_context;
    std::unique_ptr<llvm::Module> m_module;
    ProgramVariables m_variables;
    std::map<std::pair<const llvm::Function*, KernelVariant>, KernelOrError> m_kernels;
};

} // namespace clyde::sim
