#include "simulator/compiler/access_shapes.h"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/Operator.h>

namespace clyde::sim {
namespace {

std::optional<int> constantLane(const llvm::Value* index)
{
    const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(index);
    return constant ? std::optional(int(constant->getZExtValue() % 32)) : std::nullopt;
}

/// Whether one component of a stored vector is padding, or is what was loaded from that very place.
bool leavesLaneAlone(const llvm::StoreInst& store, int storedLane)
{
    const llvm::Value* value = store.getValueOperand();
    for (int lane = storedLane;;) {
        if (const auto* insert = llvm::dyn_cast<llvm::InsertElementInst>(value)) {
            if (constantLane(insert->getOperand(2)).value_or(lane) == lane)
                return false;
            value = insert->getOperand(0);
        } else if (const auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(value)) {
            const int source = shuffle->getMaskValue(lane);
            if (source < 0)
                return true;
            const int width = int(laneCountOf(shuffle->getOperand(0)));
            value = shuffle->getOperand(source / width);
            lane = source % width;
        } else {
            const auto* load = llvm::dyn_cast<llvm::LoadInst>(value);
            return load != nullptr && lane == storedLane && load->getPointerOperand() == store.getPointerOperand();
        }
    }
}

std::uint32_t lanesUsedBy(const llvm::Use& use)
{
    const llvm::User* user = use.getUser();
    if (llvm::isa<llvm::ExtractElementInst>(user)) {
        const std::optional<int> lane = constantLane(user->getOperand(1));
        return lane ? 1U << *lane : Site::allLanes;
    }
    if (llvm::isa<llvm::InsertElementInst>(user)) {
        const std::optional<int> lane = constantLane(user->getOperand(2));
        const auto* store = user->hasOneUse() ? llvm::dyn_cast<llvm::StoreInst>(user->user_back()) : nullptr;
        return lane ? usedLanes(*user) & ~(1U << *lane) : store && variableComponentOf(*store) ? 0 : Site::allLanes;
    }
    if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user))
        return writtenLanes(*store);
    const auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(user);
    if (shuffle == nullptr)
        return Site::allLanes;
    const std::uint32_t wanted = usedLanes(*shuffle);
    const int width = int(laneCountOf(use.get()));
    std::uint32_t lanes = 0;
    for (int lane = 0; lane < int(laneCountOf(shuffle)); ++lane)
        if (const int source = shuffle->getMaskValue(lane);
            (wanted >> lane & 1) != 0 && source >= 0 && source / width == int(use.getOperandNo()))
            lanes |= 1U << source % width;
    return lanes;
}

/// Null where the code does not say what it points to.
llvm::Type* typeAt(const llvm::Value& pointer)
{
    if (const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&pointer))
        return variable->getAllocatedType();
    if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&pointer))
        return variable->getValueType();
    if (const auto* step = llvm::dyn_cast<llvm::GEPOperator>(&pointer))
        return step->getResultElementType();
    return nullptr;
}

/// Padding does not count, and neither do unions, whose members differ in size.
void markNeededBytes(llvm::Type& type, std::uint64_t offset, const llvm::DataLayout& layout, std::vector<bool>& bytes)
{
    if (auto* record = llvm::dyn_cast<llvm::StructType>(&type)) {
        for (unsigned field = 0; field < record->getNumElements() && !record->getName().starts_with("union.");
             ++field) {
            llvm::Type& member = *record->getElementType(field);
            // The compiler spells some padding as an array of bytes.
            if (!member.isArrayTy() || !member.getArrayElementType()->isIntegerTy(8))
                markNeededBytes(member, offset + layout.getStructLayout(record)->getElementOffset(field), layout,
                                bytes);
        }
    } else if (type.isArrayTy()) { // it may rightly be filled only in part
        if (type.getArrayNumElements() > 0)
            markNeededBytes(*type.getArrayElementType(), offset, layout, bytes);
    } else {
        std::fill_n(bytes.begin() + std::ptrdiff_t(offset), layout.getTypeStoreSize(&type).getFixedValue(), true);
    }
}

} // namespace

std::uint32_t usedLanes(const llvm::Value& vector)
{
    std::uint32_t lanes = 0;
    for (const llvm::Use& use : vector.uses())
        lanes |= lanesUsedBy(use);
    return lanes;
}

std::uint32_t writtenLanes(const llvm::StoreInst& store)
{
    std::uint32_t lanes = Site::allLanes;
    for (int lane = 0; lane < int(laneCountOf(store.getValueOperand())); ++lane)
        if (leavesLaneAlone(store, lane))
            lanes &= ~(1U << lane);
    return lanes;
}

const llvm::InsertElementInst* variableComponentOf(const llvm::StoreInst& store)
{
    const auto* insert = llvm::dyn_cast<llvm::InsertElementInst>(store.getValueOperand());
    const auto* load = insert != nullptr ? llvm::dyn_cast<llvm::LoadInst>(insert->getOperand(0)) : nullptr;
    const bool isInPlace = load != nullptr && load->getPointerOperand() == store.getPointerOperand();
    return isInPlace && !constantLane(insert->getOperand(2)) ? insert : nullptr;
}

PointerPath followPointer(const llvm::Value& pointer)
{
    PointerPath path;
    const llvm::Value* base = &pointer;
    unsigned indexCount = 0;
    for (;;) {
        if (const auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastOperator>(base)) {
            base = cast->getPointerOperand();
            continue;
        }
        const auto* step = llvm::dyn_cast<llvm::GEPOperator>(base);
        if (step == nullptr)
            break;
        if (const auto* subscript = llvm::dyn_cast<llvm::Instruction>(step);
            subscript != nullptr && subscript->getDebugLoc() && subscript->getDebugLoc().getLine() > 0)
            path.start = subscript;
        std::vector<PointerPath::Subscript> own;
        const llvm::Type* indexed = nullptr;
        for (auto index = llvm::gep_type_begin(step); index != llvm::gep_type_end(step); ++index, ++indexCount) {
            if (indexed != nullptr && indexed->isArrayTy() && indexed->getArrayNumElements() > 0)
                own.push_back({index.getOperand(), indexed->getArrayNumElements()});
            indexed = index.getIndexedType();
        }
        path.subscripts.insert(path.subscripts.begin(), own.begin(), own.end());
        base = step->getPointerOperand();
    }
    path.namesVariable = llvm::isa<llvm::AllocaInst, llvm::GlobalVariable, llvm::Argument>(base);
    const auto* last = llvm::dyn_cast<llvm::GEPOperator>(&pointer);
    path.indexesWholeVariable = indexCount == 2 && last != nullptr && last->getSourceElementType() == typeAt(*base);
    return path;
}

std::vector<bool> neededBytesAt(const llvm::Value& pointer, std::uint64_t size, const llvm::DataLayout& layout)
{
    constexpr std::uint64_t largestStruct = 4096;
    llvm::Type* type = typeAt(pointer);
    if (type == nullptr || size > largestStruct || layout.getTypeAllocSize(type) != size)
        return {};
    std::vector<bool> bytes(size);
    markNeededBytes(*type, 0, layout, bytes);
    return bytes;
}

} // namespace clyde::sim
