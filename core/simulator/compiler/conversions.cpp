#include "simulator/compiler/conversions.h"

#include "simulator/compiler/builtin_call.h"

namespace clyde::sim {

std::optional<Rounding> skipRounding(std::string_view& text)
{
    constexpr std::array suffixes{"_rte", "_rtz", "_rtp", "_rtn"};
    for (std::size_t index = 0; index < suffixes.size(); ++index)
        if (skip(text, suffixes[index]))
            return Rounding(index);
    return std::nullopt;
}

llvm::Value* convertToFloating(Emitter& emit, llvm::Value* value, bool isSigned, llvm::Type* type, Rounding rounding)
{
    const bool isFloating = value->getType()->isFPOrFPVectorTy();
    if (rounding == Rounding::ToNearest || value->getType()->getScalarSizeInBits() < type->getScalarSizeInBits())
        return isFloating ? emit.CreateFPCast(value, type)
               : isSigned ? emit.CreateSIToFP(value, type)
                          : emit.CreateUIToFP(value, type);

    const Scalar from = isFloating ? Scalar::Double : isSigned ? Scalar::Long : Scalar::ULong;
    llvm::SmallVector<llvm::Value*, 16> lanes;
    for (unsigned index = 0; index < laneCountOf(value); ++index) {
        llvm::Value* lane = emit.lane(value, index);
        llvm::Value* bits = isFloating
                                ? emit.CreateBitCast(emit.CreateFPCast(lane, emit.getDoubleTy()), emit.getInt64Ty())
                                : emit.CreateIntCast(lane, emit.getInt64Ty(), isSigned);
        llvm::Value* rounded = emit.callPure(
            addressOfFunction(roundToFloating), emit.getDoubleTy(),
            {bits, emit.getInt32(int(from)), emit.getInt32(int(scalarOf(type, false))), emit.getInt32(int(rounding))});
        lanes.push_back(emit.CreateFPCast(rounded, type->getScalarType()));
    }
    return emit.fromLanes(lanes);
}

llvm::Value* convertToInteger(Emitter& emit, llvm::Value* real, llvm::Type* type, bool isSigned)
{
    if (real->getType()->getScalarType()->isHalfTy())
        real = emit.CreateFPExt(real, real->getType()->getWithNewType(emit.getFloatTy()));
    return emit.CreateIntrinsic(type, isSigned ? llvm::Intrinsic::fptosi_sat : llvm::Intrinsic::fptoui_sat, real);
}

llvm::Value* saturate(Emitter& emit, llvm::Value* value, bool isSigned, llvm::Type* type, bool isTypeSigned)
{
    const unsigned from = value->getType()->getScalarSizeInBits();
    const unsigned to = type->getScalarSizeInBits();
    const auto limit = [&](llvm::Intrinsic::ID which, const llvm::APInt& bound) {
        value = emit.CreateBinaryIntrinsic(which, value, llvm::ConstantInt::get(value->getType(), bound));
    };
    if (isSigned && (!isTypeSigned || to < from))
        limit(llvm::Intrinsic::smax,
              isTypeSigned ? llvm::APInt::getSignedMinValue(to).sext(from) : llvm::APInt(from, 0));
    if (const unsigned valueBits = to - (isTypeSigned ? 1 : 0); valueBits < from - (isSigned ? 1 : 0))
        limit(isSigned ? llvm::Intrinsic::smin : llvm::Intrinsic::umin, llvm::APInt::getLowBitsSet(from, valueBits));
    return emit.CreateIntCast(value, type, isSigned);
}

Lowered lowerConversion(BuiltinCall& call)
{
    std::string_view name = call.name;
    if (!skip(name, "convert_"))
        return std::nullopt;
    Emitter& emit = call.emit;
    const bool isTypeSigned = !name.starts_with('u');
    name.remove_prefix(std::min(name.find('_'), name.size()));
    const bool saturates = skip(name, "_sat");
    const std::optional<Rounding> rounding = skipRounding(name);

    llvm::Value* value = call[0];
    if (call.type->isFPOrFPVectorTy())
        return convertToFloating(emit, value, call.isSigned(), call.type, rounding.value_or(Rounding::ToNearest));
    if (!value->getType()->isFPOrFPVectorTy())
        return saturates ? saturate(emit, value, call.isSigned(), call.type, isTypeSigned)
                         : emit.CreateIntCast(value, call.type, call.isSigned());
    constexpr std::array rounders{llvm::Intrinsic::rint, llvm::Intrinsic::trunc, llvm::Intrinsic::ceil,
                                  llvm::Intrinsic::floor};
    if (rounding)
        value = emit.CreateUnaryIntrinsic(rounders[std::size_t(*rounding)], value);
    return convertToInteger(emit, value, call.type, isTypeSigned);
}

} // namespace clyde::sim
