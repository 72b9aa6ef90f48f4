#include "simulator/compiler/body_values.h"

#include "simulator/compiler/call_graph.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/ValueTracking.h>

namespace clyde::sim {
namespace {

// Past these, a value is a hash and no index.
constexpr int deepestValue = 100;
constexpr std::size_t mostNodes = 20'000;

} // namespace

BodyValues::BodyValues(llvm::Function& kernel, KernelBody& body)
    : m_body(body), m_layout(kernel.getParent()->getDataLayout()), m_dominators(kernel)
{
}

BodyValues::NodeId BodyValues::make(Op op, std::vector<NodeId> operands, std::int64_t value)
{
    if (m_body.nodes.size() >= mostNodes)
        return 0;
    const auto [made, isNew] = m_made.try_emplace({op, value, operands}, m_body.nodes.size());
    if (isNew)
        m_body.nodes.push_back({op, value, std::move(operands)});
    return made->second;
}

BodyValues::NodeId BodyValues::nodeOf(const llvm::Value* value, unsigned lane)
{
    if (!value->getType()->isVectorTy())
        lane = 0;
    if (m_depth > deepestValue || !(value->getType()->isIntOrIntVectorTy() || value->getType()->isPointerTy()))
        return 0;
    if (const auto [known, isNew] = m_nodes.try_emplace({value, lane}, 0); !isNew)
        return known->second;
    ++m_depth;
    const NodeId node = translate(*value, lane);
    --m_depth;
    return m_nodes[{value, lane}] = node;
}

BodyValues::NodeId BodyValues::translate(const llvm::Value& value, unsigned lane)
{
    if (llvm::isa<llvm::GlobalVariable>(value))
        return constant(0);
    if (const auto* parameter = llvm::dyn_cast<llvm::Argument>(&value))
        return value.getType()->isPointerTy()
                   ? constant(0)
                   : make(Op::Argument, {constant(lane * value.getType()->getScalarSizeInBits() / 8)},
                          parameter->getArgNo());
    if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(&value))
        return constant(number->getBitWidth() == 1 ? std::int64_t(number->getZExtValue()) : number->getSExtValue());
    if (llvm::isa<llvm::ConstantDataVector, llvm::ConstantVector, llvm::ConstantAggregateZero>(value))
        return nodeOf(llvm::cast<llvm::Constant>(value).getAggregateElement(lane));
    if (const auto* element = llvm::dyn_cast<llvm::GEPOperator>(&value)) {
        const unsigned width = m_layout.getIndexTypeSizeInBits(element->getType());
        llvm::MapVector<llvm::Value*, llvm::APInt> scaled;
        llvm::APInt fixed(width, 0);
        if (!element->collectOffset(m_layout, width, scaled, fixed))
            return 0;
        NodeId offset = make(Op::Add, {nodeOf(element->getPointerOperand()), constant(fixed.getSExtValue())});
        for (const auto& [index, scale] : scaled)
            offset = make(Op::Add, {offset, make(Op::Multiply, {nodeOf(index), constant(scale.getSExtValue())})});
        return offset;
    }
    if (const auto* extraction = llvm::dyn_cast<llvm::ExtractElementInst>(&value)) {
        const auto* index = llvm::dyn_cast<llvm::ConstantInt>(extraction->getIndexOperand());
        return index != nullptr ? nodeOf(extraction->getVectorOperand(), index->getZExtValue()) : 0;
    }
    if (const auto* insertion = llvm::dyn_cast<llvm::InsertElementInst>(&value)) {
        const auto* index = llvm::dyn_cast<llvm::ConstantInt>(insertion->getOperand(2));
        return index != nullptr ? nodeOf(insertion->getOperand(index->getZExtValue() == lane ? 1 : 0), lane) : 0;
    }
    if (const auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&value)) {
        const int from = lane < shuffle->getShuffleMask().size() ? shuffle->getMaskValue(lane) : -1;
        const int count = int(laneCountOf(shuffle->getOperand(0)->getType()));
        return from < 0 ? 0 : nodeOf(shuffle->getOperand(from / count), from % count);
    }
    if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&value))
        return translateCall(*call, lane);
    if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&value))
        return translateLoad(*load, lane);
    if (const auto* merge = llvm::dyn_cast<llvm::PHINode>(&value))
        return translateMerge(*merge, lane);
    const auto* operation = llvm::dyn_cast<llvm::Operator>(&value);
    return operation != nullptr ? translateArithmetic(*operation, lane) : 0;
}

BodyValues::NodeId BodyValues::translateArithmetic(const llvm::Operator& operation, unsigned lane)
{
    using llvm::Instruction;
    const auto operand = [&](unsigned position) { return nodeOf(operation.getOperand(position), lane); };
    const auto* fixed =
        operation.getNumOperands() == 2 ? llvm::dyn_cast<llvm::ConstantInt>(operation.getOperand(1)) : nullptr;
    switch (operation.getOpcode()) {
    case Instruction::BitCast:
        return operation.getType()->isPointerTy() ? operand(0) : 0;
    case Instruction::ZExt:
    case Instruction::SExt:
    case Instruction::Trunc:
    case Instruction::AddrSpaceCast:
    case Instruction::Xor: // as in a butterfly, whose partner is in the same range
        return operand(0);
    case Instruction::Add:
    case Instruction::Or:
        return make(Op::Add, {operand(0), operand(1)});
    case Instruction::Sub:
        return make(Op::Subtract, {operand(0), operand(1)});
    case Instruction::Mul:
        return make(Op::Multiply, {operand(0), operand(1)});
    case Instruction::Shl:
        return make(Op::Multiply, {operand(0), make(Op::PowerOfTwo, {operand(1)})});
    case Instruction::SDiv:
    case Instruction::UDiv:
        return make(Op::Divide, {operand(0), operand(1)});
    case Instruction::AShr:
    case Instruction::LShr:
        return make(Op::Divide, {operand(0), make(Op::PowerOfTwo, {operand(1)})});
    case Instruction::SRem:
    case Instruction::URem:
        return make(Op::Remainder, {operand(0), operand(1)});
    case Instruction::And:
        // A negative mask rounds down. A shift's count has a mask that changes nothing.
        if (fixed != nullptr && (fixed->isNegative() || llvm::all_of(operation.users(), [&](const llvm::User* user) {
                                     return llvm::isa<Instruction>(user) && llvm::cast<Instruction>(user)->isShift() &&
                                            user->getOperand(1) == &operation;
                                 })))
            return operand(0);
        return make(Op::Remainder, {operand(0), make(Op::Add, {operand(1), constant(1)})});
    case Instruction::ICmp:
    case Instruction::FCmp:
        return make(Op::Either, {constant(0), 0, constant(1), 0});
    case Instruction::Select:
        return make(Op::Either, {operand(1), guardWith(operation.getOperand(0), true, 0), operand(2),
                                 guardWith(operation.getOperand(0), false, 0)});
    default:
        return 0;
    }
}

BodyValues::NodeId BodyValues::translateCall(const llvm::CallInst& call, unsigned lane)
{
    const std::string name = call.getCalledFunction() != nullptr ? plainNameOf(*call.getCalledFunction()) : "";
    const auto argument = [&](unsigned position) { return nodeOf(call.getArgOperand(position), lane); };
    const auto greatest = [this](NodeId one, NodeId other) {
        return make(Op::Either, {one, make(Op::Guard, {make(Op::Subtract, {one, other}), 0}), other,
                                 make(Op::Guard, {make(Op::Subtract, {other, one}), 0})});
    };
    const Op query = llvm::StringSwitch<Op>(name)
                         .Cases("get_global_id", "get_global_linear_id", Op::GlobalId)
                         .Cases("get_local_id", "get_local_linear_id", Op::LocalId)
                         .Case("get_group_id", Op::GroupId)
                         .Case("get_global_size", Op::GlobalSize)
                         .Cases("get_local_size", "get_enqueued_local_size", Op::LocalSize)
                         .Case("get_num_groups", Op::GroupCount)
                         .Case("get_sub_group_id", Op::SubGroupId)
                         .Case("get_sub_group_local_id", Op::SubGroupLane)
                         .Default(Op::Unknown);
    if (query != Op::Unknown) {
        const KernelBody::Node axis = call.arg_empty() ? KernelBody::Node() : m_body.nodes[argument(0)];
        return m_body.idsAsked.emplace_back(
            make(query, {}, axis.op == Op::Constant ? std::clamp<std::int64_t>(axis.value, 0, 2) : 0));
    }
    if (name == "get_global_offset")
        return constant(0);
    if (name == "get_sub_group_size" || name == "get_max_sub_group_size")
        return constant(m_body.subGroupSize);
    if (name == "get_num_sub_groups")
        return make(Op::Divide, {make(Op::LocalSize, {}), constant(m_body.subGroupSize)});
    if (name == "min")
        return make(Op::Least, {argument(0), argument(1)});
    if (name == "max")
        return greatest(argument(0), argument(1));
    if (name == "clamp")
        return make(Op::Least, {greatest(argument(0), argument(1)), argument(2)});
    if (name == "mul24" || name == "mad24")
        return make(Op::Add,
                    {make(Op::Multiply, {argument(0), argument(1)}), name == "mad24" ? argument(2) : constant(0)});
    return name == "abs" || name.starts_with("convert_") || name.starts_with("sub_group_broadcast") ? argument(0) : 0;
}

BodyValues::NodeId BodyValues::translateLoad(const llvm::LoadInst& load, unsigned lane)
{
    const auto* parameter = llvm::dyn_cast<llvm::Argument>(llvm::getUnderlyingObject(load.getPointerOperand(), 0));
    if (parameter == nullptr || load.getType()->isPointerTy())
        return 0;
    const std::int64_t within = lane * load.getType()->getScalarSizeInBits() / 8;
    const NodeId offset = make(Op::Add, {nodeOf(load.getPointerOperand()), constant(within)});
    return make(parameter->hasByValAttr() ? Op::Argument : Op::Loaded, {offset}, parameter->getArgNo());
}

BodyValues::NodeId BodyValues::translateMerge(const llvm::PHINode& merge, unsigned lane)
{
    const llvm::Loop* loop = m_loops.isLoopHeader(merge.getParent()) ? m_loops.getLoopFor(merge.getParent()) : nullptr;
    if (loop == nullptr) {
        std::vector<NodeId> choices;
        for (const llvm::BasicBlock* from : merge.blocks())
            if (const llvm::Value* value = merge.getIncomingValueForBlock(from); !llvm::isa<llvm::UndefValue>(value))
                choices.insert(choices.end(), {nodeOf(value, lane), guardOnEdge(from, merge.getParent())});
        return make(Op::Either, std::move(choices));
    }
    const auto node = NodeId(m_body.nodes.size());
    m_body.nodes.push_back({Op::Carried, m_loopNumbers.try_emplace(loop, m_loopNumbers.size()).first->second, {0, 0}});
    m_nodes[{&merge, lane}] = node;
    for (const llvm::BasicBlock* from : merge.blocks()) {
        const NodeId value = nodeOf(merge.getIncomingValueForBlock(from), lane);
        m_body.nodes[node].operands[loop->contains(from) ? 1 : 0] = value;
    }
    return node;
}

BodyValues::NodeId BodyValues::guardOf(const llvm::BasicBlock* block)
{
    std::vector<const llvm::BasicBlock*> unknown;
    for (const auto* node = m_dominators.getNode(block); node != nullptr && !m_guards.contains(node->getBlock());
         node = node->getIDom())
        unknown.push_back(node->getBlock());
    for (const llvm::BasicBlock* next : llvm::reverse(unknown)) {
        const auto* above = m_dominators.getNode(next)->getIDom();
        m_guards[next] = above != nullptr ? m_guards.lookup(above->getBlock()) : 0; // for values that lead back here
        if (const llvm::BasicBlock* only = next->getSinglePredecessor()) {
            const NodeId guard = guardOnEdge(only, next);
            m_guards[next] = guard;
        }
    }
    return m_guards.lookup(block);
}

BodyValues::NodeId BodyValues::guardOnEdge(const llvm::BasicBlock* from, const llvm::BasicBlock* to)
{
    const auto* branch = llvm::dyn_cast<llvm::BranchInst>(from->getTerminator());
    return branch != nullptr && branch->isConditional()
               ? guardWith(branch->getCondition(), branch->getSuccessor(0) == to, guardOf(from))
               : guardOf(from);
}

BodyValues::NodeId BodyValues::guardWith(const llvm::Value* condition, bool truth, NodeId outer, int depth)
{
    if (depth > deepestValue || condition->getType()->isVectorTy())
        return outer;
    const auto* operation = llvm::dyn_cast<llvm::Instruction>(condition);
    const auto within = [&](unsigned position, bool holds, NodeId guard) {
        return guardWith(operation->getOperand(position), holds, guard, depth + 1);
    };
    if (llvm::isa<llvm::ZExtInst, llvm::TruncInst>(condition))
        return within(0, truth, outer);
    if (operation != nullptr && operation->getOpcode() == llvm::Instruction::Xor &&
        condition->getType()->isIntegerTy(1))
        return within(0, !truth, outer);
    if (operation != nullptr && operation->getOpcode() == (truth ? llvm::Instruction::And : llvm::Instruction::Or))
        return within(1, truth, within(0, truth, outer));
    // Of && and ||: only one way gives this answer.
    if (const auto* merge = llvm::dyn_cast<llvm::PHINode>(condition)) {
        const auto mayGive = [truth](const llvm::Value* value) {
            return !llvm::isa<llvm::ConstantInt>(value) || llvm::cast<llvm::ConstantInt>(value)->isZero() != truth;
        };
        if (llvm::count_if(merge->incoming_values(), mayGive) != 1 || m_loops.isLoopHeader(merge->getParent()))
            return outer;
        const unsigned way = llvm::find_if(merge->incoming_values(), mayGive)->getOperandNo();
        return within(way, truth, guardOf(merge->getIncomingBlock(way)));
    }
    const auto* comparison = llvm::dyn_cast<llvm::ICmpInst>(condition);
    if (comparison == nullptr)
        return outer;
    const auto predicate = truth ? comparison->getPredicate() : comparison->getInversePredicate();
    const auto* zero = llvm::dyn_cast<llvm::ConstantInt>(comparison->getOperand(1));
    if (comparison->isEquality() && zero != nullptr && zero->isZero() &&
        llvm::isa<llvm::ZExtInst>(comparison->getOperand(0)))
        return within(0, predicate == llvm::ICmpInst::ICMP_NE, outer);
    const NodeId left = nodeOf(comparison->getOperand(0));
    const NodeId right = nodeOf(comparison->getOperand(1));
    const auto atMost = [&](NodeId lesser, NodeId greater, NodeId guard) {
        const NodeId margin = constant(llvm::ICmpInst::isStrictPredicate(predicate) ? 1 : 0);
        const NodeId room = make(Op::Subtract, {make(Op::Subtract, {greater, lesser}), margin});
        return lesser == 0 || greater == 0 || room == 0 ? guard : make(Op::Guard, {room, guard});
    };
    if (comparison->isEquality())
        return predicate == llvm::ICmpInst::ICMP_EQ ? atMost(left, right, atMost(right, left, outer)) : outer;
    return llvm::ICmpInst::isLT(predicate) || llvm::ICmpInst::isLE(predicate) ? atMost(left, right, outer)
                                                                              : atMost(right, left, outer);
}

} // namespace clyde::sim
