#include "simulator/compiler/program_variables.h"

#include "base/checked.h"
#include "base/units.h"
#include "simulator/compiler/debug_types.h"
#include "trace/addresses.h"

namespace clyde::sim {
namespace {

constexpr std::uint64_t mostProgramMemory = 256 << 20;

const llvm::DIGlobalVariable* descriptionOf(const llvm::GlobalVariable& variable)
{
    llvm::SmallVector<llvm::DIGlobalVariableExpression*, 1> described;
    variable.getDebugInfo(described);
    return described.empty() || described.front()->getVariable()->getName().empty() ? nullptr
                                                                                    : described.front()->getVariable();
}

} // namespace

void describeAllocation(Allocation& allocation, const llvm::DIType* type)
{
    if (const std::optional<Field> layout = layoutOf(type); layout && checkedProduct(layout->extents) != 0) {
        allocation.type = layout->type;
        allocation.extents = layout->extents;
    }
}

Result<ProgramVariables> ProgramVariables::of(const llvm::Module& module)
{
    const llvm::DataLayout& layout = module.getDataLayout();
    ProgramVariables variables;
    std::vector<std::pair<const llvm::GlobalVariable*, std::uint64_t>> offsets;
    std::uint64_t size = 0;
    for (const llvm::GlobalVariable& variable : module.globals()) {
        if (variable.getName().starts_with("llvm.") || (variable.isDeclaration() && variable.use_empty()))
            continue;
        if (variable.isDeclaration())
            return fail("undefined reference to '{}'", variable.getName().str());
        Allocation allocation{.space = spaceNumbered(variable.getAddressSpace()).value_or(AddressSpace::Global),
                              .size = layout.getTypeAllocSize(variable.getValueType()),
                              .isUsed = false};
        if (variable.isConstant() && allocation.space != AddressSpace::Local)
            allocation.space = AddressSpace::Constant;
        const llvm::DIGlobalVariable* description = descriptionOf(variable);
        if (description != nullptr) {
            allocation.name = description->getName().str();
            describeAllocation(allocation, description->getType());
        }
        if (allocation.space != AddressSpace::Local) {
            offsets.emplace_back(&variable, size);
            size += roundUp(allocation.size, largestValue);
        }
        if (size > mostProgramMemory)
            return fail("the program's constants and variables take over {}, the simulator's limit",
                        formatBytes(mostProgramMemory));
        variables.m_numbers[&variable] = std::uint32_t(variables.m_allocations.size());
        variables.m_allocations.push_back(std::move(allocation));
        variables.m_descriptions.push_back(description);
    }
    variables.m_memory = CLYDE_TRY(Bytes::allocate(size, Bytes::Sharing::Private));
    for (const auto& [variable, offset] : offsets) {
        std::byte* data = variables.m_memory.data() + offset;
        variables.m_allocations[variables.allocationOf(*variable)].data = data;
        variables.write(*variable->getInitializer(), data, layout);
    }
    return variables;
}

void ProgramVariables::write(const llvm::Constant& value, std::byte* to, const llvm::DataLayout& layout) const
{
    llvm::Type* type = value.getType();
    const auto writeBits = [&](const llvm::APInt& bits) {
        std::memcpy(to, bits.getRawData(), layout.getTypeStoreSize(type));
    };
    if (const auto* data = llvm::dyn_cast<llvm::ConstantDataSequential>(&value)) {
        std::memcpy(to, data->getRawDataValues().data(), data->getRawDataValues().size());
    } else if (const auto* whole = llvm::dyn_cast<llvm::ConstantInt>(&value)) {
        writeBits(whole->getValue());
    } else if (const auto* real = llvm::dyn_cast<llvm::ConstantFP>(&value)) {
        writeBits(real->getValueAPF().bitcastToAPInt());
    } else if (llvm::isa<llvm::ConstantAggregate>(value)) {
        auto* record = llvm::dyn_cast<llvm::StructType>(type);
        for (unsigned index = 0; index < value.getNumOperands(); ++index) {
            const llvm::Constant& part = *value.getAggregateElement(index);
            write(part,
                  to + (record != nullptr ? layout.getStructLayout(record)->getElementOffset(index).getFixedValue()
                                          : index * layout.getTypeAllocSize(part.getType()).getFixedValue()),
                  layout);
        }
    } else if (type->isPointerTy()) {
        llvm::APInt offset(64, 0);
        const llvm::Value* base = value.stripAndAccumulateConstantOffsets(layout, offset, true);
        writeBits(offset + addressOf(m_numbers.lookup(base)));
    }
}

} // namespace clyde::sim
