#include "simulator/compiler/emitter.h"

#include "base/checked.h"
#include "base/units.h"
#include "simulator/machine/requests.h"
#include "trace/addresses.h"

namespace clyde::sim {
namespace {

constexpr std::uint64_t largestFrame = 16 << 20;

/// Each marker's function has a number after its name.
constexpr std::array<std::string_view, 5> markerNames{"", "request.", "unwritten.", "read.", "undefine."};

} // namespace

Marker markerOf(const llvm::Value& value)
{
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&value);
    const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
    for (std::size_t index = 1; callee != nullptr && callee->isVarArg() && index < markerNames.size(); ++index)
        if (callee->getName().starts_with(markerNames[index]))
            return Marker(index);
    return Marker::None;
}

std::vector<RequestCall> requestsIn(llvm::Function& function)
{
    std::vector<RequestCall> calls;
    for (llvm::Instruction& instruction : llvm::instructions(function))
        if (markerOf(instruction) == Marker::Request)
            calls.push_back({llvm::cast<llvm::CallInst>(instruction)});
    return calls;
}

Emitter::Emitter(llvm::Module& module, CompiledKernel& kernel, const KernelVariant& variant)
    : IRBuilder(module.getContext()), sites(1), m_module(module), m_kernel(kernel), m_variant(variant)
{
}

llvm::Value* Emitter::refuse(std::string message, llvm::Type* type)
{
    if (!error)
        error = {std::move(message), place};
    return type == nullptr || type->isVoidTy() ? nullptr : llvm::Constant::getNullValue(type);
}

Site& Emitter::addSite(llvm::Type* type)
{
    Site& site = sites.emplace_back(Site{.number = std::uint32_t(sites.size()), .place = place});
    m_kernel.instructionOfSite.push_back(instruction);
    if (type == nullptr)
        return site;
    site.size = std::uint32_t(layout().getTypeStoreSize(type));
    site.laneCount = laneCountOf(type);
    site.laneSize = site.size / site.laneCount;
    site.scalar = scalarOf(type, false);
    return site;
}

llvm::Constant* Emitter::pointerTo(std::uint32_t allocation, llvm::Type* type)
{
    return llvm::ConstantExpr::getIntToPtr(getInt64(addressOf(allocation)), type);
}

llvm::Constant* Emitter::addVariable(Allocation allocation, llvm::Align alignment)
{
    allocation.frameOffset = roundUp(m_kernel.frameSize, std::min<std::uint64_t>(alignment.value(), 16));
    m_kernel.frameSize = allocation.frameOffset + std::min(allocation.size, largestFrame + 1);
    if (m_kernel.frameSize > largestFrame)
        refuse(fmt::format("its private variables take over {} for each work-item", formatBytes(largestFrame)),
               nullptr);
    if (m_kernel.allocations.size() >= mostAllocations)
        refuse(fmt::format("it has over {} in memory", formatCount(mostAllocations, "variable")), nullptr);
    m_kernel.allocations.push_back(std::move(allocation));
    return pointerTo(std::uint32_t(m_kernel.allocations.size() - 1), getPtrTy());
}

llvm::CallInst* Emitter::mark(Marker marker, llvm::Type* type, llvm::ArrayRef<llvm::Value*> arguments)
{
    llvm::Function*& function = m_markers[{unsigned(marker), type}];
    if (function == nullptr)
        function =
            llvm::Function::Create(llvm::FunctionType::get(type, true), llvm::Function::ExternalLinkage,
                                   fmt::format("{}{}", markerNames[std::size_t(marker)], m_markers.size()), m_module);
    return CreateCall(function, arguments);
}

llvm::Value* Emitter::request(Request request, llvm::ArrayRef<llvm::Value*> operands, llvm::Value* payload,
                              llvm::Type* result, llvm::Value* condition)
{
    for (llvm::Type* type : {payload != nullptr ? payload->getType() : nullptr, result})
        if (type != nullptr && (layout().getTypeStoreSize(type) > largestValue || type->isAggregateType() ||
                                type->getScalarType()->isIntegerTy(1)))
            return refuse("it has no values of this size in memory", result);
    if (condition == getFalse())
        return nullptr;
    llvm::SmallVector<llvm::Value*, 6> arguments{getInt32(std::uint32_t(requests.size())),
                                                 condition != nullptr ? condition : getTrue(),
                                                 payload != nullptr ? payload : getFalse()};
    arguments.append(operands.begin(), operands.end());
    requests.push_back(std::move(request));
    return mark(Marker::Request, result != nullptr ? result : getVoidTy(), arguments);
}

MemoryUse Emitter::useBy(const Site& site, bool reads, bool writes)
{
    const std::uint32_t piece = site.lanes == Site::allLanes ? site.size : site.laneSize;
    return {reads, writes && !site.isAtomic, writes && site.isAtomic,
            1U << std::countr_zero(piece | site.alignment | 4)};
}

llvm::Value* Emitter::load(const Site& site, llvm::Type* type, llvm::Value* pointer)
{
    const std::optional<AddressSpace> space = spaceNumbered(pointer->getType()->getPointerAddressSpace());
    const bool isWord = site.size == 4 && site.laneCount == 1 && site.alignment <= 4 && !site.isVolatile;
    return request({.function = addressOfFunction(isWord ? request::loadWord : request::load),
                    .site = site.number,
                    .effects = {{0, useBy(site, true, false)}},
                    .mayGiveUndefined = m_variant.mayReadUnwrittenBuffers ||
                                        (space != AddressSpace::Global && space != AddressSpace::Constant)},
                   pointer, nullptr, type);
}

void Emitter::store(const Site& site, llvm::Value* value, llvm::Value* pointer, llvm::Value* condition)
{
    const bool isWord = site.size == 4 && site.laneCount == 1;
    request({.function = addressOfFunction(isWord ? request::storeWord : request::store),
             .site = site.number,
             .effects = {{0, useBy(site, false, true)}}},
            pointer, value, nullptr, condition);
}

llvm::Value* Emitter::load(llvm::Type* type, llvm::Value* pointer, std::uint64_t alignment)
{
    Site& site = addSite(type);
    site.alignment = std::uint32_t(alignment);
    return load(site, type, pointer);
}

void Emitter::store(llvm::Value* value, llvm::Value* pointer, std::uint64_t alignment, llvm::Value* condition)
{
    Site& site = addSite(value->getType());
    site.alignment = std::uint32_t(alignment);
    store(site, value, pointer, condition);
}

void Emitter::copy(const Site& site, llvm::Value* to, llvm::Value* from, llvm::Value* size)
{
    request({.function = addressOfFunction(request::copy),
             .site = site.number,
             .effects = {{0, useBy(site, false, true)}, {1, useBy(site, true, false)}}},
            {to, from, size});
}

void Emitter::forbid(llvm::Value* condition, Rule rule)
{
    if (!followsValues() || condition == getFalse())
        return;
    Site& site = addSite();
    site.rule = std::move(rule);
    request({addressOfFunction(request::breakRule), site.number}, {}, nullptr, nullptr, condition);
}

Origin Emitter::addOrigin(Rule rule)
{
    // In a kernel with more than there is room for, the last ones are not followed.
    if (m_kernel.siteOfOrigin.size() == firstEventOrigin - firstRuleOrigin)
        return definedOrigin;
    Site& site = addSite();
    site.rule = std::move(rule);
    m_kernel.siteOfOrigin.push_back(site.number);
    return Origin(firstRuleOrigin + m_kernel.siteOfOrigin.size() - 1);
}

llvm::Value* Emitter::undefineWhere(llvm::Value* condition, llvm::Value* value, Rule rule)
{
    const auto* constant = llvm::dyn_cast<llvm::Constant>(condition);
    if (!followsValues() || (constant != nullptr && constant->isNullValue()))
        return value;
    llvm::Type* type = originsTypeOf(value->getType());
    llvm::Value* origins = CreateSelect(condition, llvm::ConstantInt::get(type, addOrigin(std::move(rule))),
                                        llvm::ConstantInt::get(type, definedOrigin));
    return mark(Marker::Undefine, value->getType(), {value, origins});
}

llvm::Value* Emitter::field(llvm::Value* base, std::size_t offset, llvm::Type* type, llvm::Value* index)
{
    llvm::Value* address = CreateConstGEP1_64(getInt8Ty(), base, offset);
    llvm::LoadInst* value = CreateLoad(type, index != nullptr ? CreateGEP(type, address, index) : address);
    value->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(getContext(), {}));
    return value;
}

llvm::CallInst* Emitter::callHost(std::uintptr_t function, llvm::Type* result, llvm::ArrayRef<llvm::Value*> arguments)
{
    llvm::SmallVector<llvm::Type*> types;
    for (const llvm::Value* argument : arguments)
        types.push_back(argument->getType());
    return CreateCall(llvm::FunctionType::get(result, types, false), CreateIntToPtr(getInt64(function), getPtrTy()),
                      arguments);
}

llvm::Value* Emitter::callPure(std::uintptr_t function, llvm::Type* result, llvm::ArrayRef<llvm::Value*> arguments)
{
    llvm::CallInst* call = callHost(function, result, arguments);
    call->setDoesNotAccessMemory();
    call->setDoesNotThrow();
    call->addFnAttr(llvm::Attribute::WillReturn);
    return call;
}

llvm::Value* Emitter::lane(llvm::Value* value, unsigned index)
{
    return value->getType()->isVectorTy() ? CreateExtractElement(value, index) : value;
}

llvm::Value* Emitter::fromLanes(llvm::ArrayRef<llvm::Value*> lanes)
{
    if (lanes.size() == 1)
        return lanes.front();
    llvm::Value* vector = llvm::Constant::getNullValue(withLanes(lanes.front()->getType(), unsigned(lanes.size())));
    for (std::size_t index = 0; index < lanes.size(); ++index)
        vector = CreateInsertElement(vector, lanes[index], index);
    return vector;
}

llvm::Value* Emitter::lanes(llvm::Value* value, unsigned first, unsigned count)
{
    const unsigned present = laneCountOf(value);
    if (first == 0 && count == present)
        return value;
    llvm::SmallVector<llvm::Value*, 16> chosen;
    for (unsigned index = first; index < first + count; ++index)
        chosen.push_back(index < present ? lane(value, index)
                                         : llvm::Constant::getNullValue(value->getType()->getScalarType()));
    return fromLanes(chosen);
}

llvm::Value* Emitter::splat(llvm::Value* value, unsigned count)
{
    return count > 1 && !value->getType()->isVectorTy() ? CreateVectorSplat(count, value) : value;
}

llvm::Value* Emitter::anyOf(llvm::Value* conditions)
{
    return conditions->getType()->isVectorTy() ? CreateOrReduce(conditions) : conditions;
}

} // namespace clyde::sim
