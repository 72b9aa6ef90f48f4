#include "simulator/compiler/builtin_call.h"
#include "simulator/compiler/conversions.h"

#include <numbers>

// The mathematical and common functions. The native_ and half_ ones are as accurate as the rest.

namespace clyde::sim {
namespace {

class FloatWriter {
public:
    explicit FloatWriter(BuiltinCall& call) : m_call(call), m_emit(call.emit) {}

    Lowered write(std::string_view name)
    {
        static const std::map<std::string_view, llvm::Intrinsic::ID> instructions{
            {"fabs", llvm::Intrinsic::fabs},   {"copysign", llvm::Intrinsic::copysign},
            {"ceil", llvm::Intrinsic::ceil},   {"floor", llvm::Intrinsic::floor},
            {"trunc", llvm::Intrinsic::trunc}, {"rint", llvm::Intrinsic::rint},
            {"round", llvm::Intrinsic::round}, {"sqrt", llvm::Intrinsic::sqrt},
            {"fmin", llvm::Intrinsic::minnum}, {"min", llvm::Intrinsic::minnum},
            {"fmax", llvm::Intrinsic::maxnum}, {"max", llvm::Intrinsic::maxnum}};
        if (const auto found = instructions.find(name); found != instructions.end())
            return m_call.arguments.size() == 1 ? m_emit.CreateUnaryIntrinsic(found->second, at(0))
                                                : m_emit.CreateBinaryIntrinsic(found->second, at(0), at(1));
        if (const MathsFunction function = findMathsFunction(name)) {
            if (const MathsFunction second = findMathsFunction(std::string(name) + ".second"))
                storeSecond(callEach(second, m_call.type->getWithNewType(m_call.componentTypeOf(lastPosition()))));
            return callEach(function, m_call.type);
        }
        if (name == "fma" || name == "mad")
            return fused(at(0), at(1), at(2));
        if (name == "rsqrt" || name == "recip")
            return m_emit.CreateFDiv(
                number(1), name == "recip" ? at(0) : m_emit.CreateUnaryIntrinsic(llvm::Intrinsic::sqrt, at(0)));
        if (name == "divide")
            return m_emit.CreateFDiv(at(0), at(1));
        if (name == "nan")
            return llvm::ConstantFP::getNaN(m_call.type);
        if (name == "fract")
            return fraction();
        return name == "nextafter" ? nextAfter() : writeCommon(name);
    }

private:
    llvm::Value* at(std::size_t position) const { return m_emit.splat(m_call[position], laneCountOf(m_call.type)); }
    llvm::Constant* number(double value) const { return llvm::ConstantFP::get(m_call.type, value); }
    std::size_t lastPosition() const { return m_call.arguments.size() - 1; }
    llvm::Type* bitsType() const
    {
        return m_call.type->getWithNewType(m_emit.getIntNTy(m_call.type->getScalarSizeInBits()));
    }

    llvm::Value* fused(llvm::Value* a, llvm::Value* b, llvm::Value* c) const
    {
        // LLVM would round a half's twice, by way of float.
        llvm::Type* type =
            m_call.type->getScalarType()->isHalfTy() ? m_call.type->getWithNewType(m_emit.getDoubleTy()) : m_call.type;
        const std::array operands{m_emit.CreateFPCast(a, type), m_emit.CreateFPCast(b, type),
                                  m_emit.CreateFPCast(c, type)};
        return m_emit.CreateFPCast(m_emit.CreateIntrinsic(type, llvm::Intrinsic::fma, operands), m_call.type);
    }

    llvm::Value* clamped(llvm::Value* value, llvm::Value* least, llvm::Value* most) const
    {
        return m_emit.CreateMinNum(m_emit.CreateMaxNum(value, least), most);
    }

    llvm::Value* callEach(MathsFunction function, llvm::Type* type) const
    {
        llvm::Type* wide = m_emit.getDoubleTy();
        llvm::SmallVector<llvm::Value*, 16> results;
        for (unsigned lane = 0; lane < laneCountOf(type); ++lane) {
            std::array<llvm::Value*, 2> operands{llvm::ConstantFP::get(wide, 0), llvm::ConstantFP::get(wide, 0)};
            for (std::size_t position = 0; position < std::min<std::size_t>(m_call.arguments.size(), 2); ++position)
                if (!m_call[position]->getType()->isPointerTy())
                    operands[position] = convertToFloating(m_emit, m_emit.lane(m_call[position], lane), true, wide);
            llvm::Value* result = m_emit.callPure(addressOfFunction(function), wide, operands);
            results.push_back(type->isFPOrFPVectorTy() ? m_emit.CreateFPCast(result, type->getScalarType())
                                                       : convertToInteger(m_emit, result, type->getScalarType(), true));
        }
        return m_emit.fromLanes(results);
    }

    void storeSecond(llvm::Value* value) const
    {
        m_emit.store(value, m_call.arguments.back(), m_emit.layout().getABITypeAlign(value->getType()).value());
    }

    llvm::Value* fraction() const
    {
        llvm::Value* whole = m_emit.CreateUnaryIntrinsic(llvm::Intrinsic::floor, at(0));
        storeSecond(whole);
        llvm::APFloat almostOne(m_call.type->getScalarType()->getFltSemantics(), 1);
        almostOne.next(true);
        llvm::Value* part =
            m_emit.CreateMinNum(m_emit.CreateFSub(at(0), whole), llvm::ConstantFP::get(m_call.type, almostOne));
        part = m_emit.CreateSelect(m_emit.createIsFPClass(at(0), llvm::fcInf), m_emit.CreateCopySign(number(0), at(0)),
                                   part);
        return m_emit.CreateSelect(m_emit.createIsFPClass(at(0), llvm::fcNan | llvm::fcZero), at(0), part);
    }

    llvm::Value* nextAfter() const
    {
        llvm::Value* from = at(0);
        llvm::Value* to = at(1);
        llvm::Value* one = llvm::ConstantInt::get(bitsType(), 1);
        llvm::Value* isUp = m_emit.CreateFCmpOLT(from, to);
        llvm::Value* isOutwards = m_emit.CreateICmpEQ(isUp, m_emit.CreateFCmpOGT(from, number(0)));
        llvm::Value* step = m_emit.CreateSelect(isOutwards, one, m_emit.CreateNeg(one));
        llvm::Value* next =
            m_emit.CreateBitCast(m_emit.CreateAdd(m_emit.CreateBitCast(from, bitsType()), step), m_call.type);
        llvm::Value* least = m_emit.CreateCopySign(m_emit.CreateBitCast(one, m_call.type), to);
        next = m_emit.CreateSelect(m_emit.CreateFCmpOEQ(from, number(0)), least, next);
        next = m_emit.CreateSelect(m_emit.CreateFCmpOEQ(from, to), to, next);
        return m_emit.CreateSelect(m_emit.CreateFCmpUNO(from, to), llvm::ConstantFP::getNaN(m_call.type), next);
    }

    Lowered writeCommon(std::string_view name) const
    {
        if (name == "clamp")
            return m_emit.undefineWhere(m_emit.CreateFCmpOGT(at(1), at(2)), clamped(at(0), at(1), at(2)),
                                        ruleOnClamp(m_call));
        if (name == "degrees" || name == "radians")
            return m_emit.CreateFMul(at(0),
                                     number(name == "degrees" ? 180 / std::numbers::pi : std::numbers::pi / 180));
        if (name == "step")
            return m_emit.CreateSelect(m_emit.CreateFCmpOLT(at(1), at(0)), number(0), number(1));
        if (name == "sign") {
            llvm::Value* size = m_emit.CreateSelect(m_emit.CreateFCmpONE(at(0), number(0)), number(1), number(0));
            return m_emit.CreateSelect(m_emit.CreateFCmpUNO(at(0), at(0)), number(0),
                                       m_emit.CreateCopySign(size, at(0)));
        }
        if (name == "mix")
            return m_emit.undefineWhere(
                m_emit.CreateFCmpOGT(
                    m_emit.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, m_emit.CreateFSub(at(2), number(0.5))),
                    number(0.501)), // rounding alone is no fault
                fused(m_emit.CreateFSub(at(1), at(0)), at(2), at(0)),
                m_call.ruleOnArguments("a weight outside 0 to 1",
                                       "The result is then undefined. To extrapolate, write x + (y - x) * a."));
        if (name != "smoothstep")
            return std::nullopt;
        llvm::Value* width = m_emit.CreateFSub(at(1), at(0));
        llvm::Value* t = clamped(m_emit.CreateFDiv(m_emit.CreateFSub(at(2), at(0)), width), number(0), number(1));
        llvm::Value* square = m_emit.CreateFMul(t, t);
        llvm::Value* result = m_emit.CreateFMul(square, fused(number(-2), t, number(3)));
        return m_emit.undefineWhere(m_emit.CreateFCmpOGE(at(0), at(1)), result,
                                    m_call.ruleOnArguments("a first edge that is not below its second",
                                                           "The result is then undefined. For a falling edge, write "
                                                           "1 - smoothstep(low, high, x)."));
    }

    BuiltinCall& m_call;
    Emitter& m_emit;
};

} // namespace

Lowered lowerFloatFunction(BuiltinCall& call)
{
    std::string_view name = call.name;
    if (call.arguments.empty() || (!call.type->isFPOrFPVectorTy() && !name.starts_with("ilogb")))
        return std::nullopt;
    const bool isHalfPrecision = skip(name, "half_");
    skip(name, "native_");
    Lowered result = FloatWriter(call).write(name);
    // clang's __builtin_tanf and its kin call the C library's names.
    if (!result && call.parameters.empty() && name.ends_with('f'))
        result = FloatWriter(call).write(name.substr(0, name.size() - 1));
    if (!result || !isHalfPrecision || (name != "sin" && name != "cos" && name != "tan"))
        return result;
    Emitter& emit = call.emit;
    return emit.undefineWhere(
        emit.CreateFCmpOGT(emit.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, call[0]),
                           llvm::ConstantFP::get(call.type, 65536)),
        *result,
        call.ruleOnArguments("an angle beyond 65,536", fmt::format("The result is then undefined. Use {}.", name)));
}

} // namespace clyde::sim
