#include "simulator/compiler/builtin_call.h"
#include "simulator/compiler/work_item_functions.h"
#include "simulator/machine/requests.h"

// The functions of work-groups and sub-groups. Each is made of reductions, scans and shuffles.

namespace clyde::sim {
namespace {

class CollectiveWriter {
public:
    CollectiveWriter(BuiltinCall& call, Meeting meeting) : m_call(call), m_emit(call.emit), m_meeting(meeting) {}

    Lowered write(std::string_view name)
    {
        if (skip(name, "reduce_"))
            return writeArithmetic(Pattern::Reduce, name);
        if (skip(name, "scan_inclusive_"))
            return writeArithmetic(Pattern::InclusiveScan, name);
        if (skip(name, "scan_exclusive_"))
            return writeArithmetic(Pattern::ExclusiveScan, name);
        if (name == "all" || name == "any")
            return vote(name == "all" ? Operation::And : Operation::Or, m_emit.CreateIsNotNull(m_call[0]));
        if (name == "broadcast")
            return move(Pattern::Broadcast, m_call[0], broadcastSource());

        m_meeting = Meeting::ActiveLanes;
        if (name == "all_equal") {
            llvm::Value* first = move(Pattern::First, m_call[0]);
            return vote(Operation::And, first->getType()->isFPOrFPVectorTy() ? m_emit.CreateFCmpOEQ(first, m_call[0])
                                                                             : m_emit.CreateICmpEQ(first, m_call[0]));
        }
        if (name == "elect")
            return m_emit.CreateZExt(m_emit.CreateICmpEQ(move(Pattern::First, ownLane()), ownLane()), m_call.type);
        if (name == "broadcast_first")
            return move(Pattern::First, m_call[0]);
        return name.find("ballot") != name.npos ? writeBallot(name) : writeShuffle(name);
    }

    /// For get_sub_group_eq_mask and its kin.
    Lowered writeMask(std::string_view name)
    {
        llvm::Value* own = m_emit.CreateShl(mask(1), widened(ownLane()));
        llvm::Value* below = m_emit.CreateSub(own, mask(1));
        llvm::Value* above =
            m_emit.CreateAnd(m_emit.CreateNot(m_emit.CreateOr(own, below)), lanesBelow(maxSubGroupSize(m_emit)));
        llvm::Value* result = name.starts_with('l') ? below : name.starts_with('g') ? above : own;
        return m_emit.CreateBitCast(name[1] == 'e' ? m_emit.CreateOr(result, own) : result, m_call.type);
    }

private:
    llvm::Value* ownLane() const { return subGroupLocalId(m_emit); }
    llvm::Value* mask(std::uint64_t bits) const { return m_emit.getIntN(128, bits); }
    llvm::Value* widened(llvm::Value* value) const { return m_emit.CreateZExt(value, m_emit.getInt128Ty()); }
    /// `count` is from 1 to 128.
    llvm::Value* lanesBelow(llvm::Value* count) const
    {
        return m_emit.CreateLShr(m_emit.CreateNot(mask(0)), m_emit.CreateSub(mask(128), widened(count)));
    }

    llvm::Value* ask(Site& site, Pattern pattern, Operation operation, llvm::Value* payload, llvm::Type* result,
                     llvm::Value* operand) const
    {
        site.meeting = m_meeting;
        site.pattern = pattern;
        site.operation = operation;
        return m_emit.request({addressOfFunction(request::collective), site.number, ValueUse::Argument, {}, true},
                              operand != nullptr ? operand : m_emit.getInt32(0), payload, result);
    }

    llvm::Value* move(Pattern pattern, llvm::Value* value, llvm::Value* source = nullptr) const
    {
        Site& site = m_call.addSite(value->getType());
        site.rule = {Fault::Kind::Undefined,
                     fmt::format("gets a value from {} for a work-item that does not exist, or does not make this call",
                                 m_call.name),
                     "Check the index against the size of the group, and that the source is not in another branch."};
        return ask(site, pattern, Operation::Exchange, value, value->getType(), source);
    }

    llvm::Value* combine(Pattern pattern, Operation operation, llvm::Value* value, bool isSigned = false,
                         llvm::Value* cluster = nullptr) const
    {
        llvm::Type* type = value->getType();
        const auto bitsOf = [&](llvm::Value* part) {
            return m_emit.CreateZExt(m_emit.CreateBitCast(part, m_emit.getIntNTy(type->getScalarSizeInBits())),
                                     m_emit.getInt64Ty());
        };
        Site& site = m_call.addSite(type);
        site.scalar = scalarOf(type, isSigned);
        return ask(site, pattern, operation,
                   m_emit.fromLanes({bitsOf(value), bitsOf(identityOf(operation, type, isSigned))}), type, cluster);
    }

    static llvm::Constant* identityOf(Operation operation, llvm::Type* type, bool isSigned)
    {
        const bool isExtreme = operation == Operation::Min || operation == Operation::Max;
        if (type->isFloatingPointTy())
            return isExtreme ? llvm::ConstantFP::getInfinity(type, operation == Operation::Max)
                             : llvm::ConstantFP::get(type, operation == Operation::Multiply ? 1 : 0);
        const unsigned bits = type->getScalarSizeInBits();
        if (isExtreme && isSigned)
            return llvm::ConstantInt::get(type, operation == Operation::Min ? llvm::APInt::getSignedMaxValue(bits)
                                                                            : llvm::APInt::getSignedMinValue(bits));
        return operation == Operation::Min || operation == Operation::And
                   ? llvm::Constant::getAllOnesValue(type)
                   : llvm::ConstantInt::get(type, operation == Operation::Multiply ? 1 : 0);
    }

    llvm::Value* vote(Operation operation, llvm::Value* truth, Pattern pattern = Pattern::Reduce,
                      llvm::Value* cluster = nullptr) const
    {
        llvm::Value* result =
            combine(pattern, operation, m_emit.CreateZExt(truth, m_emit.getInt32Ty()), false, cluster);
        return m_emit.CreateAnd(result, 1);
    }

    Lowered writeArithmetic(Pattern pattern, std::string_view name) const
    {
        static const std::map<std::string_view, Operation> operations{
            {"add", Operation::Add}, {"mul", Operation::Multiply}, {"min", Operation::Min}, {"max", Operation::Max},
            {"and", Operation::And}, {"or", Operation::Or},        {"xor", Operation::Xor}};
        const bool isLogical = skip(name, "logical_");
        const auto found = operations.find(name);
        if (found == operations.end() || laneCountOf(m_call[0]) != 1)
            return std::nullopt;
        llvm::Value* cluster = m_call.arguments.size() > 1 ? m_call[1] : nullptr;
        return isLogical ? vote(found->second, m_emit.CreateIsNotNull(m_call[0]), pattern, cluster)
                         : combine(pattern, found->second, m_call[0], m_call.isSigned(), cluster);
    }

    llvm::Value* broadcastSource() const
    {
        llvm::Value* source = m_call.arguments.back();
        for (auto axis = unsigned(m_call.arguments.size() - 2); axis-- > 0;)
            source = m_emit.CreateAdd(m_emit.CreateMul(source, localSizeAlong(m_emit, axis)), m_call[axis + 1]);
        return source;
    }

    Lowered writeShuffle(std::string_view name) const
    {
        const auto from = [this](llvm::Value* source, std::size_t position = 0) {
            return move(Pattern::Shuffle, m_call[position], source);
        };
        if (name == "shuffle")
            return from(m_call[1]);
        if (name == "shuffle_xor")
            return from(m_emit.CreateXor(ownLane(), m_call[1]));
        if (name == "rotate") {
            llvm::Value* size = m_call.arguments.size() > 2 ? m_call[2] : m_emit.getInt32(m_emit.kernel().subGroupSize);
            llvm::Value* within = m_emit.CreateSub(size, m_emit.getInt32(1));
            return from(m_emit.CreateOr(m_emit.CreateAnd(ownLane(), m_emit.CreateNot(within)),
                                        m_emit.CreateAnd(m_emit.CreateAdd(ownLane(), m_call[1]), within)));
        }
        if (name != "shuffle_up" && name != "shuffle_down")
            return std::nullopt;
        const bool isUp = name == "shuffle_up";
        llvm::Value* delta = m_call.arguments.back();
        llvm::Value* source = isUp ? m_emit.CreateSub(ownLane(), delta) : m_emit.CreateAdd(ownLane(), delta);
        if (m_call.arguments.size() == 2)
            return from(source);
        // Intel's go on into a second value: the previous sub-group's, or the next one's.
        llvm::Value* size = maxSubGroupSize(m_emit);
        llvm::Value* own = from(source, isUp ? 1 : 0);
        llvm::Value* other = from(isUp ? m_emit.CreateAdd(source, size) : m_emit.CreateSub(source, size), isUp ? 0 : 1);
        return m_emit.CreateSelect(m_emit.CreateICmpULT(source, size), own, other);
    }

    Lowered writeBallot(std::string_view name) const
    {
        if (name == "ballot") {
            llvm::Value* own = m_emit.CreateShl(widened(m_emit.CreateIsNotNull(m_call[0])), widened(ownLane()));
            llvm::Value* halves = m_emit.CreateBitCast(own, withLanes(m_emit.getInt64Ty(), 2));
            const auto half = [&](unsigned index) {
                return combine(Pattern::Reduce, Operation::Or, m_emit.lane(halves, index));
            };
            llvm::Value* low = half(0);
            return m_emit.CreateBitCast(
                m_emit.fromLanes({low, m_emit.kernel().subGroupSize > 64 ? half(1) : m_emit.getInt64(0)}), m_call.type);
        }
        llvm::Value* bits = m_emit.CreateBitCast(m_call[0], m_emit.getInt128Ty());
        const auto within = [&](llvm::Value* count) { return m_emit.CreateAnd(bits, lanesBelow(count)); };
        const auto count = [&](llvm::Value* set) { return m_emit.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, set); };
        const auto zeros = [&](llvm::Intrinsic::ID which) {
            return m_emit.CreateBinaryIntrinsic(which, within(subGroupSize(m_emit)), m_emit.getFalse());
        };
        const auto bitAt = [&](llvm::Value* lane) {
            return m_emit.CreateAnd(m_emit.CreateLShr(bits, widened(m_emit.CreateAnd(lane, 127))), 1);
        };
        llvm::Value* upToOwn = count(within(m_emit.CreateAdd(ownLane(), m_emit.getInt32(1))));
        llvm::Value* result = name == "inverse_ballot"          ? bitAt(ownLane())
                              : name == "ballot_bit_extract"    ? bitAt(m_call[1])
                              : name == "ballot_bit_count"      ? count(within(subGroupSize(m_emit)))
                              : name == "ballot_inclusive_scan" ? upToOwn
                              : name == "ballot_exclusive_scan" ? m_emit.CreateSub(upToOwn, bitAt(ownLane()))
                              : name == "ballot_find_lsb"       ? zeros(llvm::Intrinsic::cttz)
                                                          : m_emit.CreateSub(mask(127), zeros(llvm::Intrinsic::ctlz));
        return m_emit.CreateTrunc(result, m_call.type);
    }

    BuiltinCall& m_call;
    Emitter& m_emit;
    Meeting m_meeting;
};

} // namespace

Lowered lowerCollective(BuiltinCall& call)
{
    std::string_view name = call.name;
    if (skip(name, "work_group_"))
        return CollectiveWriter(call, Meeting::WorkGroup).write(name);
    if (name.ends_with("_mask") && skip(name, "get_sub_group_"))
        return CollectiveWriter(call, Meeting::None).writeMask(name);
    if (!skip(name, "sub_group_") && !skip(name, "intel_sub_group_"))
        return std::nullopt;
    const bool allowsDivergence = skip(name, "non_uniform_") || skip(name, "clustered_");
    return CollectiveWriter(call, allowsDivergence ? Meeting::ActiveLanes : Meeting::SubGroup).write(name);
}

} // namespace clyde::sim
