#include "simulator/compiler/kernel_compiler.h"

#include "base/checked.h"
#include "simulator/compiler/costs.h"
#include "simulator/compiler/debug_types.h"
#include "simulator/compiler/function_translator.h"
#include "simulator/compiler/index_overflow.h"
#include "simulator/compiler/kernel_facts.h"
#include "simulator/compiler/machine_code.h"
#include "simulator/compiler/request_lowering.h"
#include "simulator/compiler/signature.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <mutex>

namespace clyde::sim {
namespace {

/// For the machine and its observers, which run on a work-item's stack.
constexpr std::uint64_t stackOfMachine = 256 << 10;

std::optional<Allocation> allocationFor(const llvm::Argument& source, const KernelParameter& parameter)
{
    if (!source.getType()->isPointerTy() && parameter.kind != ParameterKind::Image)
        return std::nullopt;
    Allocation allocation{.name = parameter.name,
                          .space = source.hasByValAttr() ? AddressSpace::Constant : parameter.space,
                          .parameter = source.getArgNo()};
    if (const llvm::DISubprogram* function = source.getParent()->getSubprogram())
        describeAllocation(allocation, pointeeOf(function->getType()->getTypeArray()[source.getArgNo() + 1]));
    return allocation;
}

llvm::Function& writeEntry(Emitter& emit, llvm::Function& translated, ArgumentAllocations& allocations)
{
    llvm::Function& entry = *llvm::Function::Create(
        llvm::FunctionType::get(emit.getVoidTy(), {emit.getPtrTy(), emit.getPtrTy(), emit.getPtrTy()}, false),
        llvm::Function::ExternalLinkage, MachineCode::entryName, emit.module());
    entry.setDoesNotThrow();
    entry.addFnAttr("probe-stack", "inline-asm"); // a large frame cannot step over the guard below its stack
    entry.addFnAttr("no-builtins");
    emit.SetInsertPoint(llvm::BasicBlock::Create(emit.getContext(), "", &entry));
    emit.item = entry.getArg(0);
    emit.group = entry.getArg(1);

    CompiledKernel& kernel = emit.kernel();
    std::vector<llvm::Value*> arguments{emit.item, emit.group};
    for (const llvm::Argument& parameter : kernel.source->args()) {
        llvm::Value* slot =
            emit.CreateConstGEP1_64(emit.getInt8Ty(), entry.getArg(2), parameter.getArgNo() * sizeof(ArgumentSlot));
        if (emit.layout().getTypeStoreSize(parameter.getType()) > largestValue)
            emit.refuse("it takes no vector of this size as an argument", nullptr);
        arguments.push_back(emit.CreateAlignedLoad(translatedType(parameter.getType()), slot, llvm::Align(1)));
        if (std::optional<Allocation> allocation = allocationFor(parameter, describeParameter(parameter))) {
            allocations[arguments.back()] = std::uint32_t(kernel.allocations.size());
            kernel.allocations.push_back(std::move(*allocation));
        }
    }
    emit.CreateCall(&translated, arguments);
    emit.CreateRetVoid();
    return entry;
}

void inlineEverything(llvm::Function& entry)
{
    std::vector<llvm::CallBase*> calls{llvm::cast<llvm::CallBase>(entry.back().getTerminator()->getPrevNode())};
    while (!calls.empty()) {
        llvm::CallBase* call = calls.back();
        calls.pop_back();
        llvm::InlineFunctionInfo inlined;
        if (call->getCalledFunction() != nullptr && !call->getCalledFunction()->isDeclaration())
            llvm::InlineFunction(*call, inlined);
        calls.insert(calls.end(), inlined.InlinedCallSites.begin(), inlined.InlinedCallSites.end());
    }
    llvm::Module& module = *entry.getParent();
    for (llvm::Function& function : module)
        if (function.hasInternalLinkage())
            function.dropAllReferences();
    for (llvm::Function& function : llvm::make_early_inc_range(module))
        if (function.hasInternalLinkage())
            function.eraseFromParent();
    llvm::EliminateUnreachableBlocks(entry);
}

void instrument(Emitter& emit, llvm::Function& entry, const ArgumentAllocations& arguments)
{
    inlineEverything(entry);
    if (emit.kernel().instrumentation == Instrumentation::Costs)
        findCosts(emit, entry);
    const llvm::LoopInfo loops{llvm::DominatorTree(entry)};
    findKernelFacts(emit, entry, loops, arguments);
    if (emit.followsValues())
        checkIndexOverflow(emit, entry);
    lowerRequests(emit, entry, loops);

    CompiledKernel& kernel = emit.kernel();
    kernel.stackSize = stackOfMachine;
    for (llvm::Instruction& instruction : llvm::instructions(entry)) {
        instruction.dropPoisonGeneratingFlags();
        if (instruction.getType()->isSized()) // quick code may spill every value, twice
            kernel.stackSize += 2 * emit.layout().getTypeAllocSize(instruction.getType());
    }
    kernel.frameSize = roundUp(kernel.frameSize, std::uint64_t(16));
    kernel.sites.assign(std::make_move_iterator(emit.sites.begin()), std::make_move_iterator(emit.sites.end()));
}

} // namespace

KernelOrError compileKernel(const llvm::Function& source, const ProgramVariables& variables,
                            const KernelVariant& variant, std::uint32_t subGroupSize)
{
    const KernelReach reach = findReach(source);
    if (reach.error)
        return tl::unexpected(*reach.error);
    const auto code = std::make_shared<MachineCode>(source.getContext());
    const auto start = std::chrono::steady_clock::now();
    auto kernel = std::make_unique<CompiledKernel>();
    kernel->name = source.getName().str();
    kernel->source = &source;
    kernel->instrumentation = variant.instrumentation;
    kernel->subGroupSize = subGroupSize;
    kernel->allocations = variables.allocations();
    kernel->programVariables = variables.descriptions();
    for (const llvm::GlobalVariable* variable : reach.variables)
        kernel->allocations[variables.allocationOf(*variable)].isUsed = true;

    Emitter emit(code->module(), *kernel, variant);
    ArgumentAllocations arguments;
    llvm::Function& entry = writeEntry(emit, *translateFunctions(emit, reach, variables), arguments);
    if (emit.error)
        return tl::unexpected(*emit.error);
    instrument(emit, entry, arguments);

    std::string flaws;
    llvm::raw_string_ostream stream(flaws);
    const Result<Kernel::Entry> quick = llvm::verifyFunction(entry, &stream)
                                            ? fail("its compiler made invalid code: {}", flaws)
                                            : code->generate(false);
    if (!quick)
        return tl::unexpected(CodeError{quick.error().message, placeOf(source.front().front())});
    kernel->entry = *quick;
    kernel->optimise = [code, &entry = kernel->entry, once = std::make_shared<std::once_flag>()] {
        std::call_once(*once, [&] { entry = code->generate(true).value_or(entry.load()); });
    };
    kernel->compileTime = std::chrono::steady_clock::now() - start;
    return kernel;
}

} // namespace clyde::sim
