#include "simulator/compiler/body_reader.h"

#include "simulator/compiler/body_values.h"
#include "simulator/compiler/builtin_call.h"
#include "simulator/compiler/call_graph.h"
#include "simulator/compiler/signature.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <set>

namespace clyde::sim {
namespace {

constexpr unsigned mostInstructionsRead = 200'000;
constexpr std::size_t mostAccessesKept = 400;

/// Inlines what fits, and puts variables into registers.
void flatten(llvm::Function& kernel)
{
    std::vector<llvm::CallBase*> calls;
    for (llvm::Instruction& instruction : llvm::instructions(kernel))
        if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction))
            calls.push_back(call);
    unsigned size = kernel.getInstructionCount();
    for (std::size_t next = 0; next < calls.size(); ++next) {
        const llvm::Function* callee = calls[next]->getCalledFunction();
        if (callee == nullptr || callee->isDeclaration() ||
            (size += callee->getInstructionCount()) > mostInstructionsRead)
            continue;
        if (llvm::InlineFunctionInfo inlined; llvm::InlineFunction(*calls[next], inlined).isSuccess())
            calls.insert(calls.end(), inlined.InlinedCallSites.begin(), inlined.InlinedCallSites.end());
    }
    llvm::FunctionAnalysisManager analyses;
    analyses.registerPass([] { return llvm::PassInstrumentationAnalysis(); });
    analyses.registerPass([] { return llvm::DominatorTreeAnalysis(); });
    analyses.registerPass([] { return llvm::AssumptionAnalysis(); });
    analyses.registerPass([] { return llvm::TargetIRAnalysis(); });
    llvm::SROAPass(llvm::SROAOptions::PreserveCFG).run(kernel, analyses);
}

class BodyReader {
public:
    using Kind = KernelBody::Access::Kind;
    using NodeId = KernelBody::NodeId;
    using Op = KernelBody::Node::Op;

    BodyReader(llvm::Function& kernel, KernelBody& body) : m_kernel(kernel), m_body(body), m_values(kernel, body) {}

    void read()
    {
        for (const llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&m_kernel)) {
            m_guard = m_values.guardOf(block);
            for (const llvm::Instruction& instruction : *block)
                readInstruction(instruction);
        }
    }

private:
    std::uint64_t sizeOfType(llvm::Type* type) const
    {
        return m_kernel.getParent()->getDataLayout().getTypeStoreSize(type);
    }

    void readInstruction(const llvm::Instruction& instruction)
    {
        if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
            // A compound assignment computes its address once.
            const llvm::Value* place = load->getPointerOperand();
            const bool updates = llvm::any_of(place->users(), [place](const llvm::User* user) {
                return llvm::isa<llvm::StoreInst>(user) && user->getOperand(1) == place;
            });
            touch(place, updates ? Kind::Update : Kind::Read, sizeOfType(load->getType()));
        } else if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
            touch(store->getPointerOperand(), Kind::Write, sizeOfType(store->getValueOperand()->getType()));
        } else if (const auto* block = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction)) {
            if (const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(block))
                touchRun(copy->getRawSource(), Kind::Read, m_values.nodeOf(copy->getLength()), 1);
            touchRun(block->getRawDest(), Kind::Write, m_values.nodeOf(block->getLength()), 1);
        } else if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
            if (call->getCalledFunction() != nullptr && !call->getCalledFunction()->isIntrinsic())
                readCall(*call, plainNameOf(*call->getCalledFunction()));
        } else if (const auto* element = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction)) {
            readSubscripts(*element);
        } else if (const auto* comparison = llvm::dyn_cast<llvm::ICmpInst>(&instruction);
                   comparison && comparison->isRelational()) {
            for (unsigned lane = 0;
                 lane < laneCountOf(comparison->getType()) && m_body.comparisons.size() < mostAccessesKept; ++lane)
                m_body.comparisons.emplace_back(m_values.nodeOf(comparison->getOperand(0), lane),
                                                m_values.nodeOf(comparison->getOperand(1), lane));
        }
    }

    void readCall(const llvm::CallInst& call, std::string_view name)
    {
        m_body.prints |= name == "printf";
        m_body.hasBarrier |= name.ends_with("barrier") || name.starts_with("work_group_") ||
                             name.starts_with("async_") || name.find("sub_group") != name.npos;
        const auto argument = [&call](unsigned position) { return call.getArgOperand(position); };
        const bool loads = name.starts_with("vload");
        if (name.starts_with("get_")) {
            m_values.nodeOf(&call);
        } else if (loads || name.starts_with("vstore")) {
            llvm::Type* data = loads ? call.getType() : argument(0)->getType();
            const std::uint64_t laneSize = name.find("_half") != name.npos ? 2 : sizeOfType(data->getScalarType());
            const NodeId count =
                m_values.make(Op::Add, {m_values.nodeOf(argument(loads ? 0 : 1)), m_values.constant(1)});
            touchRun(argument(loads ? 1 : 2), loads ? Kind::Read : Kind::Write, count, laneSize * laneCountOf(data));
        } else if (name == "async_work_group_copy") {
            touch(argument(1), Kind::Read, 1, 0);
            touch(argument(0), Kind::Write, 1, 0);
        } else if (name.starts_with("atom") && !call.arg_empty() && argument(0)->getType()->isPointerTy()) {
            touch(argument(0), Kind::Update, call.getType()->isSized() ? sizeOfType(call.getType()) : 4);
        } else if (const auto* image = call.arg_empty() ? nullptr : llvm::dyn_cast<llvm::Argument>(argument(0));
                   image != nullptr && (skip(name, "read_image") || skip(name, "write_image"))) {
            m_body.imageTypes[image->getArgNo()] = name;
            // A sampler decides about reads outside an image, but the commonest use of a 1D one is as a buffer.
            const bool writes = call.getType()->isVoidTy();
            const llvm::Value* place = argument(writes ? 1 : call.arg_size() - 1);
            for (unsigned lane = 0; (writes || place->getType()->isIntegerTy()) && lane < laneCountOf(place->getType());
                 ++lane)
                add({image->getArgNo(), writes ? Kind::Write : Kind::Read, m_values.nodeOf(place, lane), 1, m_guard});
        } else if (!m_body.prints) {
            for (const llvm::Value* pointer : call.args())
                if (pointer->getType()->isPointerTy())
                    touch(pointer, name.find("read") != name.npos ? Kind::Read : Kind::Write, 1, 0);
        }
    }

    void readSubscripts(const llvm::GetElementPtrInst& element)
    {
        const auto* array = llvm::dyn_cast<llvm::GlobalVariable>(llvm::getUnderlyingObject(&element, 0));
        if (array == nullptr || spaceNumbered(array->getAddressSpace()) != AddressSpace::Local ||
            m_body.localSubscripts.size() >= mostAccessesKept)
            return;
        const llvm::Type* outer = nullptr;
        for (auto step = llvm::gep_type_begin(element); step != llvm::gep_type_end(element);
             outer = step.getIndexedType(), ++step)
            if (outer != nullptr && outer->isArrayTy())
                m_body.localSubscripts.push_back(
                    {m_values.nodeOf(step.getOperand()), outer->getArrayNumElements(), m_guard});
    }

    /// The last of `count` pieces from `pointer` on.
    void touchRun(const llvm::Value* pointer, Kind kind, NodeId count, std::uint64_t size)
    {
        const NodeId before = m_values.make(Op::Subtract, {count, m_values.constant(1)});
        touch(pointer, kind, size, m_values.make(Op::Multiply, {before, m_values.constant(std::int64_t(size))}));
    }

    /// With a `shift` of 0, the place is unknown.
    void touch(const llvm::Value* pointer, Kind kind, std::uint64_t size, std::optional<NodeId> shift = {})
    {
        llvm::SmallVector<const llvm::Value*> objects;
        llvm::getUnderlyingObjects(pointer, objects, nullptr, 0);
        for (const llvm::Value* object : objects)
            if (const auto* parameter = llvm::dyn_cast<llvm::Argument>(object);
                parameter && !parameter->hasByValAttr()) {
                const NodeId offset = m_values.nodeOf(pointer);
                add({parameter->getArgNo(), kind, shift ? m_values.make(Op::Add, {offset, *shift}) : offset, size,
                     m_guard});
            }
    }

    void add(const KernelBody::Access& access)
    {
        if (m_kept[access.parameter] < mostAccessesKept / m_kernel.arg_size() + 8 &&
            m_seen.emplace(access.parameter, access.kind, access.offset, access.guard).second) {
            ++m_kept[access.parameter];
            m_body.accesses.push_back(access);
        }
    }

    llvm::Function& m_kernel;
    KernelBody& m_body;
    BodyValues m_values;
    NodeId m_guard = 0;
    std::set<std::tuple<std::size_t, Kind, NodeId, NodeId>> m_seen;
    std::map<std::size_t, std::size_t> m_kept;
};

} // namespace

KernelBodies readBodies(const Program& program, const std::vector<std::string>& wanted)
{
    KernelBodies bodies;
    const std::unique_ptr<llvm::Module> copy = llvm::CloneModule(program.module());
    llvm::StripDebugInfo(*copy);
    for (llvm::Function& kernel : *copy) {
        if (!isKernel(kernel))
            continue;
        KernelBody& body = bodies.emplace_back(KernelBody{.kernel = kernel.getName().str()});
        if (std::ranges::count(wanted, body.kernel) == 0 || findReach(kernel).error)
            continue;
        body.isRead = true;
        body.subGroupSize = program.subGroupSizeOf(kernel);
        flatten(kernel);
        BodyReader(kernel, body).read();
    }
    return bodies;
}

} // namespace clyde::sim
