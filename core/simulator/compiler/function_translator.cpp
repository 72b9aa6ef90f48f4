#include "simulator/compiler/function_translator.h"

#include "simulator/compiler/arithmetic.h"
#include "simulator/compiler/builtin_call.h"
#include "simulator/compiler/function_variables.h"
#include "simulator/compiler/memory_instructions.h"
#include "simulator/compiler/number_marks.h"
#include "simulator/compiler/source_work.h"
#include "simulator/compiler/synchronisation.h"
#include "simulator/machine/requests.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace clyde::sim {
namespace {

using Functions = llvm::DenseMap<const llvm::Function*, llvm::Function*>;

/// Each block of the source becomes one block.
class FunctionTranslator {
public:
    FunctionTranslator(Emitter& emit, const llvm::Function& source, const Functions& functions,
                       const ProgramVariables& variables)
        : m_emit(emit), m_source(source), m_functions(functions), m_values(emit, variables),
          m_variables(emit, m_values, source)
    {
    }

    void translate()
    {
        llvm::Function& target = *m_functions.lookup(&m_source);
        const llvm::ReversePostOrderTraversal order(&m_source);
        for (const llvm::BasicBlock* block : order)
            m_values.set(*block, llvm::BasicBlock::Create(m_emit.getContext(), "", &target));
        takeParameters(target);
        for (const llvm::BasicBlock* block : order)
            translate(*block);
        for (const llvm::BasicBlock* block : order)
            for (const llvm::PHINode& join : block->phis())
                for (const llvm::Use& incoming : join.incoming_values())
                    if (llvm::BasicBlock* from = blockFor(join.getIncomingBlock(incoming)))
                        llvm::cast<llvm::PHINode>(m_values[&join])->addIncoming(m_values[incoming], from);
        llvm::DominatorTree dominators(target);
        if (!m_emit.error)
            llvm::PromoteMemToReg(m_variables.slots(), dominators);
    }

private:
    llvm::BasicBlock* blockFor(const llvm::BasicBlock* block)
    {
        return llvm::cast_or_null<llvm::BasicBlock>(m_values[block]);
    }

    void takeParameters(llvm::Function& target)
    {
        m_emit.SetInsertPoint(&target.front());
        m_emit.place = placeOf(m_source.front().front());
        m_emit.instruction = nullptr;
        m_emit.item = target.getArg(0);
        m_emit.group = target.getArg(1);
        for (const llvm::Argument& parameter : m_source.args()) {
            llvm::Value* given = target.getArg(parameter.getArgNo() + 2);
            m_values.set(parameter, parameter.hasByValAttr() ? m_variables.copyParameter(parameter, given) : given);
        }
    }

    void addProbe(Probe probe, llvm::Value* address = nullptr)
    {
        std::vector<Probe>& probes = m_emit.kernel().probes;
        if (m_emit.kernel().instrumentation != Instrumentation::Steps)
            return;
        m_emit.request({addressOfFunction(request::probe), 0},
                       {m_emit.getInt64(probes.size()), address != nullptr ? address : m_emit.getInt64(0)});
        probes.push_back(probe);
    }

    void translate(const llvm::BasicBlock& block)
    {
        m_emit.SetInsertPoint(blockFor(&block));
        for (const llvm::PHINode& join : block.phis())
            m_values.set(join, m_emit.CreatePHI(translatedType(join.getType()), join.getNumIncomingValues()));
        addProbe({Probe::Kind::Block, &block.front(), std::uint32_t(block.size())});

        const llvm::DILocation* line = nullptr;
        for (const llvm::Instruction& instruction : block) {
            const llvm::DILocation* location = instruction.getDebugLoc().get();
            if (location != nullptr && location->getLine() > 0 && !llvm::isa<llvm::DbgInfoIntrinsic>(instruction)) {
                if (line == nullptr || !isOneLine(*line, *location))
                    addProbe({Probe::Kind::Line, &instruction});
                // After a call, the work-item may have waited at a barrier.
                line = llvm::isa<llvm::CallInst>(instruction) ? nullptr : location;
            }
            m_emit.place = placeOf(instruction);
            m_emit.instruction = &instruction;
            if (instruction.isTerminator()) {
                markWork(instruction,
                         instruction.getNumSuccessors() > 1 ? m_values[instruction.getOperand(0)] : nullptr);
                translateJump(instruction);
            } else if (!llvm::isa<llvm::PHINode>(instruction)) {
                llvm::Value* value = translate(instruction);
                markWork(instruction, value);
                m_values.set(instruction,
                             m_emit.watchesNumbers() ? markNotFinite(m_emit, m_values, instruction, value) : value);
            }
        }
    }

    /// Leaves what findCosts() looks for.
    void markWork(const llvm::Instruction& instruction, llvm::Value* value)
    {
        if (m_emit.kernel().instrumentation == Instrumentation::Costs &&
            (instruction.isTerminator() || workOf(instruction)))
            m_emit.request({.site = m_emit.addSite().number}, value != nullptr && !value->getType()->isVoidTy()
                                                                  ? llvm::ArrayRef(value)
                                                                  : llvm::ArrayRef<llvm::Value*>());
    }

    llvm::Value* translate(const llvm::Instruction& instruction)
    {
        if (const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
            return m_variables.create(*variable);
        if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction))
            return translateCall(*call);
        if (instruction.isAtomic())
            return lowerAtomicInstruction(m_emit, instruction, m_values.of(instruction.operands()));
        const bool isInRegisters = m_variables.isInRegisters(llvm::getLoadStorePointerOperand(&instruction));
        if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction))
            return isInRegisters ? m_variables.read(*load) : translateLoad(m_emit, m_values, *load);
        const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
        if (store == nullptr)
            return translateArithmetic(m_emit, instruction, m_values.of(instruction.operands()));
        isInRegisters ? m_variables.write(*store) : translateStore(m_emit, m_values, *store);
        return nullptr;
    }

    llvm::Value* translateCall(const llvm::CallInst& call)
    {
        llvm::Type* type = translatedType(call.getType());
        const llvm::Function* callee = call.getCalledFunction();
        if (callee == nullptr)
            return m_emit.refuse(call.isInlineAsm() ? "it does not run assembly" : "it cannot call through a pointer",
                                 type);
        if (const auto* declaration = llvm::dyn_cast<llvm::DbgDeclareInst>(&call))
            if (llvm::Value* address = m_variables.declare(*declaration))
                addProbe({Probe::Kind::Declaration, &call}, address);
        if (const auto* write = llvm::dyn_cast<llvm::MemIntrinsic>(&call))
            translateBlockWrite(m_emit, m_values, *write);
        if (llvm::isa<llvm::DbgInfoIntrinsic, llvm::MemIntrinsic>(call))
            return nullptr;

        std::vector<llvm::Value*> arguments = m_values.of(call.args());
        if (const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&call))
            return translateIntrinsic(m_emit, *intrinsic, std::move(arguments));
        if (callee->isDeclaration())
            return lowerBuiltin(m_emit, *callee, std::move(arguments), type);
        arguments.resize(callee->arg_size());
        arguments.insert(arguments.begin(), {m_emit.item, m_emit.group});
        addProbe({Probe::Kind::Call, &call});
        llvm::Value* result = m_emit.CreateCall(m_functions.lookup(callee), arguments);
        addProbe({Probe::Kind::Return, &call});
        return result;
    }

    llvm::Value* decideBy(const llvm::Value* condition)
    {
        llvm::Value* value = m_values[condition];
        if (m_emit.followsValues())
            m_emit.request({.site = m_emit.addSite().number, .use = ValueUse::Branch}, value);
        return value;
    }

    llvm::Value* translateJump(const llvm::Instruction& jump)
    {
        if (const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&jump))
            return branch->isUnconditional()
                       ? m_emit.CreateBr(blockFor(branch->getSuccessor(0)))
                       : m_emit.CreateCondBr(decideBy(branch->getCondition()), blockFor(branch->getSuccessor(0)),
                                             blockFor(branch->getSuccessor(1)));
        if (const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&jump)) {
            llvm::SwitchInst* copy =
                m_emit.CreateSwitch(decideBy(choice->getCondition()), blockFor(choice->getDefaultDest()));
            for (const auto& label : choice->cases())
                copy->addCase(m_emit.getInt(label.getCaseValue()->getValue()), blockFor(label.getCaseSuccessor()));
            return copy;
        }
        if (const auto* exit = llvm::dyn_cast<llvm::ReturnInst>(&jump)) {
            if (&m_source != m_emit.kernel().source)
                m_variables.expireAll();
            return m_emit.CreateRet(exit->getReturnValue() != nullptr ? m_values[exit->getReturnValue()] : nullptr);
        }
        if (!llvm::isa<llvm::UnreachableInst>(jump))
            m_emit.refuse("it cannot jump to a computed label", nullptr);
        emitUnreachable(m_emit);
        return m_emit.CreateUnreachable();
    }

    Emitter& m_emit;
    const llvm::Function& m_source;
    const Functions& m_functions;
    ValueMap m_values;
    FunctionVariables m_variables;
};

} // namespace

llvm::Function* translateFunctions(Emitter& emit, const KernelReach& reach, const ProgramVariables& variables)
{
    Functions functions;
    for (const llvm::Function* source : reach.functions) {
        if (source->isDeclaration())
            continue;
        llvm::SmallVector<llvm::Type*> parameters(2, emit.getPtrTy());
        for (const llvm::Argument& parameter : source->args())
            parameters.push_back(translatedType(parameter.getType()));
        functions[source] =
            llvm::Function::Create(llvm::FunctionType::get(translatedType(source->getReturnType()), parameters, false),
                                   llvm::Function::InternalLinkage, "", emit.module());
    }
    for (const llvm::Function* source : reach.functions)
        if (!source->isDeclaration() && !emit.error)
            FunctionTranslator(emit, *source, functions, variables).translate();
    return functions.lookup(reach.functions.front());
}

} // namespace clyde::sim
