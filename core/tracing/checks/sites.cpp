#include "tracing/checks/sites.h"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Operator.h>

namespace clyde {
namespace {

int laneCount(const llvm::Value* vector)
{
    return int(llvm::cast<llvm::FixedVectorType>(vector->getType())->getNumElements());
}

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
            const int width = laneCount(shuffle->getOperand(0));
            value = shuffle->getOperand(source / width);
            lane = source % width;
        } else {
            const auto* load = llvm::dyn_cast<llvm::LoadInst>(value);
            return load != nullptr && lane == storedLane &&
                   load->getPointerOperand()->stripPointerCasts() == store.getPointerOperand()->stripPointerCasts();
        }
    }
}

std::uint32_t writtenLanes(const llvm::StoreInst& store)
{
    std::uint32_t lanes = Site::allLanes;
    for (int lane = 0; lane < laneCount(store.getValueOperand()); ++lane)
        if (leavesLaneAlone(store, lane))
            lanes &= ~(1U << lane);
    return lanes;
}

std::uint32_t usedLanes(const llvm::Value& vector);

std::uint32_t lanesUsedBy(const llvm::Use& use)
{
    const llvm::User* user = use.getUser();
    if (llvm::isa<llvm::ExtractElementInst>(user)) {
        const std::optional<int> lane = constantLane(user->getOperand(1));
        return lane ? 1U << *lane : Site::allLanes;
    }
    if (llvm::isa<llvm::InsertElementInst>(user)) {
        const std::optional<int> lane = constantLane(user->getOperand(2));
        return lane ? usedLanes(*user) & ~(1U << *lane) : 0;
    }
    if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user))
        return writtenLanes(*store);
    const auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(user);
    if (shuffle == nullptr)
        return Site::allLanes;
    const std::uint32_t wanted = usedLanes(*shuffle);
    const int width = laneCount(use.get());
    std::uint32_t lanes = 0;
    for (int lane = 0; lane < laneCount(shuffle); ++lane)
        if (const int source = shuffle->getMaskValue(lane);
            (wanted >> lane & 1) != 0 && source >= 0 && source / width == int(use.getOperandNo()))
            lanes |= 1U << source % width;
    return lanes;
}

std::uint32_t usedLanes(const llvm::Value& vector)
{
    std::uint32_t lanes = 0;
    for (const llvm::Use& use : vector.uses())
        lanes |= lanesUsedBy(use);
    return lanes;
}

void followPointer(Site& site, const llvm::Value* pointer)
{
    for (;;) {
        if (const auto* cast = llvm::dyn_cast<llvm::BitCastOperator>(pointer)) {
            pointer = cast->getOperand(0);
            continue;
        }
        const auto* step = llvm::dyn_cast<llvm::GEPOperator>(pointer);
        if (step == nullptr)
            break;
        // An assignment's own place is its '='; the subscript's is where the array is named.
        const auto* subscript = llvm::dyn_cast<llvm::Instruction>(step);
        if (subscript != nullptr && subscript->getDebugLoc() && subscript->getDebugLoc().getLine() > 0)
            site.marked = subscript;
        std::vector<Site::Subscript> own;
        const llvm::Type* indexed = nullptr;
        for (auto index = llvm::gep_type_begin(step); index != llvm::gep_type_end(step); ++index) {
            if (indexed != nullptr && indexed->isArrayTy() && indexed->getArrayNumElements() > 0)
                own.push_back({index.getOperand(), indexed->getArrayNumElements()});
            if (const auto* vector = llvm::dyn_cast_or_null<llvm::FixedVectorType>(indexed)) {
                const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(index.getOperand());
                if (constant == nullptr || constant->getZExtValue() >= vector->getNumElements())
                    own.push_back({index.getOperand(), vector->getNumElements(), true});
            }
            indexed = index.getIndexedType();
        }
        site.subscripts.insert(site.subscripts.begin(), own.begin(), own.end());
        pointer = step->getPointerOperand();
    }
    if (llvm::isa<llvm::AllocaInst, llvm::GlobalVariable, llvm::Argument>(pointer))
        site.variable = pointer;
}

template <typename LoadOrStore>
void describeTransfer(Site& site, const LoadOrStore& transfer, const llvm::Type& type)
{
    site.alignment = transfer.getAlign().value();
    site.isVolatile = transfer.isVolatile();
    site.laneSize = type.getScalarSizeInBits() / 8;
    followPointer(site, transfer.getPointerOperand());
}

Site describeSite(const llvm::Instruction& instruction)
{
    Site site{.instruction = &instruction, .marked = &instruction};
    if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
        describeTransfer(site, *load, *load->getType());
        if (load->getType()->isVectorTy())
            site.lanes = usedLanes(*load);
    } else if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
        describeTransfer(site, *store, *store->getValueOperand()->getType());
        if (store->getValueOperand()->getType()->isVectorTy())
            site.lanes = writtenLanes(*store);
    } else if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
        const llvm::Function* function = call->getCalledFunction();
        const llvm::StringRef name = function != nullptr && function->isDeclaration() ? function->getName() : "";
        site.isAsyncCopy = name.contains("async_work_group_");
        site.needsPixelInside = name.contains("write_image") || (name.contains("read_image") && call->arg_size() == 2);
    }
    return site;
}

} // namespace

Sites::Sites(const llvm::Module& module)
{
    std::map<std::pair<const llvm::Function*, unsigned>, std::uint32_t> lines;
    for (const llvm::Function& function : module) {
        for (const llvm::Instruction& instruction : llvm::instructions(function)) {
            if (!llvm::isa<llvm::LoadInst, llvm::StoreInst, llvm::CallInst, llvm::ReturnInst>(instruction) &&
                !instruction.isIntDivRem() && !subscriptsVector(instruction))
                continue;
            Site& site = m_sites.emplace_back(describeSite(instruction));
            const llvm::DebugLoc& place = site.marked->getDebugLoc();
            site.line = lines.try_emplace({&function, place ? place.getLine() : 0}, lines.size()).first->second;
            site.number = m_numbers[&instruction] = std::uint32_t(m_sites.size() - 1);
        }
    }
}

} // namespace clyde
