#include "simulator/compiler/work_item_functions.h"

#include "simulator/compiler/builtin_call.h"

namespace clyde::sim {
namespace {

llvm::Value* groupField(Emitter& emit, std::size_t offset, unsigned axis)
{
    return emit.field(emit.group, offset + axis * sizeof(std::uint64_t), emit.getInt64Ty());
}

llvm::Value* volumeAt(Emitter& emit, std::size_t offset)
{
    llvm::Value* area = emit.CreateMul(groupField(emit, offset, 0), groupField(emit, offset, 1));
    return emit.CreateTrunc(emit.CreateMul(area, groupField(emit, offset, 2)), emit.getInt32Ty());
}

llvm::Value* fullSubGroup(Emitter& emit)
{
    return emit.getInt32(emit.kernel().subGroupSize);
}

llvm::Value* subGroupsIn(Emitter& emit, std::size_t offset)
{
    return emit.CreateUDiv(emit.CreateAdd(volumeAt(emit, offset), emit.getInt32(emit.kernel().subGroupSize - 1)),
                           fullSubGroup(emit));
}

llvm::Value* globalLinearId(Emitter& emit)
{
    llvm::Value* id = emit.getInt64(0);
    for (unsigned axis = 3; axis-- > 0;) {
        llvm::Value* own = emit.field(emit.item, offsetof(WorkItem, globalId), emit.getInt64Ty(), emit.getInt32(axis));
        id = emit.CreateAdd(emit.CreateMul(id, groupField(emit, offsetof(GroupShape, globalSize), axis)),
                            emit.CreateSub(own, groupField(emit, offsetof(GroupShape, offset), axis)));
    }
    return id;
}

} // namespace

llvm::Value* localSizeAlong(Emitter& emit, unsigned axis)
{
    return groupField(emit, offsetof(GroupShape, localSize), axis);
}

llvm::Value* localLinearId(Emitter& emit)
{
    return emit.field(emit.item, offsetof(WorkItem, index), emit.getInt32Ty());
}

llvm::Value* subGroupLocalId(Emitter& emit)
{
    return emit.CreateURem(localLinearId(emit), fullSubGroup(emit));
}

llvm::Value* subGroupSize(Emitter& emit)
{
    llvm::Value* first = emit.CreateSub(localLinearId(emit), subGroupLocalId(emit));
    return emit.CreateBinaryIntrinsic(llvm::Intrinsic::umin, fullSubGroup(emit),
                                      emit.CreateSub(volumeAt(emit, offsetof(GroupShape, localSize)), first));
}

llvm::Value* maxSubGroupSize(Emitter& emit)
{
    return emit.CreateBinaryIntrinsic(llvm::Intrinsic::umin, fullSubGroup(emit),
                                      volumeAt(emit, offsetof(GroupShape, enqueuedLocalSize)));
}

Lowered lowerWorkItemFunction(BuiltinCall& call)
{
    Emitter& emit = call.emit;
    static const std::map<std::string_view, std::pair<llvm::Value * Emitter::*, std::size_t>> byAxis{
        {"get_global_id", {&Emitter::item, offsetof(WorkItem, globalId)}},
        {"get_local_id", {&Emitter::item, offsetof(WorkItem, localId)}},
        {"get_group_id", {&Emitter::group, offsetof(GroupShape, groupId)}},
        {"get_local_size", {&Emitter::group, offsetof(GroupShape, localSize)}},
        {"get_enqueued_local_size", {&Emitter::group, offsetof(GroupShape, enqueuedLocalSize)}},
        {"get_global_size", {&Emitter::group, offsetof(GroupShape, globalSize)}},
        {"get_num_groups", {&Emitter::group, offsetof(GroupShape, groupCount)}},
        {"get_global_offset", {&Emitter::group, offsetof(GroupShape, offset)}}};
    if (const auto found = byAxis.find(call.name); found != byAxis.end()) {
        llvm::Value* last = emit.getInt32(3);
        llvm::Value* axis = emit.CreateSelect(emit.CreateICmpULT(call[0], last), call[0], last);
        return emit.field(emit.*found->second.first, found->second.second, emit.getInt64Ty(), axis);
    }
    static const std::map<std::string_view, llvm::Value* (*)(Emitter&)> others{
        {"get_work_dim", [](Emitter& e) { return groupField(e, offsetof(GroupShape, dimensions), 0); }},
        {"get_global_linear_id", globalLinearId},
        {"get_local_linear_id", localLinearId},
        {"get_sub_group_local_id", subGroupLocalId},
        {"get_sub_group_size", subGroupSize},
        {"get_max_sub_group_size", maxSubGroupSize},
        {"get_sub_group_id", [](Emitter& e) { return e.CreateUDiv(localLinearId(e), fullSubGroup(e)); }},
        {"get_num_sub_groups", [](Emitter& e) { return subGroupsIn(e, offsetof(GroupShape, localSize)); }},
        {"get_enqueued_num_sub_groups",
         [](Emitter& e) { return subGroupsIn(e, offsetof(GroupShape, enqueuedLocalSize)); }}};
    const auto found = others.find(call.name);
    return found == others.end() ? Lowered() : emit.CreateZExtOrTrunc(found->second(emit), call.type);
}

} // namespace clyde::sim
