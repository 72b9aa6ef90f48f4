#include "simulator/compiler/memory_instructions.h"

#include "simulator/compiler/access_shapes.h"
#include "simulator/machine/requests.h"

namespace clyde::sim {
namespace {

constexpr std::size_t mostSubscripts = largestValue / sizeof(std::int64_t);

/// The site for an access of `type` that a load or store makes at `pointer`, with the check of its subscripts.
template <typename LoadOrStore>
Site& addTransfer(Emitter& emit, ValueMap& values, const LoadOrStore& transfer, llvm::Type* type, llvm::Value* pointer)
{
    const PointerPath path = followPointer(*transfer.getPointerOperand());
    if (path.start != nullptr)
        emit.place = placeOf(*path.start);
    Site& site = emit.addSite(type);
    site.alignment = std::uint32_t(transfer.getAlign().value());
    site.isVolatile = transfer.isVolatile();
    site.namesVariable = path.namesVariable;
    if constexpr (std::is_same_v<LoadOrStore, llvm::StoreInst>)
        site.storesSum = isSum(*transfer.getValueOperand());
    if (!emit.followsValues() || path.subscripts.empty() || path.subscripts.size() > mostSubscripts ||
        path.indexesWholeVariable)
        return site;

    llvm::SmallVector<llvm::Value*, 4> indices;
    llvm::Value* isAstray = emit.getFalse();
    for (const PointerPath::Subscript& subscript : path.subscripts) {
        site.subscripts.push_back(subscript.extent);
        indices.push_back(emit.CreateSExtOrTrunc(values[subscript.index], emit.getInt64Ty()));
        isAstray = emit.CreateOr(emit.CreateICmpUGE(indices.back(), emit.getInt64(subscript.extent)), isAstray);
    }
    emit.request({addressOfFunction(request::strayFromArray), site.number},
                 {pointer, emit.getInt64(std::is_same_v<LoadOrStore, llvm::StoreInst>)}, emit.fromLanes(indices),
                 nullptr, isAstray);
    return site;
}

std::uint32_t everyLaneOf(const llvm::Type* type)
{
    return std::uint32_t((std::uint64_t(1) << std::min(laneCountOf(type), 32U)) - 1);
}

} // namespace

llvm::Value* translateLoad(Emitter& emit, ValueMap& values, const llvm::LoadInst& load)
{
    llvm::Type* type = translatedType(load.getType());
    const std::uint32_t lanes = (type->isVectorTy() ? usedLanes(load) : 1) & everyLaneOf(type);
    if (lanes == 0)
        return llvm::Constant::getNullValue(type);
    llvm::Value* pointer = values[load.getPointerOperand()];
    Site& site = addTransfer(emit, values, load, type, pointer);
    site.lanes = lanes == everyLaneOf(type) ? Site::allLanes : lanes;
    return emit.load(site, type, pointer);
}

void translateStore(Emitter& emit, ValueMap& values, const llvm::StoreInst& store)
{
    llvm::Value* value = values[store.getValueOperand()];
    llvm::Value* pointer = values[store.getPointerOperand()];
    llvm::Type* component = value->getType()->getScalarType();
    const auto storePart = [&](llvm::Value* part, llvm::Value* firstLane, llvm::Value* condition) {
        llvm::Value* address = emit.CreateGEP(component, pointer, firstLane);
        Site& site = addTransfer(emit, values, store, part->getType(), address);
        site.alignment = std::min(site.alignment, site.laneSize);
        emit.store(site, part, address, condition);
    };

    if (const llvm::InsertElementInst* insertion = variableComponentOf(store)) {
        llvm::Value* lane = emit.CreateSExt(values[insertion->getOperand(2)], emit.getInt64Ty());
        return storePart(values[insertion->getOperand(1)], lane,
                         emit.CreateICmpULT(lane, emit.getInt64(laneCountOf(value))));
    }
    std::uint32_t lanes = (value->getType()->isVectorTy() ? writtenLanes(store) : 1) & everyLaneOf(value->getType());
    if (lanes == everyLaneOf(value->getType()))
        return emit.store(addTransfer(emit, values, store, value->getType(), pointer), value, pointer);
    // Each run of neighbouring components is an access of its own.
    while (lanes != 0) {
        const int first = std::countr_zero(lanes);
        const int count = std::countr_one(lanes >> first);
        lanes &= std::uint32_t(~std::uint64_t() << (first + count));
        storePart(emit.lanes(value, first, count), emit.getInt64(first), nullptr);
    }
}

void translateBlockWrite(Emitter& emit, ValueMap& values, const llvm::MemIntrinsic& write)
{
    const auto* length = llvm::dyn_cast<llvm::ConstantInt>(write.getLength());
    llvm::Value* to = values[write.getRawDest()];
    Site& site = emit.addSite();
    site.size = length != nullptr ? std::uint32_t(length->getZExtValue()) : 1;
    site.alignment = std::uint32_t(write.getDestAlign().valueOrOne().value());
    const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&write);
    if (copy == nullptr) {
        emit.request(
            {addressOfFunction(request::fill), site.number, ValueUse::Index, {{0, Emitter::useBy(site, false, true)}}},
            {to, values[write.getLength()]}, values[llvm::cast<llvm::MemSetInst>(write).getValue()]);
        return;
    }
    site.alignment = std::min(site.alignment, std::uint32_t(copy->getSourceAlign().valueOrOne().value()));
    for (const llvm::Value* pointer : {copy->getRawSource(), copy->getRawDest()})
        if (site.neededBytes.empty())
            site.neededBytes = neededBytesAt(*pointer, site.size, emit.layout());
    emit.copy(site, to, values[copy->getRawSource()], values[write.getLength()]);
}

} // namespace clyde::sim
