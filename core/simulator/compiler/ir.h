#pragma once

#include "device/kernel_info.h"
#include "simulator/machine/site.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

// Small questions about LLVM's intermediate representation.

namespace clyde::sim {

inline unsigned laneCountOf(const llvm::Type* type)
{
    const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
    return vector != nullptr ? vector->getNumElements() : 1;
}

inline unsigned laneCountOf(const llvm::Value* value)
{
    return laneCountOf(value->getType());
}

/// A scalar for one lane.
inline llvm::Type* withLanes(llvm::Type* scalar, unsigned lanes)
{
    return lanes > 1 ? llvm::FixedVectorType::get(scalar, lanes) : scalar;
}

/// Of its components.
inline Scalar scalarOf(const llvm::Type* type, bool isSigned)
{
    const unsigned bits = type->isPtrOrPtrVectorTy() ? 64 : type->getScalarSizeInBits();
    if (type->isFPOrFPVectorTy())
        return bits == 16 ? Scalar::Half : bits == 32 ? Scalar::Float : Scalar::Double;
    if (isSigned)
        return bits <= 8 ? Scalar::Char : bits == 16 ? Scalar::Short : bits == 32 ? Scalar::Int : Scalar::Long;
    return bits <= 8 ? Scalar::UChar : bits == 16 ? Scalar::UShort : bits == 32 ? Scalar::UInt : Scalar::ULong;
}

/// An addition or a subtraction, perhaps converted.
inline bool isSum(const llvm::Value& value)
{
    using llvm::Instruction;
    if (const auto* conversion = llvm::dyn_cast<llvm::CastInst>(&value))
        return isSum(*conversion->getOperand(0));
    if (const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&value))
        return call->getIntrinsicID() == llvm::Intrinsic::fmuladd || call->getIntrinsicID() == llvm::Intrinsic::fma;
    const auto* operation = llvm::dyn_cast<llvm::BinaryOperator>(&value);
    return operation != nullptr &&
           llvm::is_contained({Instruction::Add, Instruction::Sub, Instruction::FAdd, Instruction::FSub},
                              operation->getOpcode());
}

/// By SPIR's numbers. Nothing for the generic one.
inline std::optional<AddressSpace> spaceNumbered(std::uint64_t number)
{
    constexpr std::array spaces{AddressSpace::Private, AddressSpace::Global, AddressSpace::Constant,
                                AddressSpace::Local};
    return number < spaces.size() ? std::optional(spaces[number]) : std::nullopt;
}

inline CodePlace placeOf(const llvm::DILocalScope& scope, unsigned line, unsigned column, const llvm::Module& module)
{
    // Every source has the same name, and their units stand in the order of linking.
    const auto units = module.debug_compile_units();
    const auto unit = std::find(units.begin(), units.end(), scope.getSubprogram()->getUnit());
    return {scope.getFilename(), std::uint32_t(std::distance(units.begin(), unit)), int(line), int(column)};
}

inline bool isOneLine(const llvm::DILocation& one, const llvm::DILocation& other)
{
    return one.getLine() == other.getLine() && one.getFile() == other.getFile();
}

/// That of its function, if it has none of its own.
inline CodePlace placeOf(const llvm::Instruction& instruction)
{
    const llvm::Module& module = *instruction.getModule();
    if (const llvm::DILocation* debug = instruction.getDebugLoc().get(); debug != nullptr && debug->getLine() > 0)
        return placeOf(*debug->getScope(), debug->getLine(), debug->getColumn(), module);
    const llvm::DISubprogram* function = instruction.getFunction()->getSubprogram();
    return function != nullptr ? placeOf(*function, function->getLine(), 0, module) : CodePlace();
}

} // namespace clyde::sim
