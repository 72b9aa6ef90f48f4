#include "simulator/compiler/number_marks.h"

#include "base/text.h"
#include "simulator/compiler/call_graph.h"
#include "simulator/compiler/conversions.h"
#include "simulator/machine/requests.h"

namespace clyde::sim {
namespace {

/// Empty for what computes nothing, or only moves values.
std::string nameOfComputation(const llvm::Instruction& source)
{
    static const std::map<unsigned, std::string> operators{{llvm::Instruction::FAdd, "+"},
                                                           {llvm::Instruction::FSub, "-"},
                                                           {llvm::Instruction::FMul, "*"},
                                                           {llvm::Instruction::FDiv, "/"}};
    if (const auto found = operators.find(source.getOpcode()); found != operators.end())
        return found->second;
    if (llvm::isa<llvm::FPTruncInst>(source))
        return fmt::format("({})", nameOf(scalarOf(source.getType(), true)));
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&source);
    const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
    const auto isNumber = [](const llvm::Value* value) { return value->getType()->getScalarSizeInBits() > 0; };
    if (callee == nullptr || !callee->isDeclaration() || call->arg_empty() || call->arg_size() > 3 ||
        !call->getArgOperand(0)->getType()->isFPOrFPVectorTy() || !llvm::all_of(call->args(), isNumber))
        return {};
    if (callee->isIntrinsic())
        return callee->getIntrinsicID() == llvm::Intrinsic::fmuladd
                   ? "*+"
                   : callee->getName().split('.').second.split('.').first.str();
    const std::string name = plainNameOf(*callee);
    return name.find("group") != std::string::npos || name == "bitselect" ? "" : name;
}

llvm::Constant* nanMarkedWith(const Site& site, llvm::Type* type)
{
    const llvm::APInt mark(32, site.number & siteBitsOfNan);
    llvm::APFloat nan = llvm::APFloat::getQNaN(llvm::APFloat::IEEEsingle(), false, &mark);
    bool losesBits = false;
    nan.convert(type->getScalarType()->getFltSemantics(), llvm::APFloat::rmTowardZero, &losesBits);
    return llvm::ConstantFP::get(type, nan);
}

} // namespace

llvm::Value* markNotFinite(Emitter& emit, ValueMap& values, const llvm::Instruction& source, llvm::Value* result)
{
    const std::string name = source.getType()->isFPOrFPVectorTy() ? nameOfComputation(source) : "";
    if (name.empty() || emit.error)
        return result;
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&source);
    const std::vector<llvm::Value*> operands = values.of(call != nullptr ? call->args() : source.operands());
    const unsigned lanes = laneCountOf(result);
    const bool mixesLanes = isAmong(name, {"dot", "cross"}) || name.starts_with("shuffle") ||
                            name.ends_with("length") || name.ends_with("distance") || name.ends_with("normalize");
    const auto isNew = [&](llvm::FPClassTest made, llvm::FPClassTest given) {
        llvm::Value* isMade = emit.createIsFPClass(result, made);
        for (llvm::Value* operand : operands) {
            if (!operand->getType()->isFPOrFPVectorTy())
                continue;
            llvm::Value* isGiven = emit.createIsFPClass(operand, given);
            isMade =
                emit.CreateAnd(isMade, emit.CreateNot(emit.splat(mixesLanes ? emit.anyOf(isGiven) : isGiven, lanes)));
        }
        return isMade;
    };
    llvm::Value* isNewNan = isNew(llvm::fcNan, llvm::fcNan);
    llvm::Value* isMade = emit.CreateOr(isNewNan, isNew(llvm::fcInf, llvm::fcNan | llvm::fcInf));

    Site& site = emit.addSite(operands.front()->getType());
    site.function = name;
    site.operandCount = mixesLanes ? 0 : std::uint8_t(operands.size());
    for (unsigned lane = 0; lane < lanes; ++lane) {
        llvm::SmallVector<llvm::Value*, 4> told(4, llvm::ConstantFP::get(emit.getDoubleTy(), 0));
        for (std::size_t index = 0; index <= site.operandCount; ++index)
            told[index] = convertToFloating(emit, emit.lane(index == 0 ? result : operands[index - 1], lane), true,
                                            emit.getDoubleTy());
        emit.request({addressOfFunction(request::makeNotFinite), site.number}, {}, emit.fromLanes(told), nullptr,
                     emit.lane(isMade, lane));
    }
    return emit.CreateSelect(isNewNan, nanMarkedWith(site, result->getType()), result);
}

} // namespace clyde::sim
