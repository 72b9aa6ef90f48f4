#include "simulator/compiler/debug_types.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/Constants.h>

namespace clyde::sim {
namespace {

namespace dwarf = llvm::dwarf;

bool isPointer(const llvm::DIType& type)
{
    return type.getTag() == dwarf::DW_TAG_pointer_type || type.getTag() == dwarf::DW_TAG_reference_type ||
           type.getTag() == dwarf::DW_TAG_rvalue_reference_type;
}

/// Looks through qualifiers and typedefs.
const llvm::DIType* underlyingType(const llvm::DIType* type)
{
    for (;;) {
        const auto* derived = llvm::dyn_cast_or_null<llvm::DIDerivedType>(type);
        if (derived == nullptr || isPointer(*derived))
            return type;
        type = derived->getBaseType();
    }
}

std::string spellingOf(const llvm::DIType* type)
{
    if (type == nullptr)
        return "void";
    const std::string name = type->getName().str();
    if (!name.empty())
        return builtinType(name) ? builtinType(name)->name : name;
    const auto* derived = llvm::dyn_cast<llvm::DIDerivedType>(type);
    if (derived == nullptr)
        return type->getTag() == dwarf::DW_TAG_array_type ? "array" : "struct";
    if (!isPointer(*derived))
        return spellingOf(derived->getBaseType());
    constexpr std::array spaces{"private", "global", "constant", "local", "generic"};
    return fmt::format("{} {}*", spaces[std::min(derived->getDWARFAddressSpace().value_or(0), 4U)],
                       spellingOf(derived->getBaseType()));
}

Scalar scalarOfBasicType(const llvm::DIBasicType& type)
{
    const std::uint64_t size = type.getSizeInBits() / 8;
    const unsigned encoding = type.getEncoding();
    if (encoding == dwarf::DW_ATE_boolean)
        return Scalar::Bool;
    if (encoding == dwarf::DW_ATE_float)
        return size == 2 ? Scalar::Half : size == 4 ? Scalar::Float : Scalar::Double;
    if (encoding == dwarf::DW_ATE_signed || encoding == dwarf::DW_ATE_signed_char)
        return size == 1 ? Scalar::Char : size == 2 ? Scalar::Short : size == 4 ? Scalar::Int : Scalar::Long;
    return size == 1 ? Scalar::UChar : size == 2 ? Scalar::UShort : size == 4 ? Scalar::UInt : Scalar::ULong;
}

std::optional<Field> layoutOfArray(const llvm::DICompositeType& array)
{
    std::optional<Field> field = layoutOf(array.getBaseType());
    if (!field)
        return std::nullopt;
    std::vector<std::uint64_t> extents;
    for (const llvm::DINode* range : array.getElements()) {
        const auto* count = llvm::cast<llvm::DISubrange>(range)->getCount().dyn_cast<llvm::ConstantInt*>();
        extents.push_back(count != nullptr ? std::max<std::int64_t>(count->getSExtValue(), 0) : 0);
    }
    if (array.isVector())
        field->type = vectorType(field->type.scalar, static_cast<int>(extents.front()));
    else
        field->extents.insert(field->extents.begin(), extents.begin(), extents.end());
    return field;
}

std::optional<Field> layoutOfStruct(const llvm::DICompositeType& composite)
{
    ElementType type{.size = composite.getSizeInBits() / 8};
    for (const llvm::DINode* node : composite.getElements())
        if (const auto* member = llvm::dyn_cast<llvm::DIDerivedType>(node); member && !member->isStaticMember())
            if (std::optional<Field> field = layoutOf(member->getBaseType()))
                type.fields.push_back(
                    {member->getName().str(), member->getOffsetInBits() / 8, field->extents, field->type});
    return type.isStruct() && type.size > 0 ? std::optional(Field{.type = type}) : std::nullopt;
}

} // namespace

const llvm::DIType* pointeeOf(const llvm::DIType* type)
{
    const auto* pointer = llvm::dyn_cast_or_null<llvm::DIDerivedType>(underlyingType(type));
    return pointer != nullptr ? pointer->getBaseType() : nullptr;
}

std::optional<Field> layoutOf(const llvm::DIType* type)
{
    const llvm::DIType* underlying = underlyingType(type);
    if (underlying == nullptr)
        return std::nullopt;
    if (isPointer(*underlying)) {
        if (spellingOf(pointeeOf(type)).starts_with("opencl_"))
            return std::nullopt;
        return Field{.type = {spellingOf(underlying), Scalar::ULong, 1, 8, 8}};
    }
    std::optional<Field> field;
    if (const auto* basic = llvm::dyn_cast<llvm::DIBasicType>(underlying))
        field = Field{.type = vectorType(scalarOfBasicType(*basic))};
    else if (const auto* composite = llvm::dyn_cast<llvm::DICompositeType>(underlying))
        field = composite->getTag() == dwarf::DW_TAG_array_type         ? layoutOfArray(*composite)
                : composite->getTag() == dwarf::DW_TAG_enumeration_type ? layoutOf(composite->getBaseType())
                                                                        : layoutOfStruct(*composite);
    if (field && field->extents.empty() && !llvm::isa<llvm::DIBasicType>(type))
        field->type.name = spellingOf(type);
    return field;
}

} // namespace clyde::sim
