#include "simulator/compiler/value_map.h"

namespace clyde::sim {

llvm::Type* translatedType(llvm::Type* type)
{
    return type->isTargetExtTy() ? llvm::PointerType::get(type->getContext(), 0) : type;
}

llvm::Value* ValueMap::operator[](const llvm::Value* source)
{
    const auto* constant = llvm::dyn_cast<llvm::Constant>(source);
    return constant != nullptr ? translate(*constant) : m_values.lookup(source);
}

std::vector<llvm::Value*> ValueMap::of(llvm::iterator_range<const llvm::Use*> operands)
{
    std::vector<llvm::Value*> translated;
    for (const llvm::Value* operand : operands)
        translated.push_back((*this)[operand]);
    return translated;
}

llvm::Constant* ValueMap::translate(const llvm::Constant& constant)
{
    llvm::Type* type = translatedType(constant.getType());
    if (llvm::isa<llvm::UndefValue, llvm::ConstantTargetNone>(constant))
        return llvm::Constant::getNullValue(type);
    if (llvm::isa<llvm::ConstantData>(constant))
        return const_cast<llvm::Constant*>(&constant);
    if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&constant))
        return m_emit.pointerTo(m_variables.allocationOf(*variable), type);
    if (!llvm::isa<llvm::ConstantExpr, llvm::ConstantVector>(constant))
        return llvm::cast<llvm::Constant>(m_emit.refuse("it has no blocks, and no pointers to code", type));

    llvm::SmallVector<llvm::Constant*> operands;
    for (const llvm::Value* operand : constant.operands())
        operands.push_back(translate(*llvm::cast<llvm::Constant>(operand)));
    if (const auto* step = llvm::dyn_cast<llvm::GEPOperator>(&constant)) // without its promise to stay in bounds
        return llvm::ConstantExpr::getGetElementPtr(step->getSourceElementType(), operands.front(),
                                                    llvm::ArrayRef(operands).drop_front());
    const auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(&constant);
    return expression != nullptr ? expression->getWithOperands(operands) : llvm::ConstantVector::get(operands);
}

} // namespace clyde::sim
