#include "simulator/compiler/builtin_call.h"
#include "simulator/machine/maths.h"

// The relational, geometric and shuffling functions.

namespace clyde::sim {
namespace {

llvm::Value* asIntegers(Emitter& emit, llvm::Value* value)
{
    return emit.CreateBitCast(
        value, value->getType()->getWithNewType(emit.getIntNTy(value->getType()->getScalarSizeInBits())));
}

/// Null if it is not one of the tests of floating-point values.
llvm::Value* lowerTest(BuiltinCall& call)
{
    using Predicate = llvm::CmpInst::Predicate;
    static const std::map<std::string_view, Predicate> comparisons{
        {"isequal", Predicate::FCMP_OEQ},       {"isnotequal", Predicate::FCMP_UNE},
        {"isgreater", Predicate::FCMP_OGT},     {"isgreaterequal", Predicate::FCMP_OGE},
        {"isless", Predicate::FCMP_OLT},        {"islessequal", Predicate::FCMP_OLE},
        {"islessgreater", Predicate::FCMP_ONE}, {"isordered", Predicate::FCMP_ORD},
        {"isunordered", Predicate::FCMP_UNO}};
    static const std::map<std::string_view, unsigned> classes{
        {"isfinite", llvm::fcFinite}, {"isinf", llvm::fcInf}, {"isnan", llvm::fcNan}, {"isnormal", llvm::fcNormal}};
    if (const auto found = comparisons.find(call.name); found != comparisons.end())
        return call.emit.CreateFCmp(found->second, call[0], call[1]);
    if (const auto found = classes.find(call.name); found != classes.end())
        return call.emit.createIsFPClass(call[0], found->second);
    return call.name == "signbit" ? call.emit.CreateIsNeg(asIntegers(call.emit, call[0])) : nullptr;
}

llvm::Value* lowerShuffle(BuiltinCall& call)
{
    Emitter& emit = call.emit;
    llvm::Value* source = call[0];
    if (call.arguments.size() == 3)
        source = emit.CreateShuffleVector(call[0], call[1],
                                          llvm::to_vector(llvm::seq<int>(0, 2 * int(laneCountOf(source)))));
    llvm::SmallVector<llvm::Value*, 16> lanes;
    for (unsigned index = 0; index < laneCountOf(call.type); ++index)
        lanes.push_back(emit.CreateExtractElement(
            source, emit.CreateAnd(emit.lane(call.arguments.back(), index), laneCountOf(source) - 1)));
    return emit.fromLanes(lanes);
}

llvm::Value* dotProduct(Emitter& emit, llvm::Value* one, llvm::Value* other)
{
    llvm::Value* sum = emit.CreateFMul(emit.lane(one, 0), emit.lane(other, 0));
    for (unsigned index = 1; index < laneCountOf(one); ++index)
        sum = emit.CreateIntrinsic(sum->getType(), llvm::Intrinsic::fma,
                                   {emit.lane(one, index), emit.lane(other, index), sum});
    return sum;
}

llvm::Value* inDouble(Emitter& emit, llvm::Value* value)
{
    return emit.CreateFPCast(value, value->getType()->getWithNewType(emit.getDoubleTy()));
}

/// As a double. The squares of narrower types cannot overflow there.
llvm::Value* lengthOf(Emitter& emit, llvm::Value* vector)
{
    llvm::Value* wide = inDouble(emit, vector);
    if (wide != vector)
        return emit.CreateUnaryIntrinsic(llvm::Intrinsic::sqrt, dotProduct(emit, wide, wide));
    llvm::Value* length = llvm::ConstantFP::get(emit.getDoubleTy(), 0);
    for (unsigned index = 0; index < laneCountOf(vector); ++index)
        length = emit.callPure(addressOfFunction(findMathsFunction("hypot")), emit.getDoubleTy(),
                               {length, emit.lane(vector, index)});
    return length;
}

llvm::Value* normalised(Emitter& emit, llvm::Value* vector)
{
    // Beside an infinite component, the finite ones vanish.
    llvm::Value* isInfinite = emit.createIsFPClass(vector, llvm::fcInf);
    llvm::Value* direction =
        emit.CreateSelect(isInfinite, emit.CreateCopySign(llvm::ConstantFP::get(vector->getType(), 1), vector),
                          emit.CreateFMul(vector, llvm::ConstantFP::get(vector->getType(), 0)));
    vector = emit.CreateSelect(emit.anyOf(isInfinite), direction, vector);
    llvm::Value* length = lengthOf(emit, vector);
    llvm::Value* scaled = emit.CreateFDiv(inDouble(emit, vector), emit.splat(length, laneCountOf(vector)));
    return emit.CreateSelect(emit.CreateFCmpOEQ(length, llvm::ConstantFP::get(length->getType(), 0)), vector,
                             emit.CreateFPCast(scaled, vector->getType()));
}

llvm::Value* crossProduct(Emitter& emit, llvm::Value* one, llvm::Value* other)
{
    const auto product = [&](llvm::ArrayRef<int> first, llvm::ArrayRef<int> second) {
        return emit.CreateFMul(emit.CreateShuffleVector(one, first), emit.CreateShuffleVector(other, second));
    };
    llvm::Value* forwards = product({1, 2, 0}, {2, 0, 1});
    return emit.lanes(emit.CreateFSub(forwards, product({2, 0, 1}, {1, 2, 0})), 0, laneCountOf(one));
}

Lowered lowerGeometry(BuiltinCall& call)
{
    Emitter& emit = call.emit;
    std::string_view name = call.name;
    skip(name, "fast_");
    if (name == "dot")
        return dotProduct(emit, call[0], call[1]);
    if (name == "cross")
        return crossProduct(emit, call[0], call[1]);
    if (name == "length" || name == "distance")
        return emit.CreateFPCast(lengthOf(emit, name == "length" ? call[0] : emit.CreateFSub(call[0], call[1])),
                                 call.type);
    return name == "normalize" ? normalised(emit, call[0]) : Lowered();
}

} // namespace

Lowered lowerVectorFunction(BuiltinCall& call)
{
    Emitter& emit = call.emit;
    const std::string& name = call.name;
    if (llvm::Value* truth = lowerTest(call))
        return emit.CreateIntCast(truth, call.type, call.type->isVectorTy());
    if (name == "any")
        return emit.CreateZExt(emit.anyOf(emit.CreateIsNeg(call[0])), call.type);
    if (name == "all")
        return emit.CreateZExt(emit.CreateNot(emit.anyOf(emit.CreateIsNotNeg(call[0]))), call.type);
    if (name == "select")
        return emit.CreateSelect(call.type->isVectorTy() ? emit.CreateIsNeg(call[2]) : emit.CreateIsNotNull(call[2]),
                                 call[1], call[0]);
    if (name == "bitselect") {
        llvm::Value* mask = asIntegers(emit, call[2]);
        llvm::Value* kept = emit.CreateAnd(asIntegers(emit, call[0]), emit.CreateNot(mask));
        return emit.CreateBitCast(emit.CreateOr(kept, emit.CreateAnd(asIntegers(emit, call[1]), mask)), call.type);
    }
    if (name == "shuffle" || name == "shuffle2")
        return lowerShuffle(call);
    return call.type->isFPOrFPVectorTy() ? lowerGeometry(call) : std::nullopt;
}

} // namespace clyde::sim
