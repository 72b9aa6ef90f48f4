#include "simulator/compiler/index_overflow.h"

#include "simulator/machine/requests.h"

namespace clyde::sim {
namespace {

constexpr int deepestIndex = 6;

const llvm::BinaryOperator* asSignedArithmetic(const llvm::Value* value, int depth)
{
    const auto* operation = llvm::dyn_cast<llvm::BinaryOperator>(value);
    const bool isSigned =
        operation != nullptr && llvm::isa<llvm::OverflowingBinaryOperator>(operation) && operation->hasNoSignedWrap();
    return isSigned && depth < deepestIndex ? operation : nullptr;
}

bool hasProduct(const llvm::Value* value, int depth = 0)
{
    const llvm::BinaryOperator* operation = asSignedArithmetic(value, depth);
    return operation != nullptr &&
           (operation->getOpcode() == llvm::Instruction::Mul || hasProduct(operation->getOperand(0), depth + 1) ||
            hasProduct(operation->getOperand(1), depth + 1));
}

llvm::Value* widen(Emitter& emit, llvm::Value* value, int depth = 0)
{
    const llvm::BinaryOperator* operation = asSignedArithmetic(value, depth);
    if (operation == nullptr)
        return emit.CreateSExt(value, emit.getInt64Ty());
    llvm::Value* left = widen(emit, operation->getOperand(0), depth + 1);
    return emit.CreateBinOp(operation->getOpcode(), left, widen(emit, operation->getOperand(1), depth + 1));
}

llvm::Value* overflowsIn(Emitter& emit, llvm::Value* pointer)
{
    llvm::Value* overflows = emit.getFalse();
    for (; llvm::isa<llvm::GetElementPtrInst, llvm::AddrSpaceCastInst>(pointer);
         pointer = llvm::cast<llvm::User>(pointer)->getOperand(0))
        for (llvm::Value* index : llvm::drop_begin(llvm::cast<llvm::User>(pointer)->operand_values()))
            if (auto* wide = llvm::dyn_cast<llvm::SExtInst>(index); wide != nullptr && hasProduct(wide->getOperand(0)))
                overflows = emit.CreateOr(emit.CreateICmpNE(widen(emit, wide->getOperand(0)), wide), overflows);
    return overflows;
}

} // namespace

void checkIndexOverflow(Emitter& emit, llvm::Function& entry)
{
    for (const RequestCall& access : requestsIn(entry)) {
        if (emit.requests[access.index()].effects.empty())
            continue;
        const std::optional<AddressSpace> space = spaceNumbered(access.operand(0)->getType()->getPointerAddressSpace());
        if (space == AddressSpace::Local || space == AddressSpace::Private)
            continue;
        emit.SetInsertPoint(&access.call);
        llvm::Value* overflows = overflowsIn(emit, access.operand(0));
        if (overflows == emit.getFalse())
            continue;
        emit.place = emit.siteOf(access).place;
        Site& site = emit.addSite();
        site.rule = {Fault::Kind::Undefined, "computes an index that overflows an int",
                     "The overflow of a signed integer is undefined. Compute the index in long or size_t."};
        emit.request({addressOfFunction(request::breakRuleOfAccess), site.number},
                     emit.getInt64(emit.siteOf(access).number), nullptr, nullptr, overflows);
    }
}

} // namespace clyde::sim
