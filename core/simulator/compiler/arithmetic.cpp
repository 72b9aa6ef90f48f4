#include "simulator/compiler/arithmetic.h"

#include "simulator/compiler/builtin_call.h"
#include "simulator/compiler/conversions.h"
#include "simulator/compiler/value_map.h"
#include "simulator/machine/requests.h"

#include <llvm/Analysis/VectorUtils.h>

namespace clyde::sim {
namespace {

using llvm::Instruction;

llvm::Value* divide(Emitter& emit, Instruction::BinaryOps operation, llvm::Value* dividend, llvm::Value* divisor)
{
    llvm::Type* type = divisor->getType();
    llvm::Value* isByZero = emit.CreateIsNull(divisor);
    llvm::Value* overflows = llvm::Constant::getNullValue(isByZero->getType());
    if (operation == Instruction::SDiv || operation == Instruction::SRem) {
        llvm::Value* isByMinusOne = emit.CreateICmpEQ(divisor, llvm::Constant::getAllOnesValue(type));
        llvm::Value* lowest = llvm::ConstantInt::get(type, llvm::APInt::getSignedMinValue(type->getScalarSizeInBits()));
        if (isByMinusOne != overflows)
            overflows = emit.CreateAnd(isByMinusOne, emit.CreateICmpEQ(dividend, lowest));
    }
    llvm::Value* safe = emit.CreateSelect(emit.CreateOr(isByZero, overflows), llvm::ConstantInt::get(type, 1), divisor);
    llvm::Value* result = emit.CreateBinOp(operation, dividend, safe);

    Rule byZero{Fault::Kind::Division, "divides an integer by zero",
                "The result of '/' or '%' may then be anything, and differs between devices. Test the divisor first."};
    // Vector code often divides in all components, and then selects.
    if (type->isVectorTy())
        result = emit.undefineWhere(isByZero, result, std::move(byZero));
    else
        emit.forbid(isByZero, std::move(byZero));
    return emit.undefineWhere(overflows, result,
                              {Fault::Kind::Division, "divides the lowest value of a signed integer type by -1",
                               "The quotient does not fit in the type, and differs between devices."});
}

/// The index of a vector's component, or 0 for one that it does not have.
llvm::Value* guardComponent(Emitter& emit, llvm::Value* vector, llvm::Value* index, bool writes)
{
    llvm::Value* wide = emit.CreateSExtOrTrunc(index, emit.getInt64Ty());
    llvm::Value* isAstray = emit.CreateICmpUGE(wide, emit.getInt64(laneCountOf(vector)));
    if (isAstray == emit.getFalse())
        return index;
    emit.request({addressOfFunction(request::strayFromVector), emit.addSite(vector->getType()).number},
                 {wide, emit.getInt64(writes ? 1 : 0)}, nullptr, nullptr, isAstray);
    return emit.CreateSelect(isAstray, emit.getInt64(0), wide);
}

bool onlyComputes(const llvm::IntrinsicInst& call)
{
    namespace id = llvm::Intrinsic;
    constexpr std::array others{id::ldexp, id::frexp, id::exp10, id::lround, id::llround};
    return llvm::isTriviallyVectorizable(call.getIntrinsicID()) || llvm::isa<llvm::WithOverflowInst>(call) ||
           llvm::is_contained(others, call.getIntrinsicID()) ||
           call.getCalledFunction()->getName().starts_with("llvm.vector.reduce.");
}

} // namespace

llvm::Value* translateArithmetic(Emitter& emit, const Instruction& instruction, std::vector<llvm::Value*> operands)
{
    llvm::Type* type = translatedType(instruction.getType());
    if (instruction.isIntDivRem())
        return divide(emit, Instruction::BinaryOps(instruction.getOpcode()), operands[0], operands[1]);
    if (llvm::isa<llvm::FPToSIInst, llvm::FPToUIInst>(instruction))
        return convertToInteger(emit, operands[0], type, llvm::isa<llvm::FPToSIInst>(instruction));
    if (const auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&instruction)) {
        llvm::SmallVector<int, 16> mask(shuffle->getShuffleMask());
        std::ranges::replace(mask, llvm::PoisonMaskElem, 0);
        return emit.CreateShuffleVector(operands[0], operands[1], mask);
    }
    if (llvm::isa<llvm::ExtractElementInst, llvm::InsertElementInst>(instruction))
        operands.back() = guardComponent(emit, operands[0], operands.back(), operands.size() == 3);
    else if (!llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::CastInst, llvm::CmpInst, llvm::SelectInst,
                        llvm::GetElementPtrInst, llvm::ExtractValueInst, llvm::InsertValueInst, llvm::FreezeInst>(
                 instruction))
        return emit.refuse(fmt::format("it does not have the instruction '{}'", instruction.getOpcodeName()), type);

    Instruction* copy = instruction.clone();
    copy->mutateType(type);
    for (unsigned index = 0; index < operands.size(); ++index)
        copy->setOperand(index, operands[index]);
    copy->dropUnknownNonDebugMetadata();
    copy->setDebugLoc({});
    if (llvm::isa<llvm::FPMathOperator>(copy))
        copy->copyFastMathFlags(llvm::FastMathFlags());
    else if (!llvm::isa<llvm::OverflowingBinaryOperator>(copy))
        copy->dropPoisonGeneratingFlags();
    return emit.Insert(copy);
}

llvm::Value* translateIntrinsic(Emitter& emit, const llvm::IntrinsicInst& call, std::vector<llvm::Value*> arguments)
{
    llvm::Intrinsic::ID intrinsic = call.getIntrinsicID();
    switch (intrinsic) {
    case llvm::Intrinsic::assume:
        emit.forbid(emit.CreateNot(arguments[0]),
                    {Fault::Kind::Undefined, "finds that the condition of __builtin_assume is false",
                     "The compiler takes it to be true, and may remove the code that handles the other case."});
        return nullptr;
    case llvm::Intrinsic::trap:
    case llvm::Intrinsic::debugtrap:
        emitUnreachable(emit);
        return nullptr;
    case llvm::Intrinsic::expect:
    case llvm::Intrinsic::expect_with_probability:
    case llvm::Intrinsic::canonicalize:
        return arguments[0];
    case llvm::Intrinsic::prefetch:
        return nullptr;
    case llvm::Intrinsic::is_constant:
    case llvm::Intrinsic::invariant_start:
        return llvm::Constant::getNullValue(call.getType());
    case llvm::Intrinsic::objectsize:
        return emit.CreateSExt(emit.CreateNot(arguments[1]), call.getType());
    case llvm::Intrinsic::abs:
    case llvm::Intrinsic::ctlz:
    case llvm::Intrinsic::cttz:
        arguments[1] = emit.getFalse();
        break; // no operand gives poison
    case llvm::Intrinsic::fmuladd:
        intrinsic = llvm::Intrinsic::fma;
        break; // the same on every processor
    default:
        break;
    }
    if (onlyComputes(call))
        return emit.CreateIntrinsic(call.getType(), intrinsic, arguments);
    BuiltinCall maths{emit,
                      llvm::Intrinsic::getBaseName(intrinsic).split('.').second.str(),
                      {},
                      std::move(arguments),
                      call.getType()};
    const Lowered lowered = lowerFloatFunction(maths);
    return lowered
               ? *lowered
               : emit.refuse(fmt::format("it does not have the built-in function '{}'", maths.name), call.getType());
}

void emitUnreachable(Emitter& emit)
{
    Site& site = emit.addSite();
    site.rule = {
        Fault::Kind::Unreachable, "reaches code that must never run",
        "It comes to __builtin_unreachable or __builtin_trap, or to the end of a function that has to return a "
        "value. A device may then do anything."};
    emit.request({addressOfFunction(request::endItem), site.number}, {});
}

} // namespace clyde::sim
