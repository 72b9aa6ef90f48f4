#pragma once

#include "simulator/compiler/compiled_kernel.h"
#include "simulator/machine/undefined_values.h"

#include <deque>

namespace clyde::sim {

/// What a request does to the memory that one of its operands points to.
struct Effect {
    unsigned operand = 0;
    MemoryUse use;
};

/// A call of the machine, before it is spelled out.
struct Request {
    /// One of requests.h. Null where the operands only have to be defined.
    std::uintptr_t function = 0;
    std::uint32_t site = 0;
    ValueUse use = ValueUse::Index; ///< of its operands
    std::vector<Effect> effects;
    bool mayGiveUndefined = false;
};

template <typename Function>
std::uintptr_t addressOfFunction(Function* function)
{
    return reinterpret_cast<std::uintptr_t>(function);
}

/// Until the last pass, requests and undefined values are calls of functions that do not exist.
enum class Marker {
    None,
    Request,   ///< (index into Emitter::requests, condition, payload or false, operands...)
    Unwritten, ///< () gives the value of a variable that has none
    Read,      ///< (value, origins) gives the value. Its unwritten components take these origins.
    Undefine,  ///< (value, origins) gives the value. Its defined components take these origins.
};

Marker markerOf(const llvm::Value& value);

/// The operands of a Marker::Request.
struct RequestCall {
    llvm::CallInst& call;

    std::size_t index() const { return llvm::cast<llvm::ConstantInt>(call.getArgOperand(0))->getZExtValue(); }
    llvm::Value* condition() const { return call.getArgOperand(1); }
    /// Null if there is none.
    llvm::Value* payload() const
    {
        return call.getArgOperand(2)->getType()->isIntegerTy(1) ? nullptr : call.getArgOperand(2);
    }
    auto operands() const { return llvm::drop_begin(call.args(), 3); }
    llvm::Value* operand(unsigned position) const { return call.getArgOperand(3 + position); }
};

std::vector<RequestCall> requestsIn(llvm::Function& function);

/// Writes the code of one kernel, and keeps the tables that go with it.
class Emitter : public llvm::IRBuilder<> {
public:
    Emitter(llvm::Module& module, CompiledKernel& kernel, const KernelVariant& variant);

    llvm::Module& module() const { return m_module; }
    const llvm::DataLayout& layout() const { return m_module.getDataLayout(); }
    CompiledKernel& kernel() const { return m_kernel; }
    bool watchesNumbers() const { return m_variant.watchesNumbers; }
    bool followsValues() const { return m_kernel.instrumentation == Instrumentation::Values; }

    /// New sites, and errors, are at this place.
    CodePlace place;
    const llvm::Instruction* instruction = nullptr;
    /// The WorkItem and its GroupShape, in the function that is being written.
    llvm::Value* item = nullptr;
    llvm::Value* group = nullptr;

    std::deque<Site> sites;
    std::vector<Request> requests;
    std::optional<CodeError> error; ///< the first

    /// Notes an error, and returns a value that lets the work go on. It is null for void.
    llvm::Value* refuse(std::string message, llvm::Type* type);

    /// `type` is that of the value that it moves, if it moves one.
    Site& addSite(llvm::Type* type = nullptr);
    Site& siteOf(const RequestCall& call) { return sites[requests[call.index()].site]; }
    /// The address of a new private variable.
    llvm::Constant* addVariable(Allocation allocation, llvm::Align alignment);
    llvm::Constant* pointerTo(std::uint32_t allocation, llvm::Type* type);

    /// Without a `result`, it can depend on a `condition`.
    llvm::Value* request(Request request, llvm::ArrayRef<llvm::Value*> operands, llvm::Value* payload = nullptr,
                         llvm::Type* result = nullptr, llvm::Value* condition = nullptr);
    llvm::Value* load(const Site& site, llvm::Type* type, llvm::Value* pointer);
    void store(const Site& site, llvm::Value* value, llvm::Value* pointer, llvm::Value* condition = nullptr);
    /// The same with a new site.
    llvm::Value* load(llvm::Type* type, llvm::Value* pointer, std::uint64_t alignment);
    void store(llvm::Value* value, llvm::Value* pointer, std::uint64_t alignment, llvm::Value* condition = nullptr);
    void copy(const Site& site, llvm::Value* to, llvm::Value* from, llvm::Value* size);
    /// The effect of a site's access.
    static MemoryUse useBy(const Site& site, bool reads, bool writes);

    /// A work-item breaks the rule if `condition` holds.
    void forbid(llvm::Value* condition, Rule rule);
    /// `value`, with the components for which `condition` holds undefined. That breaks the rule once it matters.
    llvm::Value* undefineWhere(llvm::Value* condition, llvm::Value* value, Rule rule);
    /// For a new site with this rule.
    Origin addOrigin(Rule rule);
    llvm::CallInst* mark(Marker marker, llvm::Type* type, llvm::ArrayRef<llvm::Value*> arguments);

    /// One for each component.
    llvm::Type* originsTypeOf(llvm::Type* type) { return withLanes(getInt16Ty(), laneCountOf(type)); }
    /// A field of the WorkItem or the GroupShape, or an element of one.
    llvm::Value* field(llvm::Value* base, std::size_t offset, llvm::Type* type, llvm::Value* index = nullptr);
    /// Calls a function of this process.
    llvm::CallInst* callHost(std::uintptr_t function, llvm::Type* result, llvm::ArrayRef<llvm::Value*> arguments);
    /// The same for one that only computes.
    llvm::Value* callPure(std::uintptr_t function, llvm::Type* result, llvm::ArrayRef<llvm::Value*> arguments);

    llvm::Value* lane(llvm::Value* value, unsigned index);
    llvm::Value* fromLanes(llvm::ArrayRef<llvm::Value*> lanes);
    /// Components [first, first + count). Those past the end are zero.
    llvm::Value* lanes(llvm::Value* value, unsigned first, unsigned count);
    /// A vector is left as it is.
    llvm::Value* splat(llvm::Value* value, unsigned count);
    /// Whether any component is true.
    llvm::Value* anyOf(llvm::Value* conditions);

private:
    llvm::Module& m_module;
    CompiledKernel& m_kernel;
    KernelVariant m_variant;
    llvm::DenseMap<std::pair<unsigned, llvm::Type*>, llvm::Function*> m_markers;
};

} // namespace clyde::sim
