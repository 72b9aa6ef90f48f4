#include "simulator/compiler/source_work.h"

#include "simulator/compiler/builtin_call.h"
#include "simulator/compiler/call_graph.h"

namespace clyde::sim {
namespace {

using llvm::Instruction;

bool isWidenedFloat(const llvm::Value* value)
{
    const auto* constant = llvm::dyn_cast<llvm::ConstantFP>(value);
    return constant != nullptr ? llvm::ConstantFP::isValueValidForType(llvm::Type::getFloatTy(value->getContext()),
                                                                       constant->getValueAPF())
                               : llvm::isa<llvm::FPExtInst>(value);
}

/// `x * 0.5` is written in double, but gives the same float in float, so compilers compute it so.
bool isNarrowed(const llvm::Value* value)
{
    const auto* operation = llvm::dyn_cast<Instruction>(value);
    return operation != nullptr && llvm::all_of(operation->operands(), isWidenedFloat) &&
           (llvm::isa<llvm::FCmpInst>(operation) ||
            (llvm::isa<llvm::BinaryOperator>(operation) && operation->hasOneUse() &&
             llvm::isa<llvm::FPTruncInst>(operation->user_back())));
}

bool isOfDoubles(const llvm::Value* value)
{
    return value->getType()->getScalarType()->isDoubleTy();
}

/// For each component.
std::optional<SourceWork> workOfMaths(std::string_view name, bool isFloating)
{
    const auto startsWithAny = [&name](std::initializer_list<std::string_view> starts) {
        return std::ranges::any_of(starts, [&name](std::string_view start) { return name.starts_with(start); });
    };
    if (name.ends_with("barrier"))
        return SourceWork{name.starts_with("sub") ? Work::Exchange : Work::Barrier};
    if (startsWithAny({"get_", "vload", "vstore", "atom", "read_", "write_", "async_", "wait_", "prefetch", "printf",
                       "shuffle", "mem_fence", "fabs", "mem", "dbg", "__"}))
        return std::nullopt;
    if (name.find("group_") != std::string_view::npos)
        return SourceWork{.work = Work::Exchange, .count = name.find("shuffle") != std::string_view::npos ? 1U : 5U};
    if (!isFloating)
        return SourceWork{Work::Integer};
    if (skip(name, "native_") || skip(name, "half_") || name == "rsqrt")
        return SourceWork{.work = Work::Native, .flops = 1};
    if (startsWithAny({"pow", "rootn", "erf", "lgamma", "tgamma", "fmod", "rem"}))
        return SourceWork{.work = Work::Power, .flops = 1};
    if (startsWithAny({"sin", "cos", "tan", "asin", "acos", "atan", "cbrt"}))
        return SourceWork{.work = Work::Trigonometric, .flops = 1};
    if (startsWithAny({"exp", "log"}))
        return SourceWork{.work = Work::Exponential, .flops = 1};
    if (startsWithAny({"sqrt", "hypot", "smoothstep"}))
        return SourceWork{.work = Work::Division, .flops = 1};
    skip(name, "fast_");
    const bool isFused =
        startsWithAny({"fma", "mad", "fmuladd", "mix", "dot", "cross", "length", "distance", "normalize"}) &&
        !name.starts_with("fmax");
    return SourceWork{.work = Work::Basic, .flops = isFused ? 2U : 0U};
}

std::optional<SourceWork> workOfCall(const llvm::CallInst& call)
{
    const llvm::Function* callee = call.getCalledFunction();
    if (callee == nullptr || !callee->isDeclaration())
        return std::nullopt;
    const std::string name =
        callee->isIntrinsic() ? callee->getName().split('.').second.split('.').first.str() : plainNameOf(*callee);
    if (name.starts_with("convert_") && isOfDoubles(&call) != isOfDoubles(call.getArgOperand(0)))
        return SourceWork{Work::Conversion};
    return workOfMaths(name, !call.arg_empty() && call.getArgOperand(0)->getType()->isFPOrFPVectorTy());
}

std::optional<SourceWork> workOfComponent(const Instruction& instruction)
{
    switch (instruction.getOpcode()) {
    case Instruction::Call:
        return workOfCall(llvm::cast<llvm::CallInst>(instruction));
    case Instruction::Br:
    case Instruction::Switch:
        return instruction.getNumSuccessors() > 1 ? std::optional(SourceWork{Work::Jump}) : std::nullopt;
    case Instruction::FAdd:
    case Instruction::FSub:
    case Instruction::FMul:
        return SourceWork{.work = Work::Basic, .flops = 1};
    case Instruction::FCmp:
        return SourceWork{Work::Basic};
    case Instruction::FDiv:
        return SourceWork{.work = Work::Division, .flops = 1};
    case Instruction::FPExt:
    case Instruction::FPTrunc:
        if (llvm::all_of(instruction.users(), isNarrowed) || isNarrowed(instruction.getOperand(0)))
            return std::nullopt;
        [[fallthrough]];
    case Instruction::SIToFP:
    case Instruction::UIToFP:
    case Instruction::FPToSI:
    case Instruction::FPToUI:
        return SourceWork{isOfDoubles(&instruction) || isOfDoubles(instruction.getOperand(0)) ? Work::Conversion
                                                                                              : Work::Basic};
    default:
        break;
    }
    if (instruction.isIntDivRem() && !llvm::isa<llvm::Constant>(instruction.getOperand(1)))
        return SourceWork{Work::IntegerDivision};
    return llvm::isa<llvm::BinaryOperator, llvm::ICmpInst, llvm::SelectInst>(instruction) ? std::optional(SourceWork())
                                                                                          : std::nullopt;
}

} // namespace

std::optional<SourceWork> workOf(const Instruction& instruction)
{
    std::optional<SourceWork> work = workOfComponent(instruction);
    if (!work)
        return work;
    const llvm::Value* operand = instruction.getOperand(0);
    const unsigned lanes = std::max(laneCountOf(&instruction), laneCountOf(operand));
    work->count *= lanes;
    work->flops *= lanes;
    work->isDouble = work->work >= Work::Basic && work->work <= Work::Conversion &&
                     (isOfDoubles(&instruction) || isOfDoubles(operand)) && !isNarrowed(&instruction);
    work->place = placeOf(instruction);
    return work;
}

} // namespace clyde::sim
