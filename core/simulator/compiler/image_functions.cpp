#include "simulator/compiler/builtin_call.h"
#include "simulator/compiler/work_item_functions.h"
#include "simulator/machine/requests.h"

namespace clyde::sim {
namespace {

constexpr MemoryUse readsImage{.mayRead = true};
constexpr MemoryUse writesImage{.mayWrite = true};

/// `suffix` is what follows "read_image" or "write_image".
Site& addImageSite(BuiltinCall& call, std::string_view suffix)
{
    Site& site = call.addSite();
    site.scalar = suffix == "i" ? Scalar::Int : suffix == "ui" ? Scalar::UInt : Scalar::Float;
    return site;
}

Lowered lowerRead(BuiltinCall& call, std::string_view suffix)
{
    Emitter& emit = call.emit;
    const bool hasSampler = call.parameters.at(1) == "ocl_sampler";
    if (call.arguments.size() != (hasSampler ? 3 : 2)) // a level of detail, or a sample
        return std::nullopt;
    Site& site = addImageSite(call, suffix);
    site.hasFloatCoordinates = call.arguments.back()->getType()->isFPOrFPVectorTy();
    const bool isFloating = call.type->isFPOrFPVectorTy();
    llvm::Value* colour = emit.request(
        {addressOfFunction(request::readImage), site.number, ValueUse::Argument, {{0, readsImage}}, true},
        {call[0], hasSampler ? call[1] : emit.getInt64(request::noSampler)}, emit.lanes(call.arguments.back(), 0, 4),
        withLanes(isFloating ? emit.getFloatTy() : emit.getInt32Ty(), 4));
    colour = emit.lanes(colour, 0, laneCountOf(call.type));
    return isFloating ? emit.CreateFPCast(colour, call.type) : colour;
}

Lowered lowerWrite(BuiltinCall& call, std::string_view suffix)
{
    Emitter& emit = call.emit;
    if (call.arguments.size() != 3)
        return std::nullopt;
    llvm::Value* colour = emit.lanes(call[2], 0, 4);
    if (colour->getType()->isFPOrFPVectorTy())
        colour = emit.CreateFPCast(colour, withLanes(emit.getFloatTy(), 4));
    llvm::Value* coordinates = emit.lanes(call[1], 0, 4);
    llvm::Value* payload = emit.CreateShuffleVector(emit.CreateBitCast(colour, coordinates->getType()), coordinates,
                                                    {0, 1, 2, 3, 4, 5, 6, 7});
    emit.request({addressOfFunction(request::writeImage),
                  addImageSite(call, suffix).number,
                  ValueUse::Argument,
                  {{0, writesImage}}},
                 call[0], payload);
    return nullptr;
}

/// Lanes lie side by side in a row, and the components of each lie in the rows below.
Lowered lowerBlockOfImage(BuiltinCall& call, bool isWrite)
{
    Emitter& emit = call.emit;
    llvm::Type* type = isWrite ? call[2]->getType() : call.type;
    llvm::Type* component = type->getScalarType();
    if (!component->isIntegerTy(16) && !component->isIntegerTy(32))
        return std::nullopt;
    llvm::Value* size = emit.getInt32(component->getIntegerBitWidth() / 8);
    const auto coordinate = [&](unsigned axis, llvm::Value* more) {
        return emit.CreateSExt(emit.CreateAdd(emit.lane(call[1], axis), more), emit.getInt64Ty());
    };
    llvm::SmallVector<llvm::Value*, 8> lanes;
    for (unsigned row = 0; row < laneCountOf(type); ++row) {
        const std::array operands{call[0], coordinate(0, emit.CreateMul(subGroupLocalId(emit), size)),
                                  coordinate(1, emit.getInt32(row))};
        Request request{addressOfFunction(request::readImageBytes),
                        call.addSite(component).number,
                        ValueUse::Index,
                        {{0, isWrite ? writesImage : readsImage}},
                        !isWrite};
        if (isWrite)
            request.function = addressOfFunction(request::writeImageBytes);
        lanes.push_back(emit.request(request, operands, isWrite ? emit.lane(call[2], row) : nullptr,
                                     isWrite ? nullptr : component));
    }
    return isWrite ? nullptr : emit.fromLanes(lanes);
}

Lowered lowerQuery(BuiltinCall& call, std::string_view name)
{
    Emitter& emit = call.emit;
    constexpr std::array<std::string_view, 6> facts{
        "width", "height", "depth", "array_size", "channel_data_type", "channel_order"};
    const auto* found = std::ranges::find(facts, name);
    if (found == facts.end() && name != "dim")
        return std::nullopt;
    llvm::Value* all = emit.request({addressOfFunction(request::describeImage), call.addSite().number}, call[0],
                                    nullptr, withLanes(emit.getInt32Ty(), facts.size()));
    return name == "dim" ? emit.lanes(emit.lanes(all, 0, 3), 0, laneCountOf(call.type))
                         : emit.CreateZExt(emit.lane(all, unsigned(found - facts.begin())), call.type);
}

} // namespace

Lowered lowerImageFunction(BuiltinCall& call)
{
    std::string_view name = call.name;
    if (name == "__translate_sampler_initializer")
        return call.emit.CreateIntToPtr(call[0], call.type);
    if (skip(name, "read_image"))
        return lowerRead(call, name);
    if (skip(name, "write_image"))
        return lowerWrite(call, name);
    if (skip(name, "intel_sub_group_block_"))
        return lowerBlockOfImage(call, name.starts_with("write"));
    return skip(name, "get_image_") ? lowerQuery(call, name) : std::nullopt;
}

} // namespace clyde::sim
