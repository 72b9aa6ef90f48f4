#include "simulator/compiler/request_lowering.h"

#include "simulator/compiler/value_origins.h"
#include "simulator/machine/requests.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace clyde::sim {
namespace {

class RequestLowering {
public:
    RequestLowering(Emitter& emit, llvm::Function& entry, const llvm::LoopInfo& loops)
        : m_emit(emit), m_entry(entry), m_loops(loops), m_origins(emit, entry)
    {
        emit.SetInsertPointPastAllocas(&entry);
        m_payload = emit.CreateAlloca(llvm::ArrayType::get(emit.getInt8Ty(), sizeof(Payload)));
        m_payload->setAlignment(llvm::Align(alignof(Payload)));
    }

    void lowerAll()
    {
        writePaths();
        for (const RequestCall& request : requestsIn(m_entry))
            lower(request);
        for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(m_entry)))
            if (const Marker marker = markerOf(instruction); marker != Marker::None) {
                instruction.replaceAllUsesWith(marker == Marker::Unwritten
                                                   ? llvm::Constant::getNullValue(instruction.getType())
                                                   : instruction.getOperand(0));
                instruction.eraseFromParent();
            }
    }

private:
    llvm::Value* inPayload(std::size_t offset)
    {
        return m_emit.CreateConstGEP1_64(m_emit.getInt8Ty(), m_payload, offset);
    }

    llvm::Value* passOf(const llvm::Loop& loop)
    {
        llvm::PHINode*& pass = m_passes[&loop];
        if (pass != nullptr)
            return pass;
        llvm::BasicBlock* header = loop.getHeader();
        llvm::IRBuilder<> builder(&header->front());
        pass = builder.CreatePHI(builder.getInt32Ty(), 2);
        builder.SetInsertPoint(header->getFirstNonPHI());
        llvm::Value* next = builder.CreateAdd(pass, builder.getInt32(1));
        for (llvm::BasicBlock* from : llvm::predecessors(header))
            pass->addIncoming(loop.contains(from) ? next : builder.getInt32(0), from);
        return pass;
    }

    /// See Payload::path.
    void writePaths()
    {
        llvm::DenseMap<const llvm::BasicBlock*, std::uint32_t> positions;
        std::uint32_t position = 0;
        for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&m_entry)) {
            positions[block] = ++position;
            for (llvm::Instruction& instruction : *block) {
                if (markerOf(instruction) != Marker::Request ||
                    m_emit.siteOf({llvm::cast<llvm::CallInst>(instruction)}).meeting == Meeting::None)
                    continue;
                std::vector<llvm::Value*> path{m_emit.getInt32(++position)};
                for (const llvm::Loop* loop = m_loops.getLoopFor(block); loop != nullptr; loop = loop->getParentLoop())
                    if (loop->getLoopDepth() <= mostNestedLoops)
                        path.insert(path.begin(), {m_emit.getInt32(positions[loop->getHeader()]), passOf(*loop)});
                path.insert(path.begin(), m_emit.getInt32(std::uint32_t(path.size())));
                m_emit.SetInsertPoint(&instruction);
                for (std::size_t index = 0; index < path.size(); ++index)
                    m_emit.CreateStore(path[index], inPayload(offsetof(Payload, path) + index * sizeof(std::uint32_t)));
            }
        }
    }

    /// What is written next runs before `call`, and only if `condition` holds.
    void beginRarely(llvm::Value* condition, llvm::CallInst& call)
    {
        if (condition != m_emit.getTrue())
            m_emit.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(
                condition, &call, false, llvm::MDBuilder(m_emit.getContext()).createUnlikelyBranchWeights()));
    }

    llvm::Value* callMachine(std::uintptr_t function, std::uint32_t site, llvm::ArrayRef<llvm::Value*> operands,
                             bool replies)
    {
        llvm::SmallVector<llvm::Value*, 6> arguments{m_emit.item, m_emit.getInt32(site), m_payload};
        for (llvm::Value* operand : operands)
            arguments.push_back(operand->getType()->isPointerTy()
                                    ? m_emit.CreatePtrToInt(operand, m_emit.getInt64Ty())
                                    : m_emit.CreateZExtOrTrunc(operand, m_emit.getInt64Ty()));
        llvm::Type* reply = llvm::StructType::get(m_emit.getPtrTy(), m_emit.getPtrTy());
        return m_emit.callHost(function, replies ? reply : m_emit.getVoidTy(), arguments);
    }

    void requireDefined(const RequestCall& call, const Request& request, llvm::ArrayRef<llvm::Value*> operands)
    {
        llvm::Value* origin = m_origins.greatestOf(operands);
        if (origin == m_emit.getInt16(definedOrigin))
            return;
        beginRarely(m_emit.CreateIsNotNull(origin), call.call);
        callMachine(addressOfFunction(request::useUndefined), request.site,
                    {origin, m_emit.getInt64(std::uint64_t(request.use))}, false);
        m_emit.SetInsertPoint(&call.call);
    }

    void lower(const RequestCall& call)
    {
        const Request& request = m_emit.requests[call.index()];
        const llvm::SmallVector<llvm::Value*, 3> operands(call.operands());
        llvm::Value* condition = call.condition();
        m_emit.SetInsertPoint(&call.call);
        // An undefined value is reported as that, and not for a rule that it happens to break.
        if (request.function == 0 || condition == m_emit.getTrue() || !request.effects.empty())
            requireDefined(call, request, operands);
        else if (m_origins.mayBeUndefined(condition))
            condition = m_emit.CreateAnd(condition, m_emit.CreateIsNull(m_origins.of(condition)));

        if (request.function != 0) {
            beginRarely(condition, call.call);
            if (llvm::Value* payload = call.payload()) {
                m_emit.CreateAlignedStore(payload, inPayload(offsetof(Payload, bytes)), llvm::Align(alignof(Payload)));
                m_emit.CreateAlignedStore(m_origins.of(payload), inPayload(offsetof(Payload, origins)), llvm::Align(2));
            }
            const bool replies = !call.call.getType()->isVoidTy();
            llvm::Value* reply = callMachine(request.function, request.site, operands, replies);
            if (replies)
                takeReply(call.call, reply);
        }
        call.call.eraseFromParent();
    }

    void takeReply(llvm::CallInst& call, llvm::Value* reply)
    {
        const auto read = [&](llvm::Type* type, unsigned part) {
            return m_emit.CreateAlignedLoad(type, m_emit.CreateExtractValue(reply, part), llvm::Align(1));
        };
        llvm::Value* value = read(call.getType(), 0);
        call.replaceAllUsesWith(value);
        if (!m_origins.mayBeUndefined(&call))
            return;
        auto* placeholder = llvm::cast<llvm::Instruction>(m_origins.of(&call));
        llvm::Value* origins = read(placeholder->getType(), 1);
        placeholder->replaceAllUsesWith(origins);
        placeholder->eraseFromParent();
        m_origins.move(&call, value, origins);
    }

    Emitter& m_emit;
    llvm::Function& m_entry;
    const llvm::LoopInfo& m_loops;
    ValueOrigins m_origins;
    llvm::AllocaInst* m_payload = nullptr;
    llvm::DenseMap<const llvm::Loop*, llvm::PHINode*> m_passes;
};

} // namespace

void lowerRequests(Emitter& emit, llvm::Function& entry, const llvm::LoopInfo& loops)
{
    RequestLowering(emit, entry, loops).lowerAll();
}

} // namespace clyde::sim
