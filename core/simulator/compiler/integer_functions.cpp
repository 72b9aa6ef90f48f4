#include "simulator/compiler/builtin_call.h"
#include "simulator/compiler/conversions.h"

namespace clyde::sim {
namespace {

namespace intrinsic = llvm::Intrinsic;

class IntegerWriter {
public:
    explicit IntegerWriter(BuiltinCall& call)
        : m_call(call), m_emit(call.emit), m_isSigned(call.isSigned()),
          m_bits(call[0]->getType()->getScalarSizeInBits())
    {
    }

    Lowered write()
    {
        const std::string& name = m_call.name;
        if (name == "abs")
            return m_isSigned ? m_emit.CreateBinaryIntrinsic(intrinsic::abs, at(0), m_emit.getFalse()) : at(0);
        if (name == "abs_diff")
            return m_emit.CreateSub(greater(at(0), at(1)), lesser(at(0), at(1)));
        if (name == "min" || name == "max")
            return name == "min" ? lesser(at(0), at(1)) : greater(at(0), at(1));
        if (name == "clamp")
            return m_emit.undefineWhere(m_isSigned ? m_emit.CreateICmpSGT(at(1), at(2))
                                                   : m_emit.CreateICmpUGT(at(1), at(2)),
                                        lesser(greater(at(0), at(1)), at(2)), ruleOnClamp(m_call));
        if (name == "add_sat")
            return bySign(intrinsic::sadd_sat, intrinsic::uadd_sat, at(0), at(1));
        if (name == "sub_sat")
            return bySign(intrinsic::ssub_sat, intrinsic::usub_sat, at(0), at(1));
        if (name == "clz" || name == "ctz")
            return m_emit.CreateBinaryIntrinsic(name == "clz" ? intrinsic::ctlz : intrinsic::cttz, at(0),
                                                m_emit.getFalse());
        if (name == "popcount" || name == "bit_reverse")
            return m_emit.CreateUnaryIntrinsic(name == "popcount" ? intrinsic::ctpop : intrinsic::bitreverse, at(0));
        if (name == "rotate")
            return m_emit.CreateIntrinsic(m_call.type, intrinsic::fshl, {at(0), at(0), at(1)});
        if (name == "mul24" || name == "mad24")
            return name == "mul24" ? product24() : m_emit.CreateAdd(product24(), at(2));
        if (name.starts_with("bitfield_"))
            return bitField();
        return name.starts_with("dot") ? dotProduct() : writeWidened();
    }

private:
    llvm::Value* at(std::size_t position) const { return m_emit.splat(m_call[position], laneCountOf(m_call[0])); }
    llvm::Value* wide(std::size_t position) const
    {
        return m_emit.CreateIntCast(at(position), at(0)->getType()->getWithNewBitWidth(2 * m_bits),
                                    m_call.isSigned(position));
    }
    llvm::Value* bySign(intrinsic::ID ifSigned, intrinsic::ID ifUnsigned, llvm::Value* one, llvm::Value* other) const
    {
        return m_emit.CreateBinaryIntrinsic(m_isSigned ? ifSigned : ifUnsigned, one, other);
    }
    llvm::Value* lesser(llvm::Value* one, llvm::Value* other) const
    {
        return bySign(intrinsic::smin, intrinsic::umin, one, other);
    }
    llvm::Value* greater(llvm::Value* one, llvm::Value* other) const
    {
        return bySign(intrinsic::smax, intrinsic::umax, one, other);
    }

    /// Those that are worked out with twice the bits.
    Lowered writeWidened() const
    {
        const std::string& name = m_call.name;
        const auto above = [this](llvm::Value* value, unsigned shift) {
            return m_emit.CreateTrunc(m_emit.CreateLShr(value, shift), m_call.type);
        };
        if (name == "hadd" || name == "rhadd") {
            llvm::Value* sum = m_emit.CreateAdd(wide(0), wide(1));
            return above(m_emit.CreateAdd(sum, llvm::ConstantInt::get(sum->getType(), name == "hadd" ? 0 : 1)), 1);
        }
        if (name == "mul_hi" || name == "mad_hi") {
            llvm::Value* high = above(m_emit.CreateMul(wide(0), wide(1)), m_bits);
            return name == "mul_hi" ? high : m_emit.CreateAdd(high, at(2));
        }
        if (name == "mad_sat")
            return saturate(m_emit, m_emit.CreateAdd(m_emit.CreateMul(wide(0), wide(1)), wide(2)), m_isSigned,
                            m_call.type, m_isSigned);
        return name == "upsample" ? m_emit.CreateOr(m_emit.CreateShl(wide(0), m_bits), wide(1)) : Lowered();
    }

    llvm::Value* product24() const
    {
        const auto isTooLarge = [this](llvm::Value* factor) {
            llvm::Value* fromZero =
                m_emit.CreateAdd(factor, llvm::ConstantInt::get(m_call.type, m_isSigned ? 1 << 23 : 0));
            return m_emit.CreateICmpUGE(fromZero, llvm::ConstantInt::get(m_call.type, 1 << 24));
        };
        llvm::Value* isFirstTooLarge = isTooLarge(at(0));
        return m_emit.undefineWhere(m_emit.CreateOr(isFirstTooLarge, isTooLarge(at(1))), m_emit.CreateMul(at(0), at(1)),
                                    m_call.ruleOnArguments("a factor that does not fit in 24 bits",
                                                           "Some devices then drop the upper bits, and others do not. "
                                                           "Use '*'."));
    }

    llvm::Value* bitField() const
    {
        const bool inserts = m_call.name == "bitfield_insert";
        llvm::Type* type = m_call.type->getWithNewBitWidth(2 * m_bits);
        const auto number = [&](std::size_t position) {
            llvm::Value* bounded =
                m_emit.CreateBinaryIntrinsic(intrinsic::umin, m_call[position], m_emit.getInt32(m_bits + 1));
            return m_emit.CreateZExtOrTrunc(m_emit.splat(bounded, laneCountOf(type)), type);
        };
        llvm::Value* offset = number(inserts ? 2 : 1);
        llvm::Value* count = number(inserts ? 3 : 2);
        llvm::Value* one = llvm::ConstantInt::get(type, 1);
        llvm::Value* mask = m_emit.CreateSub(m_emit.CreateShl(one, count), one);
        llvm::Value* result = m_emit.CreateAnd(inserts ? wide(1) : m_emit.CreateLShr(wide(0), offset), mask);
        if (inserts) {
            llvm::Value* rest = m_emit.CreateAnd(wide(0), m_emit.CreateNot(m_emit.CreateShl(mask, offset)));
            result = m_emit.CreateOr(rest, m_emit.CreateShl(result, offset));
        } else if (m_call.name == "bitfield_extract_signed") {
            llvm::Value* sign = m_emit.CreateLShr(m_emit.CreateShl(one, count), 1);
            result = m_emit.CreateSub(m_emit.CreateXor(result, sign), sign);
        }
        return m_emit.undefineWhere(
            m_emit.CreateICmpUGT(m_emit.CreateAdd(offset, count), llvm::ConstantInt::get(type, m_bits)),
            m_emit.CreateTrunc(result, m_call.type),
            m_call.ruleOnArguments("a field that reaches past its integer's last bit",
                                   "The offset plus the count must not exceed the type's bits."));
    }

    /// Of four bytes, which the packed ones hold in a uint, with their signs in the name: dot_4x8packed_su_int.
    llvm::Value* dotProduct() const
    {
        const std::size_t packed = m_call.name.find("packed_");
        const auto bytes = [&](std::size_t position) {
            const bool isSigned =
                packed == std::string::npos ? m_call.isSigned(position) : m_call.name.at(packed + 7 + position) == 's';
            return m_emit.CreateIntCast(m_emit.CreateBitCast(m_call[position], withLanes(m_emit.getInt8Ty(), 4)),
                                        withLanes(m_emit.getInt32Ty(), 4), isSigned);
        };
        llvm::Value* first = bytes(0);
        llvm::Value* sum = m_emit.CreateAddReduce(m_emit.CreateMul(first, bytes(1)));
        if (m_call.arguments.size() == 2)
            return sum;
        return m_emit.CreateBinaryIntrinsic(m_call.isSigned(2) ? intrinsic::sadd_sat : intrinsic::uadd_sat, sum,
                                            m_call[2]);
    }

    BuiltinCall& m_call;
    Emitter& m_emit;
    bool m_isSigned;
    unsigned m_bits;
};

} // namespace

Rule ruleOnClamp(const BuiltinCall& call)
{
    return call.ruleOnArguments("a minimum that is greater than its maximum",
                                "The result is then undefined. The order is clamp(x, minimum, maximum).");
}

Lowered lowerIntegerFunction(BuiltinCall& call)
{
    const bool takesIntegers = !call.parameters.empty() && !call.arguments.empty() &&
                               call[0]->getType()->isIntOrIntVectorTy() && call.type->isIntOrIntVectorTy();
    return takesIntegers ? IntegerWriter(call).write() : std::nullopt;
}

} // namespace clyde::sim
