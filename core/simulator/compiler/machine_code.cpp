#include "simulator/compiler/machine_code.h"

#include <llvm/ExecutionEngine/Orc/CompileUtils.h>
#include <llvm/ExecutionEngine/Orc/ExecutionUtils.h>
#include <llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h>
#include <llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h>
#include <llvm/IR/RuntimeLibcalls.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/TargetSelect.h>

namespace clyde::sim {
namespace {

namespace orc = llvm::orc;

/// There is one for the process.
class Jit {
public:
    static Jit& instance()
    {
        static Jit* const jit = new Jit; // kernels may outlive static objects
        return *jit;
    }

    llvm::TargetMachine& machine() { return *m_machine; }
    orc::JITDylib& addLibrary()
    {
        orc::JITDylib& library = m_session.createBareJITDylib(std::to_string(++m_libraryCount));
        library.addToLinkOrder(m_runtime);
        return library;
    }
    void remove(orc::JITDylib& library) { llvm::consumeError(m_session.removeJITDylib(library)); }

    llvm::Expected<orc::ExecutorSymbolDef> load(orc::JITDylib& library, llvm::Module& module)
    {
        auto object = orc::SimpleCompiler(*m_machine)(module);
        if (!object)
            return object.takeError();
        if (llvm::Error error = m_linker.add(library, std::move(*object)))
            return error;
        return m_session.lookup({&library}, MachineCode::entryName);
    }

private:
    Jit()
    {
        llvm::InitializeNativeTarget();
        llvm::InitializeNativeTargetAsmPrinter();
        orc::JITTargetMachineBuilder builder = llvm::cantFail(orc::JITTargetMachineBuilder::detectHost());
        builder.setRelocationModel(llvm::Reloc::PIC_).setCodeModel(llvm::CodeModel::Small);
        builder.getOptions().TrapUnreachable = 1;
        m_machine = llvm::cantFail(builder.createTargetMachine());

        auto isLibraryCall = [calls = llvm::RTLIB::RuntimeLibcallsInfo(builder.getTargetTriple())](
                                 const orc::SymbolStringPtr& symbol) mutable {
            return llvm::any_of(calls.getLibcallNames(),
                                [&](const char* name) { return name != nullptr && *symbol == name; });
        };
        m_runtime.addGenerator(
            llvm::cantFail(orc::DynamicLibrarySearchGenerator::GetForCurrentProcess(0, isLibraryCall)));
    }

    orc::ExecutionSession m_session{llvm::cantFail(orc::SelfExecutorProcessControl::Create())};
    orc::ObjectLinkingLayer m_linker{m_session};
    orc::JITDylib& m_runtime = m_session.createBareJITDylib("runtime");
    std::unique_ptr<llvm::TargetMachine> m_machine;
    std::uint64_t m_libraryCount = 0;
};

/// Calls of the machine keep the rest from gaining much, so these are the few passes that pay for their time.
void optimiseModule(llvm::Module& module, llvm::TargetMachine& machine)
{
    llvm::LoopAnalysisManager loops;
    llvm::FunctionAnalysisManager functions;
    llvm::CGSCCAnalysisManager calls;
    llvm::ModuleAnalysisManager modules;
    llvm::PassBuilder builder(&machine);
    builder.registerModuleAnalyses(modules);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, calls, modules);
    llvm::ModulePassManager passes;
    llvm::cantFail(builder.parsePassPipeline(
        passes, "function(early-cse,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(loop-rotate,licm),adce)"));
    passes.run(module, modules);
}

} // namespace

MachineCode::MachineCode(llvm::LLVMContext& context) : m_module("", context)
{
    m_module.setTargetTriple(Jit::instance().machine().getTargetTriple().str());
    m_module.setDataLayout(Jit::instance().machine().createDataLayout());
}

MachineCode::~MachineCode()
{
    for (orc::JITDylib* library : m_libraries)
        Jit::instance().remove(*library);
}

Result<Kernel::Entry> MachineCode::generate(bool isOptimised)
{
    Jit& jit = Jit::instance();
    jit.machine().setOptLevel(isOptimised ? llvm::CodeGenOptLevel::Less : llvm::CodeGenOptLevel::None);
    jit.machine().setFastISel(!isOptimised);
    if (isOptimised)
        optimiseModule(m_module, jit.machine());
    llvm::Expected<orc::ExecutorSymbolDef> entry = jit.load(*m_libraries.emplace_back(&jit.addLibrary()), m_module);
    if (!entry)
        return fail("{}", llvm::toString(entry.takeError()));
    return entry->getAddress().toPtr<Kernel::Entry>();
}

} // namespace clyde::sim
