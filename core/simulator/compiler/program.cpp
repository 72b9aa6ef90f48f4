#include "simulator/compiler/program.h"

#include "device/simulator_device.h"
#include "simulator/compiler/front_end.h"
#include "simulator/compiler/signature.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/Linker/Linker.h>

namespace clyde::sim {
namespace {

/// Built-in functions have mangled names, or the compiler's own, or those of the C library's mathematics.
bool isLeftUndefined(const llvm::Function& function)
{
    const llvm::StringRef name = function.getName();
    return function.isDeclaration() && !function.use_empty() && !function.isIntrinsic() && name != "printf" &&
           !name.starts_with("_Z") && !name.starts_with("__") && !function.onlyReadsMemory();
}

} // namespace

std::unique_ptr<Program> Program::compile(const std::string& text, const std::vector<std::string>& options,
                                          std::string& log)
{
    auto program = std::make_unique<Program>();
    program->m_options = options;
    program->m_module = compileSource(program->m_context, text, options, log);
    return program->m_module ? std::move(program) : nullptr;
}

std::unique_ptr<Program> Program::link(std::span<const Program* const> units, std::string& log)
{
    auto program = std::make_unique<Program>();
    program->m_context.setDiagnosticHandlerCallBack(
        [](const llvm::DiagnosticInfo* diagnostic, void* text) {
            llvm::raw_string_ostream stream(*static_cast<std::string*>(text));
            llvm::DiagnosticPrinterRawOStream printer(stream);
            diagnostic->print(printer << llvm::LLVMContext::getDiagnosticMessagePrefix(diagnostic->getSeverity())
                                      << ": ");
            stream << '\n';
        },
        &log);
    for (const Program* unit : units) {
        std::string bitcode; // the only way from one context to another
        llvm::raw_string_ostream stream(bitcode);
        llvm::WriteBitcodeToFile(unit->module(), stream);
        std::unique_ptr<llvm::Module> copy = llvm::cantFail(llvm::parseBitcodeFile({bitcode, ""}, program->m_context));
        program->m_options = unit->m_options;
        if (!program->m_module)
            program->m_module = std::move(copy);
        else if (llvm::Linker::linkModules(*program->m_module, std::move(copy)))
            return nullptr;
    }
    program->m_context.setDiagnosticHandlerCallBack(nullptr);
    return program->m_module ? std::move(program) : nullptr;
}

bool Program::finish(std::string& log)
{
    m_module->setIsNewDbgInfoFormat(false); // declarations of variables are then instructions
    const std::size_t before = log.size();
    for (const llvm::Function& function : *m_module)
        if (isLeftUndefined(function))
            log += fmt::format("error: undefined reference to `{}'\n", function.getName().str());
    if (Result<ProgramVariables> variables = ProgramVariables::of(*m_module))
        m_variables = std::move(*variables);
    else
        log += fmt::format("error: {}\n", variables.error().message);
    return log.size() == before;
}

std::uint64_t Program::setting(std::string_view option, std::uint64_t otherwise) const
{
    for (llvm::StringRef word : m_options)
        if (std::uint64_t value = 0; word.consume_front(option) && !word.getAsInteger(10, value))
            return value;
    return otherwise;
}

std::uint32_t Program::subGroupSizeOf(const llvm::Function& kernel) const
{
    const std::vector<std::uint64_t> required = attributeOf(kernel, "intel_reqd_sub_group_size");
    const std::uint64_t size =
        required.empty() ? setting(subGroupSizeOption, simulatorDevice().subGroupSize) : required.front();
    return std::uint32_t(std::clamp<std::uint64_t>(size, 1, largestSubGroup));
}

const KernelOrError& Program::kernel(const llvm::Function& source, const KernelVariant& variant)
{
    const std::pair key(&source, variant);
    if (!m_kernels.contains(key))
        m_kernels.emplace(key, compileKernel(source, m_variables, variant, subGroupSizeOf(source)));
    return m_kernels.at(key);
}

} // namespace clyde::sim
