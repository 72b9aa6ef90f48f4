#include "simulator/compiler/synchronisation.h"

#include "simulator/compiler/builtin_call.h"
#include "simulator/machine/requests.h"

// Barriers, fences and atomics. An order or a scope that is not a constant counts as the strongest.

namespace clyde::sim {
namespace {

struct Ordering {
    bool acquires = false;
    bool releases = false;
    MemoryScope scope = MemoryScope::Device;
};

/// By the numbers of clang's header.
MemoryScope scopeAt(const BuiltinCall& call, std::size_t position)
{
    constexpr std::uint64_t device = 2;
    constexpr std::uint64_t allDevices = 3;
    const std::uint64_t scope = call.constantAt(position).value_or(device);
    return scope == device || scope == allDevices ? MemoryScope::Device : MemoryScope::WorkGroup;
}

Ordering orderingAt(const BuiltinCall& call, std::size_t order, std::size_t scope)
{
    const std::uint64_t value = call.constantAt(order).value_or(__ATOMIC_SEQ_CST);
    return {value != __ATOMIC_RELAXED && value != __ATOMIC_RELEASE, value >= __ATOMIC_RELEASE, scopeAt(call, scope)};
}

void emitFence(Emitter& emit, const Ordering& ordering)
{
    Site& site = emit.addSite();
    std::tie(site.acquires, site.releases, site.scope) = std::tie(ordering.acquires, ordering.releases, ordering.scope);
    if (emit.followsValues())
        emit.request({addressOfFunction(request::fence), site.number}, {});
}

struct AtomicAccess {
    Operation operation = Operation::Load;
    llvm::Type* type = nullptr;
    llvm::Value* pointer = nullptr;
    llvm::Value* operand = nullptr;
    llvm::Value* expected = nullptr;
    bool isSigned = false;
    Ordering ordering;
};

/// Gives the old value.
llvm::Value* emitAtomic(Emitter& emit, const AtomicAccess& access)
{
    Site& site = emit.addSite(access.type);
    if (site.laneCount != 1 || site.size > 8 || !std::has_single_bit(site.size))
        return emit.refuse("it has no atomics of this size", access.type);
    site.isAtomic = true;
    site.alignment = site.size;
    site.operation = access.operation;
    site.scalar = scalarOf(access.type, access.isSigned);
    // Moving a value must not change the bits of a NaN.
    if (access.operation <= Operation::CompareExchange)
        site.scalar = scalarOf(emit.getIntNTy(8 * site.size), false);
    site.acquires = access.ordering.acquires && access.operation != Operation::Store;
    site.releases = access.ordering.releases && access.operation != Operation::Load;
    site.scope = access.ordering.scope;
    llvm::Value* expected = access.expected != nullptr
                                ? emit.CreateBitOrPointerCast(access.expected, emit.getIntNTy(8 * site.size))
                                : emit.getInt64(0);
    const bool mayOnlyRead = access.operation == Operation::Load || access.operation == Operation::CompareExchange;
    MemoryUse use = Emitter::useBy(site, mayOnlyRead, access.operation != Operation::Load);
    return emit.request({addressOfFunction(request::atomic), site.number, ValueUse::Argument, {{0, use}}, true},
                        {access.pointer, expected}, access.operand, access.type);
}

std::optional<Operation> operationNamed(std::string_view name)
{
    static const std::map<std::string_view, Operation> operations{
        {"add", Operation::Add},           {"inc", Operation::Add},
        {"sub", Operation::Subtract},      {"dec", Operation::Subtract},
        {"min", Operation::Min},           {"max", Operation::Max},
        {"and", Operation::And},           {"or", Operation::Or},
        {"xor", Operation::Xor},           {"xchg", Operation::Exchange},
        {"exchange", Operation::Exchange}, {"cmpxchg", Operation::CompareExchange},
        {"load", Operation::Load},         {"store", Operation::Store},
        {"flag_clear", Operation::Store},  {"flag_test_and_set", Operation::Exchange}};
    const auto found = operations.find(name);
    return found == operations.end() ? std::nullopt : std::optional(found->second);
}

llvm::Value* lowerCompareExchange(BuiltinCall& call)
{
    Emitter& emit = call.emit;
    llvm::Type* type = call[2]->getType();
    llvm::Type* bits = emit.getIntNTy(unsigned(emit.layout().getTypeSizeInBits(type)));
    const std::uint64_t size = emit.layout().getTypeStoreSize(type);
    llvm::Value* expected = emit.load(type, call[1], size);
    llvm::Value* old =
        emitAtomic(emit, {Operation::CompareExchange, type, call[0], call[2], expected, false, orderingAt(call, 3, 5)});
    llvm::Value* failed =
        emit.CreateICmpNE(emit.CreateBitOrPointerCast(old, bits), emit.CreateBitOrPointerCast(expected, bits));
    emit.store(old, call[1], size, failed);
    return emit.CreateNot(failed);
}

Lowered lowerAtomicFunction(BuiltinCall& call, std::string_view name)
{
    Emitter& emit = call.emit;
    if (name.starts_with("compare_exchange_"))
        return lowerCompareExchange(call);
    if (name == "init") {
        emit.store(call[1], call[0], emit.layout().getTypeStoreSize(call[1]->getType()));
        return nullptr;
    }
    if (name.ends_with("_explicit"))
        name.remove_suffix(std::string_view("_explicit").size());
    skip(name, "fetch_");
    const std::optional<Operation> operation = operationNamed(name);
    if (!operation)
        return std::nullopt;

    AtomicAccess access{*operation, call.componentTypeOf(0), call[0], nullptr, nullptr, call.isSigned()};
    std::size_t next = 1;
    if (*operation == Operation::CompareExchange)
        access.expected = call[next++];
    if (name == "inc" || name == "dec" || name.starts_with("flag_"))
        access.operand = llvm::ConstantInt::get(access.type, name == "flag_clear" ? 0 : 1);
    else if (*operation != Operation::Load)
        access.operand = call[next++];
    if (call.parameters.front().find("_Atomic") != std::string::npos)
        access.ordering = orderingAt(call, next, next + 1);
    llvm::Value* old = emitAtomic(emit, access);
    return call.type->isIntegerTy(1) ? emit.CreateIsNotNull(old) : old;
}

} // namespace

void emitBarrier(Emitter& emit, Site& site, Meeting meeting, llvm::Value* fences)
{
    site.meeting = meeting;
    emit.request({addressOfFunction(request::barrier), site.number, ValueUse::Argument}, fences);
}

Lowered lowerSynchronisation(BuiltinCall& call)
{
    Emitter& emit = call.emit;
    std::string_view name = call.name;
    if (name == "barrier" || name == "work_group_barrier" || name == "sub_group_barrier") {
        const bool reachesDevice = call.arguments.size() > 1 && scopeAt(call, 1) == MemoryScope::Device;
        if (reachesDevice)
            emitFence(emit, {.acquires = true});
        emitBarrier(emit, call.addSite(), name.starts_with("sub") ? Meeting::SubGroup : Meeting::WorkGroup, call[0]);
        if (reachesDevice)
            emitFence(emit, {.releases = true});
    } else if (name == "mem_fence" || name == "read_mem_fence" || name == "write_mem_fence") {
        emitFence(emit, {!name.starts_with("write"), !name.starts_with("read"), MemoryScope::WorkGroup});
    } else if (name == "atomic_work_item_fence") {
        emitFence(emit, orderingAt(call, 1, 2));
    } else {
        return skip(name, "atomic_") || skip(name, "atom_") ? lowerAtomicFunction(call, name) : std::nullopt;
    }
    return nullptr;
}

llvm::Value* lowerAtomicInstruction(Emitter& emit, const llvm::Instruction& instruction,
                                    llvm::ArrayRef<llvm::Value*> operands)
{
    const auto orderingOf = [](llvm::AtomicOrdering order) {
        return Ordering{llvm::isAcquireOrStronger(order), llvm::isReleaseOrStronger(order)};
    };
    llvm::Type* type = operands.empty() ? nullptr : operands.back()->getType();
    if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction))
        return emitAtomic(
            emit, {.type = load->getType(), .pointer = operands[0], .ordering = orderingOf(load->getOrdering())});
    if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
        return emitAtomic(emit, {Operation::Store, operands[0]->getType(), operands[1], operands[0], nullptr, false,
                                 orderingOf(store->getOrdering())});
    if (const auto* swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction)) {
        llvm::Value* old = emitAtomic(emit, {Operation::CompareExchange, type, operands[0], operands[2], operands[1],
                                             false, orderingOf(swap->getSuccessOrdering())});
        return emit.CreateInsertValue(emit.CreateInsertValue(llvm::Constant::getNullValue(swap->getType()), old, 0),
                                      emit.CreateICmpEQ(old, operands[1]), 1);
    }
    if (const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction)) {
        std::string_view name = llvm::AtomicRMWInst::getOperationName(update->getOperation());
        const bool isSigned = !skip(name, "u") && !skip(name, "f");
        const std::optional<Operation> operation = operationNamed(name);
        return !operation ? emit.refuse(fmt::format("it does not have the atomic operation '{}'", name), type)
                          : emitAtomic(emit, {*operation, type, operands[0], operands[1], nullptr, isSigned,
                                              orderingOf(update->getOrdering())});
    }
    emitFence(emit, orderingOf(llvm::cast<llvm::FenceInst>(instruction).getOrdering()));
    return nullptr;
}

} // namespace clyde::sim
