#include "simulator/compiler/value_origins.h"

#include <llvm/ADT/PostOrderIterator.h>

namespace clyde::sim {

ValueOrigins::ValueOrigins(Emitter& emit, llvm::Function& entry) : m_emit(emit)
{
    if (emit.followsValues())
        findUndefined(entry);
    std::vector<llvm::Instruction*> followed;
    for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&entry))
        for (llvm::Instruction& instruction : *block)
            if (mayBeUndefined(&instruction))
                followed.push_back(&instruction);
    for (llvm::Instruction* instruction : followed) {
        emit.SetInsertPoint(instruction->getNextNode());
        m_origins[instruction] = propagate(*instruction);
    }
    for (llvm::Instruction* instruction : followed)
        if (const auto* join = llvm::dyn_cast<llvm::PHINode>(instruction))
            for (const llvm::Use& incoming : join->incoming_values())
                llvm::cast<llvm::PHINode>(of(join))->addIncoming(of(incoming), join->getIncomingBlock(incoming));
}

void ValueOrigins::findUndefined(llvm::Function& entry)
{
    std::vector<const llvm::Value*> pending;
    const auto add = [&](const llvm::Value* value) {
        if (!value->getType()->isVoidTy() && m_origins.try_emplace(value).second)
            pending.push_back(value);
    };
    for (llvm::Instruction& instruction : llvm::instructions(entry)) {
        const Marker marker = markerOf(instruction);
        if (marker == Marker::Unwritten || marker == Marker::Undefine ||
            (marker == Marker::Request &&
             m_emit.requests[RequestCall{llvm::cast<llvm::CallInst>(instruction)}.index()].mayGiveUndefined))
            add(&instruction);
    }
    while (!pending.empty()) {
        const llvm::Value* value = pending.back();
        pending.pop_back();
        for (const llvm::User* user : value->users())
            if (markerOf(*user) != Marker::Request)
                add(user);
    }
}

llvm::Value* ValueOrigins::of(const llvm::Value* value) const
{
    const auto found = m_origins.find(value);
    return found != m_origins.end() ? static_cast<llvm::Value*>(found->second)
                                    : llvm::Constant::getNullValue(m_emit.originsTypeOf(value->getType()));
}

void ValueOrigins::move(const llvm::Value* value, const llvm::Value* replacement, llvm::Value* origins)
{
    m_origins.erase(value);
    m_origins[replacement] = origins;
}

llvm::Value* ValueOrigins::greater(llvm::Value* one, llvm::Value* other) const
{
    const auto isDefined = [](const llvm::Value* origins) {
        return llvm::isa<llvm::Constant>(origins) && llvm::cast<llvm::Constant>(origins)->isNullValue();
    };
    // The quick code generator has a select, and no maximum.
    return isDefined(one) || one == other ? other
           : isDefined(other)             ? one
                                          : m_emit.CreateSelect(m_emit.CreateICmpUGT(one, other), one, other);
}

/// For the same bits as `count` components.
llvm::Value* ValueOrigins::regroup(llvm::Value* origins, unsigned count) const
{
    const unsigned present = laneCountOf(origins);
    if (present == count)
        return origins;
    llvm::SmallVector<llvm::Value*, 16> lanes;
    for (unsigned lane = 0; lane < count; ++lane) {
        llvm::Value* greatest = m_emit.getInt16(definedOrigin);
        for (unsigned source = lane * present / count; source * count < (lane + 1) * present; ++source)
            greatest = greater(greatest, m_emit.lane(origins, source));
        lanes.push_back(greatest);
    }
    return m_emit.fromLanes(lanes);
}

llvm::Value* ValueOrigins::greatestOf(llvm::ArrayRef<llvm::Value*> values) const
{
    llvm::Value* greatest = m_emit.getInt16(definedOrigin);
    for (const llvm::Value* value : values)
        greatest = greater(greatest, regroup(of(value), 1));
    return greatest;
}

llvm::Value* ValueOrigins::propagateMarker(const llvm::CallInst& call) const
{
    llvm::Type* type = m_emit.originsTypeOf(call.getType());
    const Marker marker = markerOf(call);
    if (marker == Marker::Request)
        return m_emit.CreateFreeze(llvm::Constant::getNullValue(type));
    if (marker == Marker::Unwritten)
        return llvm::ConstantInt::get(type, unwrittenOrigin);
    llvm::Value* own = of(call.getArgOperand(0));
    llvm::Value* replaced = llvm::ConstantInt::get(type, marker == Marker::Read ? unwrittenOrigin : definedOrigin);
    return m_emit.CreateSelect(m_emit.CreateICmpEQ(own, replaced), call.getArgOperand(1), own);
}

/// One operand can settle the result alone. That is how vector code selects.
llvm::Value* ValueOrigins::propagateMask(const llvm::Instruction& mask) const
{
    llvm::Value* settling = mask.getOpcode() == llvm::Instruction::And
                                ? llvm::Constant::getNullValue(mask.getType())
                                : llvm::Constant::getAllOnesValue(mask.getType());
    llvm::Value* origins = greater(of(mask.getOperand(0)), of(mask.getOperand(1)));
    for (const llvm::Use& operand : mask.operands())
        if (mayBeUndefined(mask.getOperand(1 - operand.getOperandNo())))
            origins = m_emit.CreateSelect(m_emit.CreateICmpEQ(operand, settling), of(operand), origins);
    return origins;
}

llvm::Value* ValueOrigins::propagate(llvm::Instruction& instruction) const
{
    const unsigned count = laneCountOf(&instruction);
    const auto operand = [&](unsigned position) { return instruction.getOperand(position); };
    const auto withAllOf = [&](llvm::Value* origins, const llvm::Value* value) {
        return greater(origins, regroup(of(value), count));
    };
    if (markerOf(instruction) != Marker::None)
        return propagateMarker(llvm::cast<llvm::CallInst>(instruction));
    switch (instruction.getOpcode()) {
    case llvm::Instruction::PHI:
        return m_emit.CreatePHI(m_emit.originsTypeOf(instruction.getType()), instruction.getNumOperands());
    case llvm::Instruction::Select:
        return withAllOf(m_emit.CreateSelect(operand(0), of(operand(1)), of(operand(2))), operand(0));
    case llvm::Instruction::And:
    case llvm::Instruction::Or:
        return propagateMask(instruction);
    default:
        break;
    }
    if (instruction.getNumOperands() > 1 && laneCountOf(operand(0)) > 1) {
        if (llvm::isa<llvm::ExtractElementInst>(instruction))
            return withAllOf(m_emit.CreateExtractElement(of(operand(0)), operand(1)), operand(1));
        if (llvm::isa<llvm::InsertElementInst>(instruction))
            return withAllOf(m_emit.CreateInsertElement(of(operand(0)), of(operand(1)), operand(2)), operand(2));
        if (const auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&instruction);
            shuffle != nullptr && count > 1)
            return m_emit.CreateShuffleVector(of(operand(0)), of(operand(1)), shuffle->getShuffleMask());
    }
    llvm::Value* origins = llvm::Constant::getNullValue(m_emit.originsTypeOf(instruction.getType()));
    for (const llvm::Value* input : instruction.operands())
        if (mayBeUndefined(input))
            origins = withAllOf(origins, input);
    return origins;
}

} // namespace clyde::sim
