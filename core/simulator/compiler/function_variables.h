#pragma once

#include "simulator/compiler/value_map.h"

#include <llvm/IR/Dominators.h>

namespace clyde::sim {

/// The private variables of one function. One that is only ever read or written whole is kept in registers. The
/// others get an allocation each, which all calls of the function share, since there is no recursion.
class FunctionVariables {
public:
    FunctionVariables(Emitter& emit, ValueMap& values, const llvm::Function& function);

    /// Each of these writes code, and gives what stands for its argument.
    llvm::Value* create(const llvm::AllocaInst& variable);
    llvm::Value* copyParameter(const llvm::Argument& parameter, llvm::Value* original);
    /// For a variable in registers.
    llvm::Value* read(const llvm::LoadInst& load);
    void write(const llvm::StoreInst& store);

    /// Gives the address at which a debugger finds the variable, or null.
    llvm::Value* declare(const llvm::DbgDeclareInst& declaration);
    /// Before the function returns to another.
    void expireAll();

    bool isInRegisters(const llvm::Value* pointer) const { return m_inRegisters.contains(pointer); }
    /// For mem2reg.
    const std::vector<llvm::AllocaInst*>& slots() const { return m_slots; }

private:
    struct RegisterVariable {
        const llvm::StoreInst* firstWholeStore = nullptr;
        bool mayBeReadUnset = false;
        llvm::Value* mirror = nullptr; ///< memory that gets its values too, with Instrumentation::Steps
    };

    llvm::Constant* allocate(const llvm::Value& variable, llvm::Type* type, llvm::Align alignment);
    void unset(const llvm::AllocaInst& variable, llvm::Value* translated);
    bool isSurelySet(const RegisterVariable& variable, const llvm::Instruction& load) const;
    std::string nameOf(const llvm::Value& variable) const;

    Emitter& m_emit;
    ValueMap& m_values;
    llvm::DominatorTree m_dominators;
    llvm::DenseMap<const llvm::Value*, const llvm::DbgDeclareInst*> m_declarations;
    llvm::DenseMap<const llvm::Value*, RegisterVariable> m_inRegisters;
    std::vector<llvm::AllocaInst*> m_slots;
    std::vector<llvm::Constant*> m_inMemory;
};

} // namespace clyde::sim
