#pragma once

#include "simulator/compiler/emitter.h"
#include "simulator/compiler/program_variables.h"

namespace clyde::sim {

/// Images, samplers and events become pointers.
llvm::Type* translatedType(llvm::Type* type);

/// What stands for each value of one function of the program, in the code that is being written for it.
class ValueMap {
public:
    ValueMap(Emitter& emit, const ProgramVariables& variables) : m_emit(emit), m_variables(variables) {}

    llvm::Value* operator[](const llvm::Value* source);
    std::vector<llvm::Value*> of(llvm::iterator_range<const llvm::Use*> operands);
    void set(const llvm::Value& source, llvm::Value* translated) { m_values[&source] = translated; }

private:
    llvm::Constant* translate(const llvm::Constant& constant);

    Emitter& m_emit;
    const ProgramVariables& m_variables;
    llvm::DenseMap<const llvm::Value*, llvm::Value*> m_values;
};

} // namespace clyde::sim
