#pragma once

#include "device/kernel_body.h"
#include "simulator/compiler/ir.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

namespace clyde::sim {

/// Makes the nodes of a KernelBody from the values of a kernel that has no calls of its own functions, and no
/// variables in memory that could be in registers.
class BodyValues {
public:
    using NodeId = KernelBody::NodeId;
    using Op = KernelBody::Node::Op;

    BodyValues(llvm::Function& kernel, KernelBody& body);

    /// Of an integer, one component of a vector of them, or a pointer's offset in bytes from the start of its object.
    NodeId nodeOf(const llvm::Value* value, unsigned lane = 0);
    /// What holds whenever the block runs.
    NodeId guardOf(const llvm::BasicBlock* block);
    NodeId constant(std::int64_t value) { return make(Op::Constant, {}, value); }
    NodeId make(Op op, std::vector<NodeId> operands, std::int64_t value = 0);

private:
    NodeId translate(const llvm::Value& value, unsigned lane);
    NodeId translateArithmetic(const llvm::Operator& operation, unsigned lane);
    NodeId translateCall(const llvm::CallInst& call, unsigned lane);
    NodeId translateLoad(const llvm::LoadInst& load, unsigned lane);
    NodeId translateMerge(const llvm::PHINode& merge, unsigned lane);
    NodeId guardOnEdge(const llvm::BasicBlock* from, const llvm::BasicBlock* to);
    /// `outer`, and what follows from a condition's being `truth`.
    NodeId guardWith(const llvm::Value* condition, bool truth, NodeId outer, int depth = 0);

    KernelBody& m_body;
    const llvm::DataLayout& m_layout;
    llvm::DominatorTree m_dominators;
    llvm::LoopInfo m_loops{m_dominators};
    std::map<std::tuple<Op, std::int64_t, std::vector<NodeId>>, NodeId> m_made;
    llvm::DenseMap<std::pair<const llvm::Value*, unsigned>, NodeId> m_nodes;
    llvm::DenseMap<const llvm::BasicBlock*, NodeId> m_guards;
    llvm::DenseMap<const llvm::Loop*, std::int64_t> m_loopNumbers;
    int m_depth = 0;
};

} // namespace clyde::sim
