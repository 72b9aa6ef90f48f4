#include "simulator/compiler/builtin_call.h"
#include "simulator/compiler/conversions.h"
#include "simulator/compiler/synchronisation.h"
#include "simulator/compiler/work_item_functions.h"
#include "simulator/machine/group_observer.h"
#include "simulator/machine/requests.h"

// Vector loads and stores, async copies, address spaces and printf.

namespace clyde::sim {
namespace {

/// `name` is what follows "vload" or "vstore".
llvm::Value* lowerVectorTransfer(BuiltinCall& call, std::string_view name, bool isStore)
{
    Emitter& emit = call.emit;
    const bool isAligned = skip(name, "a");
    skip(name, "_half");
    const unsigned width = skipWidth(name);
    const std::size_t pointer = isStore ? 2 : 1;
    llvm::Type* component = call.componentTypeOf(pointer);
    llvm::Type* type = withLanes(component, width);
    const unsigned stride = isAligned ? std::bit_ceil(width) : width;
    const std::uint64_t alignment = emit.layout().getTypeStoreSize(component) * (isAligned ? stride : 1);
    llvm::Value* address =
        emit.CreateGEP(component, call[pointer], emit.CreateMul(call[pointer - 1], emit.getInt64(stride)));
    if (!isStore) {
        llvm::Value* value = emit.load(type, address, alignment);
        return type == call.type ? value : emit.CreateFPExt(value, call.type);
    }
    const Rounding rounding = skipRounding(name).value_or(Rounding::ToNearest);
    emit.store(type == call[0]->getType() ? call[0] : convertToFloating(emit, call[0], true, type, rounding), address,
               alignment);
    return nullptr;
}

/// Intel's block reads and writes give each lane every element that is a sub-group's size apart.
llvm::Value* lowerBlockTransfer(BuiltinCall& call, bool isWrite)
{
    Emitter& emit = call.emit;
    llvm::Type* type = isWrite ? call[1]->getType() : call.type;
    llvm::Type* component = type->getScalarType();
    llvm::SmallVector<llvm::Value*, 16> lanes;
    for (unsigned index = 0; index < laneCountOf(type); ++index) {
        llvm::Value* position =
            emit.CreateAdd(subGroupLocalId(emit), emit.CreateMul(maxSubGroupSize(emit), emit.getInt32(index)));
        llvm::Value* address = emit.CreateGEP(component, call[0], position);
        const std::uint64_t size = emit.layout().getTypeStoreSize(component);
        if (isWrite)
            emit.store(emit.lane(call[1], index), address, size);
        else
            lanes.push_back(emit.load(component, address, size));
    }
    return isWrite ? nullptr : emit.fromLanes(lanes);
}

llvm::Value* lowerAsyncCopy(BuiltinCall& call)
{
    Emitter& emit = call.emit;
    std::string_view words = call.parameters.front();
    words.remove_prefix(std::min(words.find('[') + 1, words.size()));
    Site& site = call.addSite(withLanes(call.componentTypeOf(0), std::bit_ceil(skipWidth(words))));
    site.alignment = site.laneSize;

    const bool isToLocal = spaceNumbered(call[0]->getType()->getPointerAddressSpace()) == AddressSpace::Local;
    llvm::Value* one = emit.getInt64(1);
    llvm::Value* stride = call.arguments.size() > 4 ? call[3] : one;
    llvm::Value* event = emit.CreatePtrToInt(call.arguments.back(), emit.getInt64Ty());
    emit.kernel().synchronises = true;
    return emit.request({.function = addressOfFunction(request::startCopy),
                         .site = site.number,
                         .effects = {{0, Emitter::useBy(site, false, true)}, {1, Emitter::useBy(site, true, false)}}},
                        {call[0], call[1]},
                        emit.fromLanes({call[2], isToLocal ? one : stride, isToLocal ? stride : one, event}),
                        call.type);
}

llvm::Value* isInSpace(BuiltinCall& call, AddressSpace space)
{
    Emitter& emit = call.emit;
    llvm::Value* found =
        emit.request({addressOfFunction(request::spaceOf), call.addSite().number}, call[0], nullptr, emit.getInt8Ty());
    return emit.CreateICmpEQ(found, emit.getInt8(std::uint8_t(space)));
}

llvm::Value* lowerPrintf(BuiltinCall& call)
{
    Emitter& emit = call.emit;
    for (llvm::Value* argument : llvm::drop_begin(call.arguments)) {
        if (argument->getType()->getScalarSizeInBits() > 64 || argument->getType()->isAggregateType())
            return emit.refuse("its printf does not take an argument of this type", call.type);
        emit.request({addressOfFunction(request::addPrinted), call.addSite(argument->getType()).number}, {}, argument);
    }
    emit.kernel().prints = true;
    return emit.request({addressOfFunction(request::print), call.addSite().number}, call[0], nullptr, call.type);
}

} // namespace

Lowered lowerMemoryFunction(BuiltinCall& call)
{
    Emitter& emit = call.emit;
    std::string_view name = call.name;
    if (const bool isStore = skip(name, "vstore"); isStore || skip(name, "vload"))
        return lowerVectorTransfer(call, name, isStore);
    if (skip(name, "intel_sub_group_block_") && !call.parameters.at(0).starts_with("ocl_image"))
        return lowerBlockTransfer(call, name.starts_with("write"));
    if (name == "async_work_group_copy" || name == "async_work_group_strided_copy")
        return lowerAsyncCopy(call);
    if (name == "wait_group_events") {
        emit.request({addressOfFunction(request::awaitCopy), call.addSite().number}, {call[1], call[0]});
        emitBarrier(emit, call.addSite(), Meeting::WorkGroup, emit.getInt32(localFence));
        return nullptr;
    }
    if (name == "prefetch")
        return nullptr;
    if (name == "get_fence")
        return emit.CreateSelect(isInSpace(call, AddressSpace::Local), emit.getInt32(1), emit.getInt32(2));
    if (name == "printf")
        return lowerPrintf(call);
    if (name != "__to_global" && name != "__to_local" && name != "__to_private")
        return std::nullopt;
    const AddressSpace space = spaceNumbered(call.type->getPointerAddressSpace()).value_or(AddressSpace::Private);
    return emit.CreateSelect(isInSpace(call, space), emit.CreateAddrSpaceCast(call[0], call.type),
                             llvm::Constant::getNullValue(call.type));
}

} // namespace clyde::sim
