#pragma once

#include "simulator/compiler/emitter.h"

namespace clyde::sim {

/// Adds, beside each value that can be undefined, code that gives the Origin of each of its components.
class ValueOrigins {
public:
    ValueOrigins(Emitter& emit, llvm::Function& entry);

    bool mayBeUndefined(const llvm::Value* value) const { return m_origins.contains(value); }
    /// For the result of a request, this is a placeholder that whoever spells out the request has to replace.
    llvm::Value* of(const llvm::Value* value) const;
    /// The greatest origin of any of these values' components. It writes code.
    llvm::Value* greatestOf(llvm::ArrayRef<llvm::Value*> values) const;
    /// `replacement` takes over from a value.
    void move(const llvm::Value* value, const llvm::Value* replacement, llvm::Value* origins);

private:
    void findUndefined(llvm::Function& entry);
    llvm::Value* propagate(llvm::Instruction& instruction) const;
    llvm::Value* propagateMarker(const llvm::CallInst& call) const;
    llvm::Value* propagateMask(const llvm::Instruction& mask) const;
    llvm::Value* greater(llvm::Value* one, llvm::Value* other) const;
    llvm::Value* regroup(llvm::Value* origins, unsigned count) const;

    Emitter& m_emit;
    llvm::DenseMap<const llvm::Value*, llvm::WeakTrackingVH> m_origins;
};

} // namespace clyde::sim
